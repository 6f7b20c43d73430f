import { loadRig } from '../../src/config/rig.js';
import { SimClock } from '../../src/sim/clock.js';
import { Random } from '../../src/sim/random.js';
import { conditionsOf } from '../../src/sim/scenario/conditions.js';
import { parseScenario } from '../../src/sim/scenario/load.js';
import { markerAt } from '../../src/sim/world/setting.js';
import { World } from '../../src/sim/world/world.js';

const PINS = { left: 9, right: 10, pan: 5 };

/** What these lines of a scenario file make of a craft. */
export const conditionsFor = (keys, rig = loadRig('boat'), seed = 1) =>
  conditionsOf(parseScenario(`marker = [{ range = 3 }]\n${keys}`).file, rig, new Random(seed));

/** Sends pulses at 50 Hz for a time, and returns what `read` makes of the world after each. */
export const pulser =
  (world, clock) =>
  (pulses, forS, read = (truth) => truth) =>
    Array.from({ length: Math.round(forS / 0.02) }, () => {
      for (const [name, us] of Object.entries(pulses)) world.pulse(PINS[name], us);
      clock.advance(0.02);
      return read(world.truth());
    });

/** A world with no controller in it, set out by these lines of a scenario file. */
export function worldFor(keys, { rig = loadRig('boat'), seed = 1 } = {}) {
  const clock = new SimClock();
  const markers = [markerAt(rig, { x: 3, y: 0 })];
  const setting = { ...conditionsFor(keys, rig, seed).setting, markers };
  const world = new World(clock, rig, setting, new Random(seed));
  return { world, run: pulser(world, clock) };
}

/** Passes if a measured size is within a share of the stated one. */
export const about =
  (stated, share = 0.1) =>
  (measured) =>
    Math.abs(measured / stated - 1) <= share;

/** The correlation of a series with itself, some samples later. */
export function correlation(values, lag) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const product = (by) =>
    values.slice(by).reduce((sum, value, i) => sum + (value - mean) * (values[i] - mean), 0);
  return product(lag) / product(0);
}
