import type { I2cDevice } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { SensorFault, SimSensor } from './faults.js';

/** An IMU or a compass on I2C: a write sets a register pointer, which then steps on with each byte written or read. */
export abstract class RegisterChip implements I2cDevice, SimSensor {
  protected readonly registers = new Uint8Array(128);
  private fault: SensorFault | null = null;
  private pointer = 0;
  private pointerNext = false;
  private silentUntilS = 0;

  constructor(
    protected readonly clock: SimClock,
    private readonly address: number,
  ) {}

  /** Puts the registers as they are at power-on. Returns how long the chip then ignores the bus. */
  protected abstract powerOn(): number;
  protected abstract writeRegister(register: number, value: number): void;
  /** Brings the data registers up to date for a read that starts here. */
  protected abstract latch(register: number): void;

  start(address: number, read: boolean): boolean {
    if (address !== this.address || this.fault === 'absent' || this.clock.nowS() < this.silentUntilS)
      return false;
    this.pointerNext = !read;
    if (read && this.fault !== 'frozen') this.latch(this.pointer);
    return true;
  }

  write(byte: number): void {
    if (this.pointerNext) this.pointer = byte & 0x7f;
    else this.writeRegister(this.step(), byte);
    this.pointerNext = false;
  }

  read(): number {
    const value = this.registers[this.step()] ?? 0;
    return this.fault === 'zeros' ? 0x00 : this.fault === 'garbage' ? 0xff : value;
  }

  stop(): void {
    this.pointerNext = false;
  }

  setFault(fault: SensorFault | null): void {
    const lostPower = fault === 'brown-out' || this.fault === 'absent';
    this.fault = fault;
    if (lostPower) this.restart();
  }

  protected restart(): void {
    // Frozen data outlasts a reset by register: only the loss of power would clear it.
    if (this.fault !== 'frozen') this.registers.fill(0);
    this.silentUntilS = this.clock.nowS() + this.powerOn();
  }

  private step(): number {
    const register = this.pointer;
    this.pointer = (register + 1) & 0x7f;
    return register;
  }
}

export const toInt16 = (value: number): number => Math.max(-32768, Math.min(32767, Math.round(value)));
