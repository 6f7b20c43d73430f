import { TURN_RAD } from '../control/math/scalar.js';
import { fromAngle } from '../control/math/vector.js';
import { UserError } from '../errors.js';
import type { BoardSocket } from './workbench/board-socket.js';
import type { SimProcess } from './workbench/process.js';
import { SENSOR_FAULTS, type SensorFault, type SensorKind } from './devices/faults.js';
import { LIES, type LieName } from './devices/lies.js';
import type { SimPad } from './devices/pad.js';
import type { SimRadio } from './devices/rc/radio.js';
import type { SimSensors } from './devices/sim-sensors.js';
import type { Random } from './random.js';
import { floats, type CraftAsBuilt } from './world/setting.js';
import type { World } from './world/world.js';

/** All that a fault can reach. */
interface FaultTargets {
  readonly rig: CraftAsBuilt;
  readonly world: World;
  readonly board: BoardSocket;
  readonly process: SimProcess;
  readonly simSensors: SimSensors;
  readonly pad: SimPad;
  readonly radio: SimRadio | null;
  readonly random: Random;
}

const section = (name: string, has: (rig: CraftAsBuilt) => unknown) => ({
  has,
  advice: `[${name}] in the rig. Add it to the rig file, or to the scenario's [rig].`,
});

/** What a fault may need, and what to tell somebody whose rig lacks it. */
const NEEDS = {
  battery: section('battery', ({ hardware }) => hardware.battery),
  kill_switch: section('kill_switch', ({ hardware }) => hardware.killSwitch),
  imu: section('imu', ({ hardware }) => hardware.imu),
  camera: section('tracker', ({ hardware }) => hardware.tracker),
  position: section('position', ({ hardware }) => hardware.position),
  compass: section('compass', ({ hardware }) => hardware.compass),
  rc: section('rc', ({ hardware }) => hardware.rc),
  ranges: {
    has: ({ hardware }: CraftAsBuilt) => hardware.tracker?.type === 'json-lines',
    advice: 'a tracker that sends ranges. Set tracker.type to "json-lines", or use "camera-scaled".',
  },
  thrusters: { has: ({ control }: CraftAsBuilt) => control.hasThrusters, advice: 'a craft with thrusters.' },
  water: { has: floats, advice: 'a craft that floats. Choose a boat.' },
};

interface InjectableFault {
  readonly label: string;
  /** It happens once, and has no "off". */
  readonly momentary?: boolean;
  /** Without this it means nothing. */
  readonly needs?: keyof typeof NEEDS;
  /** The least and the most that its amount can be. */
  readonly range?: readonly [number, number];
  /** Faults of one group replace each other. */
  readonly group?: string;
  set(parts: FaultTargets, on: boolean, amount?: number): void;
}

const USUAL_CORRUPTION = 0.01;
// A slow river, and an old or undersized pack.
const USUAL_STREAM_MPS = 0.5;
const USUAL_SAG = 0.15;
// A guess at a Raspberry Pi Zero 2 W.
const USUAL_SLOWDOWN = 13;

const sagTo = (
  label: string,
  usualV: (limits: { lowV: number; criticalV: number }) => number,
): InjectableFault => ({
  label,
  needs: 'battery',
  group: 'battery',
  set({ rig: { control }, world }, on, volts) {
    world.catchUp();
    world.battery.setRestingV(
      on && control.battery ? (volts ?? usualV(control.battery)) : world.battery.chargedV,
    );
  },
});

const foul = (side: 'left' | 'right'): InjectableFault => ({
  label: `Foul the ${side} propeller`,
  needs: 'thrusters',
  set({ world }, on, shareLost = 1) {
    world.catchUp();
    world[side].efficiency = on ? Math.max(0, 1 - shareLost) : 1;
  },
});

const reverse = (side: 'left' | 'right'): InjectableFault => ({
  label: `Reverse the ${side} motor`,
  needs: 'thrusters',
  set({ world }, on) {
    world.catchUp();
    world[side].miswired = on;
  },
});

const radioFault = (
  label: string,
  set: (radio: SimRadio, on: boolean, amount?: number) => unknown,
): InjectableFault => ({
  label,
  needs: 'rc',
  set({ radio }, on, amount) {
    if (radio) set(radio, on, amount);
  },
});

const WORKBENCH_FAULTS = {
  'link-cut': { label: 'Cut the link to the board', set: ({ board }, on) => (board.cable.cut = on) },
  'link-stall': { label: 'Stall the link', set: ({ board }, on) => board.cable.stall(on) },
  'link-corrupt': {
    label: 'Corrupt bytes on the link',
    set: ({ board }, on, share = USUAL_CORRUPTION) => (board.cable.corruption = on ? share : 0),
  },
  unplug: {
    label: 'Unplug the board',
    set: ({ board: { cable } }, on) => (on ? cable.unplug() : cable.plugIn()),
  },
  'board-reset': {
    label: "Dip the board's power, so that it resets",
    momentary: true,
    set: ({ board }) => board.brownOut(),
  },
  'board-off': { label: "Cut the board's power", set: ({ board }, on) => board.power(!on) },
  'host-frozen': { label: 'Freeze the computer', set: ({ process }, on) => process.freeze(on) },
  'host-slow': {
    label: 'Slow the computer',
    range: [1, 100],
    set: ({ process }, on, times = USUAL_SLOWDOWN) => (process.processor.slowdown = on ? times : 0),
  },
  'i2c-stuck': { label: 'Jam the I2C bus', set: ({ board }, on) => (board.i2cStuck = on) },
  'kill-switch': {
    label: 'Open the kill switch',
    needs: 'kill_switch',
    set: ({ board }, on) => (board.killSwitchOpen = on),
  },
  'pad-unplugged': { label: 'Unplug the gamepad', set: ({ pad }, on) => (on ? pad.unplug() : pad.plug()) },
  'pad-silent': {
    label: "Cut the gamepad's wireless link",
    set: ({ pad }, on) => (on ? pad.fallSilent() : pad.resume()),
  },
  'radio-lost': radioFault('Take the radio out of range', (radio, on) => (radio.outOfRange = on)),
  'radio-failsafe': radioFault("Put the radio's receiver in failsafe", (radio, on) => (radio.failsafe = on)),
  'radio-unplugged': radioFault("Unplug the radio's receiver", ({ cable }, on) =>
    on ? cable.unplug() : cable.plugIn(),
  ),
  'radio-stall': radioFault("Stall the radio's port", ({ cable }, on) => cable.stall(on)),
  'radio-corrupt': radioFault(
    "Corrupt the radio's bytes",
    ({ cable }, on, share = USUAL_CORRUPTION) => (cable.corruption = on ? share : 0),
  ),
  'battery-low': sagTo('Run the battery low', ({ lowV, criticalV }) => (2 * lowV + criticalV) / 3),
  'battery-flat': sagTo('Run the battery flat', ({ criticalV }) => 0.95 * criticalV),
  'battery-sag': {
    label: 'Make the battery sag under load',
    needs: 'battery',
    range: [0, 0.9],
    set({ world }, on, share = USUAL_SAG) {
      world.catchUp();
      world.battery.tiredSag = on ? share : null;
    },
  },
  'marker-hidden': {
    label: 'Hide the marker',
    set: ({ world }, on) => world.changeMarker(0, { hidden: on }),
  },
  capsize: { label: 'Capsize', needs: 'thrusters', set: ({ world }, on) => world.lean(on ? Math.PI : 0, 0) },
  snag: { label: 'Snag the hull', needs: 'thrusters', set: ({ world }, on) => world.hold(on) },
  'left-fouled': foul('left'),
  'right-fouled': foul('right'),
  'thrusters-swapped': {
    label: 'Swap the ESC plugs',
    needs: 'thrusters',
    set: ({ world }, on) => (world.escsSwapped = on),
  },
  'left-reversed': reverse('left'),
  'right-reversed': reverse('right'),
  current: {
    label: 'Add a strong current',
    needs: 'water',
    range: [0, 10],
    set: ({ world, random }, on, speedMps = USUAL_STREAM_MPS) =>
      world.setStream(fromAngle(random.fork('current').between(0, TURN_RAD), on ? speedMps : 0)),
  },
} satisfies Record<string, InjectableFault>;

type SensorFaultName = {
  [Name in SensorKind]: `${Name}-${(typeof SENSOR_FAULTS)[Name][number]}`;
}[SensorKind];
export type FaultName = keyof typeof WORKBENCH_FAULTS | SensorFaultName | LieName;

const SENSOR_LABELS = { imu: 'IMU', camera: 'Camera', position: 'Position source', compass: 'Compass' };

const FAILURE_LABELS: Record<SensorFault, string> = {
  absent: 'has no power',
  'brown-out': 'restarts after a power dip',
  frozen: 'repeats its last reading',
  zeros: 'reads only zeros',
  garbage: 'sends garbage',
  stopped: 'sends nothing new',
  'late-burst': 'holds its data back',
  empty: 'gives empty answers',
  'cut-off': 'answers are cut short',
  'bad-checksum': 'answers are corrupted',
  blind: 'sees nothing',
  halved: 'markers look half their size',
  'no-fix': 'has no fix',
};

const sensorFault = (sensor: SensorKind, kind: SensorFault): InjectableFault => ({
  label: `${SENSOR_LABELS[sensor]}: ${FAILURE_LABELS[kind]}`,
  needs: sensor,
  group: sensor,
  momentary: kind === 'brown-out',
  set: ({ simSensors }, on) => (on ? simSensors.fail(sensor, kind) : simSensors.restore(sensor)),
});

const sensorFaults = Object.fromEntries(
  (Object.keys(SENSOR_FAULTS) as SensorKind[]).flatMap((sensor) =>
    SENSOR_FAULTS[sensor].map((kind) => [`${sensor}-${kind}`, sensorFault(sensor, kind)]),
  ),
) as Record<SensorFaultName, InjectableFault>;

function lieFault(name: LieName): InjectableFault {
  const { label, usual, range } = LIES[name];
  return {
    label,
    range,
    needs: name === 'camera-steady-range' ? 'ranges' : (name.split('-')[0] as SensorKind),
    set: ({ simSensors }, on, amount = usual) => simSensors.lie(name, on ? amount : null),
  };
}

const lieFaults = Object.fromEntries(
  (Object.keys(LIES) as LieName[]).map((name) => [name, lieFault(name)]),
) as Record<LieName, InjectableFault>;

const FAULTS: Record<FaultName, InjectableFault> = { ...WORKBENCH_FAULTS, ...sensorFaults, ...lieFaults };

export const FAULT_NAMES = Object.keys(FAULTS) as [FaultName, ...FaultName[]];

/** A switch for everything that can go wrong. */
export interface Faults {
  /** docs/simulator-reference.md says what `amount` means for each fault, and what it is if left out. */
  set(name: FaultName, on?: boolean, amount?: number): void;
  active(): FaultName[];
  /** Those that this rig has the parts for. */
  available(): { readonly name: FaultName; readonly label: string }[];
}

function lackedBy(rig: CraftAsBuilt, name: FaultName): string | undefined {
  const { needs } = FAULTS[name];
  return needs && !NEEDS[needs].has(rig) ? NEEDS[needs].advice : undefined;
}

/** What is wrong with an amount for this fault, as the end of a sentence; null if nothing is. */
export function amountProblem(name: FaultName, amount: number): string | null {
  const [min, max] = FAULTS[name].range ?? [0, 100];
  return amount >= min && amount <= max ? null : `must be from ${min} to ${max} for "${name}".`;
}

/** Throws if the rig lacks the part that would fail. */
export function checkFault(rig: CraftAsBuilt, name: FaultName): void {
  if (!FAULT_NAMES.includes(name)) {
    throw new UserError(`There is no fault "${name}". The faults are: ${FAULT_NAMES.join(', ')}.`);
  }
  const lacked = lackedBy(rig, name);
  if (lacked) throw new UserError(`The fault "${name}" needs ${lacked}`);
}

export function createFaults(parts: FaultTargets): Faults {
  const active = new Set<FaultName>();
  return {
    set(name, on = true, amount) {
      checkFault(parts.rig, name);
      const fault = FAULTS[name];
      const problem = on && fault.range && amount !== undefined && amountProblem(name, amount);
      if (problem) throw new UserError(`The amount is ${amount}, but ${problem}`);
      if (!on && !active.delete(name)) return;
      if (on && !fault.momentary) {
        for (const other of active)
          if (fault.group && FAULTS[other].group === fault.group) active.delete(other);
        active.add(name);
      }
      fault.set(parts, on, amount);
    },
    active: () => [...active],
    available: () =>
      FAULT_NAMES.filter((name) => !lackedBy(parts.rig, name)).map((name) => ({
        name,
        label: FAULTS[name].label,
      })),
  };
}
