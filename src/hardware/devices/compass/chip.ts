// What all the compass chips have in common: identify, set up, then read a few registers over and over.
import type { Vec3 } from '../../../control/math/vector.js';
import type { CompassConfig } from '../../config.js';
import { int16LE, isBlank, sameBytes } from '../bytes.js';
import type { CompassReading, I2cContext, TimedBytes } from '../driver.js';
import { frozen } from '../freeze.js';
import type { Steps } from '../steps.js';

export type Device = I2cContext<CompassConfig, CompassReading>;

/** How to read a chip that has been set up. */
export interface Readout {
  readonly register: number;
  readonly length: number;
  /** How old a reading is on average: half the chip's own period. */
  readonly ageS: number;
  /** Null when the field is beyond the chip's range. */
  decode(bytes: Uint8Array): Vec3 | null;
  /** For a chip that measures only when it is told to. It ends when the reading is ready. */
  measure?(): Steps;
  /** A register and the value that set-up left in it. A chip that has lost power has another there. */
  readonly setting?: readonly [register: number, value: number];
}

export interface CompassChip {
  readonly name: string;
  readonly addresses: readonly number[];
  readonly hint?: string;
  isThere(device: Device): Steps<boolean>;
  setUp(device: Device): Steps<Readout>;
}

// The gyro carries the heading from one reading to the next, so these leave the bus to it.
const PERIOD_S = 0.04;
const SLOW_PERIOD_S = 0.1;
const RECHECK_S = 1;
// The field's six bytes. A status byte after them may change while they are stuck.
const FIELD_BYTES = 6;
// A coarse chip at rest gives the same reading now and then, but its noise never lets it do so for long.
const BELIEVED_REPEATS = 3;
const MAX_REPEATS = 25;

export const vectorLE = (bytes: Uint8Array, utPerStep: number): Vec3 => ({
  x: int16LE(bytes, 0) * utPerStep,
  y: int16LE(bytes, 2) * utPerStep,
  z: int16LE(bytes, 4) * utPerStep,
});

export const unlessBeyond = (rangeUt: number, fieldUt: Vec3): Vec3 | null =>
  Math.max(Math.abs(fieldUt.x), Math.abs(fieldUt.y), Math.abs(fieldUt.z)) > rangeUt ? null : fieldUt;

export function* registerIs(device: Device, register: number, ...values: number[]): Steps<boolean> {
  return sameBytes(yield* device.readRegisters(register, values.length), Uint8Array.from(values));
}

/** Emits the readings that are live. None is until the chip has shown that its reading can change. */
function readingTaker(device: Device, name: string, readout: Readout): (reply: TimedBytes) => void {
  let last: Uint8Array | null = null;
  let repeats = BELIEVED_REPEATS;
  return ({ bytes, atS }) => {
    const field = bytes.slice(0, FIELD_BYTES);
    if (isBlank(field))
      throw new Error(`The ${name} gives empty readings, as after a power cut: check its power supply.`);
    const fieldUt = readout.decode(bytes);
    if (!fieldUt) {
      device.report(
        `The magnetic field is too strong for the ${name}: move it away from magnets, motors and power wires.`,
      );
      return;
    }
    repeats = !last || sameBytes(field, last) ? repeats + 1 : 0;
    last = field;
    if (repeats > MAX_REPEATS) throw frozen(name);
    if (repeats <= BELIEVED_REPEATS) device.emit({ capturedAtS: atS - readout.ageS, fieldUt });
  };
}

/** Ends only by a fault. */
export function* runChip(device: Device, chip: CompassChip): Steps {
  const { name } = chip;
  device.found(name);
  const readout = yield* chip.setUp(device);
  const take = readingTaker(device, name, readout);
  const exchange = { write: [readout.register], readLength: readout.length };
  // Stock Firmata repeats only one read by itself, and that must be the gyro's.
  const timedByBoard = !device.slow && !readout.measure;
  const periodS = device.slow ? SLOW_PERIOD_S : PERIOD_S;
  if (timedByBoard) device.poll(exchange, periodS, take);

  for (let checkAtS = 0; ;) {
    const startedAtS = device.nowS();
    if (readout.setting && startedAtS >= checkAtS) {
      if (!(yield* registerIs(device, ...readout.setting)))
        throw new Error(`The ${name} does not keep its settings: check its power supply and wiring.`);
      checkAtS = startedAtS + RECHECK_S;
    }
    if (!timedByBoard) {
      if (readout.measure) yield* readout.measure();
      take(yield* device.transfer(exchange));
    }
    yield* device.sleep(timedByBoard ? RECHECK_S : Math.max(0, startedAtS + periodS - device.nowS()));
  }
}
