import { FIRMATA } from '../../../hardware/wire/index.js';
import { BITS_PER_BYTE, type BoardWiring } from '../wiring.js';
import { CPU_HZ } from './chips.js';
import { type CycleEvent, type Core, type Interrupt, interruptAt } from './core.js';

const [UCSRA, UCSRB, UBRR, UDR] = [0xc0, 0xc1, 0xc4, 0xc6];
const STATUS = { received: 0x80, sent: 0x40, empty: 0x20, overrun: 8, doubleSpeed: 2 };
const CONTROL = { receive: 0x10, transmit: 8 };
/** A third byte can wait in the shift register, but only until the next start bit. */
const BUFFER_BYTES = 2;
/** The rates that a 16 MHz chip only comes near. */
const NOMINAL_BAUDS = [57600, 115200];

/** UART 0, with 8N1 framing at its true speed. */
export class Uart {
  /** Bytes lost because the program did not read them in time. */
  overruns = 0;
  private readonly onWire: number[] = [];
  private readonly received: number[] = [];
  private readonly sending: number[] = [];
  private sent: number[] = [];
  private readonly arrival: CycleEvent;
  private readonly departure: CycleEvent;
  private readonly receivedInterrupt: Interrupt;
  private readonly emptyInterrupt: Interrupt;

  constructor(
    private readonly core: Core,
    private readonly wiring: BoardWiring,
  ) {
    const { cpu } = core;
    const vector = core.layout.vectors.uartReceived;
    this.receivedInterrupt = interruptAt(vector, [UCSRA, STATUS.received], [UCSRB, STATUS.received], true);
    this.emptyInterrupt = interruptAt(vector + 1, [UCSRA, STATUS.empty], [UCSRB, STATUS.empty], true);
    this.arrival = core.alarm((cycle) => this.arrive(cycle));
    this.departure = core.alarm((cycle) => this.depart(cycle));
    cpu.data[UCSRA] = STATUS.empty;
    core.onWrite(UCSRA, (value) => {
      cpu.data[UCSRA] =
        (core.read(UCSRA) & ~STATUS.doubleSpeed & ~(value & STATUS.sent)) | (value & STATUS.doubleSpeed);
    });
    core.onWrite(UCSRB, (value) => {
      cpu.data[UCSRB] = value;
      cpu.updateInterruptEnable(this.receivedInterrupt, value);
      cpu.updateInterruptEnable(this.emptyInterrupt, value);
    });
    core.onWrite(UDR, (value) => {
      if (!(core.read(UCSRB) & CONTROL.transmit) || this.sending.length === 2) return;
      if (this.sending.push(value) === 1) core.set(this.departure, cpu.cycles + this.byteCycles);
      core.flag(this.emptyInterrupt, this.sending.length < 2);
    });
    cpu.readHooks[UDR] = () => {
      const byte = this.received.shift() ?? 0;
      cpu.data[UCSRA] = core.read(UCSRA) & ~STATUS.overrun;
      core.flag(this.receivedInterrupt, this.received.length > 0);
      return byte;
    };
  }

  /** Null until the program has turned the UART on. */
  get baud(): number | null {
    if (!(this.core.read(UCSRB) & CONTROL.receive)) return null;
    const exact = (CPU_HZ * BITS_PER_BYTE) / this.byteCycles;
    return NOMINAL_BAUDS.find((baud) => Math.abs(exact / baud - 1) < 0.03) ?? exact;
  }

  get busy(): boolean {
    return this.onWire.length + this.sending.length > 0;
  }

  receive(bytes: Uint8Array, cycle: number): void {
    // The chip may have run ahead. Bytes that arrived in its past would come in a burst, and overrun it.
    const fromCycle = Math.max(cycle, this.core.cpu.cycles - this.byteCycles);
    if (this.onWire.length === 0 && bytes.length > 0) this.startBit(fromCycle);
    for (const byte of bytes) this.onWire.push(byte);
  }

  private get byteCycles(): number {
    const { core } = this;
    const bitCycles =
      (core.cpu.dataView.getUint16(UBRR, true) + 1) * (core.read(UCSRA) & STATUS.doubleSpeed ? 8 : 16);
    return bitCycles * BITS_PER_BYTE;
  }

  private arrive(cycle: number): void {
    const { core, received } = this;
    const byte = this.onWire.shift() ?? 0;
    if (core.read(UCSRB) & CONTROL.receive) {
      received.push(byte);
      core.flag(this.receivedInterrupt, true);
    }
    if (this.onWire.length > 0) this.startBit(cycle);
  }

  private startBit(cycle: number): void {
    const { core, received } = this;
    core.set(this.arrival, cycle + this.byteCycles);
    if (received.length <= BUFFER_BYTES) return;
    received.pop();
    this.overruns++;
    core.cpu.data[UCSRA] = core.read(UCSRA) | STATUS.overrun;
  }

  private depart(cycle: number): void {
    const { core, sending, sent } = this;
    const byte = sending.shift() ?? 0;
    sent.push(byte);
    core.flag(this.emptyInterrupt, true);
    if (sending.length > 0) core.set(this.departure, cycle + this.byteCycles);
    else core.cpu.data[UCSRA] = core.read(UCSRA) | STATUS.sent;
    // A message at a time, to spare the host a call for every byte.
    if (sending.length > 0 && byte !== FIRMATA.endSysex) return;
    this.sent = [];
    this.wiring.transmit(Uint8Array.from(sent));
  }
}
