import { SYSEX } from '../../../hardware/wire/index.js';
import { I2cWires } from '../i2c-wires.js';
import { inPairs, sysex, textInPairs } from './handshake.js';
import type { VirtualChip } from './program.js';

/** Part of the sketch, which yields each time, in seconds, until which it is blocked. */
export type Blocking = Generator<number, void, void>;

const BYTE_S = 90e-6; // Nine bits at 100 kHz.
const WIRE_BUFFER_BYTES = 32;
const MAX_QUERIES = 8;
const MODE = { mask: 0x18, write: 0, read: 0x08, continuous: 0x10, tenBit: 0x20, repeatedStart: 0x40 };

interface Query {
  readonly address: number;
  readonly register: number | null;
  readonly length: number;
  readonly repeatedStart: boolean;
}

/** StandardFirmata's I2C, on a Wire library with no timeout. */
export class StockI2c {
  private readonly wires: I2cWires;
  private enabled = false;
  private pauseUs = 0;
  private queries: Query[] = [];

  constructor(
    private readonly chip: VirtualChip,
    private readonly send: (bytes: Uint8Array) => Blocking,
  ) {
    this.wires = new I2cWires(chip.wiring);
  }

  configure(pauseUs: number): void {
    this.enabled = true;
    if (pauseUs > 0) this.pauseUs = pauseUs;
  }

  /** The pause survives. */
  disable(): void {
    this.enabled = false;
    this.queries = [];
  }

  /** `values` are the request's 14-bit pairs. */
  *request(address: number, mode: number, values: readonly number[]): Blocking {
    if (mode & MODE.tenBit) return yield* this.say('10-bit addressing not supported');
    if (!this.enabled) return;
    const [first = 0, second = 0] = values;
    const hasRegister = values.length === 2;
    const query = {
      address,
      register: hasRegister ? first & 0xff : null,
      length: (hasRegister ? second : first) & 0xff,
      repeatedStart: (mode & MODE.repeatedStart) !== 0,
    };
    switch (mode & MODE.mask) {
      case MODE.write:
        return yield* this.write(
          address,
          values.map((value) => value & 0xff),
          false,
        );
      case MODE.read:
        return yield* this.read(query);
      case MODE.continuous:
        if (this.queries.length === MAX_QUERIES) return yield* this.say('too many queries');
        this.queries.push(query);
        return;
      default:
        // An address that is not being read stops the oldest read instead.
        this.queries.splice(
          Math.max(
            0,
            this.queries.findIndex((q) => q.address === address),
          ),
          1,
        );
    }
  }

  *sample(): Blocking {
    for (const query of this.queries) yield* this.read(query);
  }

  private say(text: string): Blocking {
    return this.send(sysex(SYSEX.text, textInPairs(text)));
  }

  private *waitForBus(): Blocking {
    while (this.chip.wiring.i2cStuck()) yield this.chip.power.nowS() + 0.005;
  }

  private *write(address: number, bytes: readonly number[], keepBus: boolean): Blocking {
    yield* this.waitForBus();
    const answered = this.wires.writeAll(address, bytes);
    if (!keepBus) this.wires.stop();
    yield this.chip.power.nowS() + (1 + (answered ? bytes.length : 0)) * BYTE_S;
  }

  private *read({ address, register, length, repeatedStart }: Query): Blocking {
    const { power } = this.chip;
    if (register !== null) {
      yield* this.write(address, [register], repeatedStart);
      yield power.nowS() + this.pauseUs / 1e6;
    }
    yield* this.waitForBus();
    const bytes = this.wires.readAll(address, Math.min(length, WIRE_BUFFER_BYTES)) ?? [];
    this.wires.stop();
    yield power.nowS() + (1 + bytes.length) * BYTE_S;
    if (bytes.length < length) yield* this.say('I2C: Too few bytes received');
    yield* this.send(sysex(SYSEX.i2cReply, inPairs([address, register ?? 0, ...bytes])));
  }
}
