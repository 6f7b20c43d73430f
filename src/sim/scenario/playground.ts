// Somebody who is only trying the simulator has no rig file to add a part to, so the craft is lent what it lacks.
import type { ControlConfig } from '../../control/config.js';
import type { RigAction } from '../../control/inputs.js';
import { TURN_RAD } from '../../control/math/scalar.js';
import type { Vec2 } from '../../control/math/vector.js';
import { pathProblem } from '../../control/paths/limits.js';
import type { Rig } from '../../runtime/types.js';
import type { Scenario } from './load.js';
import type { ScenarioFile } from './schema.js';

const FOR_ANY_CRAFT = { battery: { pin: 'A0', divider: 4, low_v: 10.5 }, kill_switch: { pin: 2 } };
const FOR_NAVIGATING = {
  position: { type: 'json-lines', port: '/dev/ttyAMA1' },
  home: { type: 'arming-position' },
};

const LOOP_POINTS = 6;
// A GPS wanders by metres, so its loop is this many times as large.
const GPS_SCALE = 5;

/** The scenario, with the parts that a preset needs for every mode and every fault. Its own parts come first. */
export function withLentParts(scenario: Scenario, { control }: Rig): Scenario {
  const { file } = scenario;
  // A scenario with a home marker shows the way home by dead reckoning, which a position source would replace.
  const reckons = file.marker.some(({ id }) => id === 'home');
  const navigating = control.hasThrusters && !reckons ? FOR_NAVIGATING : {};
  return { ...scenario, file: { ...file, rig: { ...FOR_ANY_CRAFT, ...navigating, ...file.rig } } };
}

/** An oval that fits the table or the enclosure, or else lies behind the start, clear of the markers. */
function ovalOf({ follow, position }: ControlConfig, { table, wall }: ScenarioFile) {
  if (table.size_m) return { centreX: 0, halfX: table.size_m[0] / 3, halfY: table.size_m[1] / 4 };
  const unitM = follow.standoffM * (position?.kind === 'gps' ? GPS_SCALE : 1);
  if (wall.length > 0 || position?.fence) return { centreX: 0, halfX: unitM, halfY: unitM };
  return { centreX: -2 * unitM, halfX: 2.5 * unitM, halfY: 1.8 * unitM };
}

function loopOf(config: ControlConfig, file: ScenarioFile): Vec2[] {
  const { centreX, halfX, halfY } = ovalOf(config, file);
  return Array.from({ length: LOOP_POINTS }, (_, index) => {
    const angleRad = (TURN_RAD * index) / LOOP_POINTS;
    return { x: centreX + halfX * Math.cos(angleRad), y: halfY * Math.sin(angleRad) };
  });
}

/**
 * Gives the craft a sample path or route when that mode is chosen and it has none. Until then they stay off the
 * map, and out of the way of one that the user draws.
 */
export function sampleSupplier(config: ControlConfig, file: ScenarioFile) {
  const loop = loopOf(config, file);
  const samples = new Map<string, RigAction>();
  if (config.position && !config.path.shape)
    samples.set('path', { kind: 'path', shape: { kind: 'waypoints', waypoints: loop, origin: null } });
  if (config.position && !config.mission.route)
    samples.set('mission', { kind: 'mission', waypoints: loop.map(({ x, y }) => ({ xM: x, yM: y })) });

  return (actions: readonly RigAction[]): readonly RigAction[] =>
    actions.flatMap((action) => {
      if (samples.size === 0 || (action.kind === 'path' && pathProblem(action.shape))) return action;
      const name = action.kind === 'mode' ? action.mode : action.kind;
      const sample = samples.get(name);
      samples.delete(name);
      return sample && action.kind === 'mode' ? [sample, action] : action;
    });
}
