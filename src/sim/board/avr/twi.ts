import { I2cWires } from '../i2c-wires.js';
import type { BoardWiring } from '../wiring.js';
import { CPU_HZ } from './chips.js';
import { type CycleEvent, type Core, type Interrupt, interruptAt } from './core.js';

const [TWBR, TWSR, TWDR, TWCR] = [0xb8, 0xb9, 0xbb, 0xbc];
const CONTROL = { done: 0x80, acknowledge: 0x40, start: 0x20, stop: 0x10, enable: 4, interrupt: 1 };
/** Where an acknowledgement is due, its absence adds 8. */
const STATUS = {
  start: 8,
  restart: 0x10,
  writeAddress: 0x18,
  wrote: 0x28,
  readAddress: 0x40,
  read: 0x50,
  idle: 0xf8,
};
const STUCK_RETRY_CYCLES = CPU_HZ / 4000;

/** The I2C master, at the speed that the program has set. While the bus is stuck, nothing completes. */
export class Twi {
  private readonly wires: I2cWires;
  private readonly interrupt: Interrupt;
  private readonly completion: CycleEvent;
  private state: 'idle' | 'addressing' | 'writing' | 'reading' = 'idle';

  constructor(
    private readonly core: Core,
    private readonly wiring: BoardWiring,
  ) {
    this.wires = new I2cWires(wiring);
    this.interrupt = interruptAt(
      core.layout.vectors.twi,
      [TWCR, CONTROL.done],
      [TWCR, CONTROL.interrupt],
      true,
    );
    this.completion = core.alarm((cycle) => this.complete(cycle));
    core.onWrite(TWCR, (value) => this.control(value));
    core.onWrite(TWSR, (value) => (core.cpu.data[TWSR] = (core.read(TWSR) & ~3) | (value & 3)));
    this.setStatus(STATUS.idle);
  }

  abort(): void {
    this.wires.stop();
    this.state = 'idle';
    this.setStatus(STATUS.idle);
    this.core.set(this.completion, Infinity);
  }

  private setStatus(status: number): void {
    this.core.cpu.data[TWSR] = (this.core.read(TWSR) & 3) | status;
  }

  private control(value: number): void {
    const { core } = this;
    const wasWaiting = (core.read(TWCR) & CONTROL.done) !== 0;
    const go = (value & CONTROL.done) !== 0;
    core.cpu.data[TWCR] = value;
    core.cpu.clearInterrupt(this.interrupt);
    if (wasWaiting && !go) core.flag(this.interrupt, true);

    const bitCycles = 16 + 2 * core.read(TWBR) * 4 ** (core.read(TWSR) & 3);
    if (!(value & CONTROL.enable)) this.abort();
    else if (go && value & (CONTROL.start | CONTROL.stop))
      core.set(this.completion, core.cpu.cycles + bitCycles);
    else if (go && wasWaiting && this.state !== 'idle')
      core.set(this.completion, core.cpu.cycles + 9 * bitCycles);
  }

  private complete(cycle: number): void {
    const { core } = this;
    const control = core.read(TWCR);
    if (this.wiring.i2cStuck()) {
      core.set(this.completion, cycle + STUCK_RETRY_CYCLES);
    } else if (control & CONTROL.stop) {
      this.abort();
      core.cpu.data[TWCR] = control & ~CONTROL.stop;
    } else {
      this.setStatus(this.step(control));
      core.flag(this.interrupt, true);
    }
  }

  private step(control: number): number {
    const { core, wires, state } = this;
    const byte = core.read(TWDR);
    if (control & CONTROL.start) {
      this.state = 'addressing';
      return state === 'idle' ? STATUS.start : STATUS.restart;
    }
    if (state === 'writing') return STATUS.wrote + (wires.write(byte) ? 0 : 8);
    if (state === 'reading') {
      core.cpu.data[TWDR] = wires.read();
      return STATUS.read + (control & CONTROL.acknowledge ? 0 : 8);
    }
    const reads = (byte & 1) === 1;
    this.state = reads ? 'reading' : 'writing';
    return (reads ? STATUS.readAddress : STATUS.writeAddress) + (wires.start(byte >> 1, reads) ? 0 : 8);
  }
}
