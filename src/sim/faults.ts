import type { SensorKind } from '../control/sensing/sensors.js';
import { UserError } from '../errors.js';
import type { BoardSocket } from './workbench/board-socket.js';
import type { SimProcess } from './workbench/process.js';
import { SENSOR_FAULTS, type SensorFault } from './devices/faults.js';
import type { SimPad } from './devices/pad.js';
import type { SimSensors } from './devices/sim-sensors.js';
import type { CraftAsBuilt } from './world/setting.js';
import type { World } from './world/world.js';

/** All that a fault can reach. */
interface FaultTargets {
  readonly rig: CraftAsBuilt;
  readonly world: World;
  readonly board: BoardSocket;
  readonly process: SimProcess;
  readonly simSensors: SimSensors;
  readonly pad: SimPad;
}

interface InjectableFault {
  readonly label: string;
  /** It happens once, and has no "off". */
  readonly momentary?: boolean;
  /** The section of the rig file without which it means nothing. */
  readonly needs?: 'battery' | 'kill_switch' | 'imu' | 'tracker' | 'position';
  /** Faults of one group replace each other. */
  readonly group?: string;
  set(parts: FaultTargets, on: boolean, amount?: number): void;
}

const USUAL_CORRUPTION = 0.01;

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
      on && control.battery ? (volts ?? usualV(control.battery)) : world.battery.fullV,
    );
  },
});

const foul = (side: 'left' | 'right'): InjectableFault => ({
  label: `Foul the ${side} propeller`,
  set({ world }, on, shareLost = 1) {
    world.catchUp();
    world[side].efficiency = on ? Math.max(0, 1 - shareLost) : 1;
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
  'board-reset': { label: 'Brown the board out', momentary: true, set: ({ board }) => board.brownOut() },
  'board-off': { label: "Cut the board's power", set: ({ board }, on) => board.power(!on) },
  'host-frozen': { label: 'Freeze the computer', set: ({ process }, on) => process.freeze(on) },
  'i2c-stuck': { label: 'Hold the I2C bus low', set: ({ board }, on) => (board.i2cStuck = on) },
  'kill-switch': {
    label: 'Open the kill switch',
    needs: 'kill_switch',
    set: ({ board }, on) => (board.killSwitchOpen = on),
  },
  'pad-unplugged': { label: 'Unplug the gamepad', set: ({ pad }, on) => (on ? pad.unplug() : pad.plug()) },
  'pad-silent': {
    label: "Lose the gamepad's radio",
    set: ({ pad }, on) => (on ? pad.fallSilent() : pad.resume()),
  },
  'battery-low': sagTo('Run the battery low', ({ lowV, criticalV }) => (2 * lowV + criticalV) / 3),
  'battery-flat': sagTo('Run the battery flat', ({ criticalV }) => 0.95 * criticalV),
  'marker-hidden': {
    label: 'Hide the marker',
    set: ({ world }, on) => world.changeMarker(0, { hidden: on }),
  },
  capsize: { label: 'Capsize', set: ({ world }, on) => world.lean(on ? Math.PI : 0, 0) },
  snag: { label: 'Snag the hull', set: ({ world }, on) => world.hold(on) },
  'left-fouled': foul('left'),
  'right-fouled': foul('right'),
} satisfies Record<string, InjectableFault>;

type SensorFaultName = {
  [Name in SensorKind]: `${Name}-${(typeof SENSOR_FAULTS)[Name][number]}`;
}[SensorKind];
export type FaultName = keyof typeof WORKBENCH_FAULTS | SensorFaultName;

const SENSOR_LABELS = { imu: 'IMU', camera: 'Camera', position: 'Position source' };

const sensorFault = (sensor: SensorKind, kind: SensorFault): InjectableFault => ({
  label: `${SENSOR_LABELS[sensor]}: ${kind.replaceAll('-', ' ')}`,
  needs: sensor === 'camera' ? 'tracker' : sensor,
  group: sensor,
  momentary: kind === 'brown-out',
  set: ({ simSensors }, on) => (on ? simSensors.fail(sensor, kind) : simSensors.restore(sensor)),
});

const sensorFaults = Object.fromEntries(
  (Object.keys(SENSOR_FAULTS) as SensorKind[]).flatMap((sensor) =>
    SENSOR_FAULTS[sensor].map((kind) => [`${sensor}-${kind}`, sensorFault(sensor, kind)]),
  ),
) as Record<SensorFaultName, InjectableFault>;

const FAULTS: Record<FaultName, InjectableFault> = { ...WORKBENCH_FAULTS, ...sensorFaults };

export const FAULT_NAMES = Object.keys(FAULTS) as [FaultName, ...FaultName[]];

/** A switch for everything that can go wrong. */
export interface Faults {
  /** `amount` is a share for `link-corrupt` and a fouled propeller, and volts for the battery. */
  set(name: FaultName, on?: boolean, amount?: number): void;
  active(): FaultName[];
  /** Those that this rig has the parts for. */
  available(): { readonly name: FaultName; readonly label: string }[];
}

function lackedBy({ hardware }: CraftAsBuilt, name: FaultName): string | undefined {
  const { needs } = FAULTS[name];
  return needs && !hardware[needs === 'kill_switch' ? 'killSwitch' : needs] ? needs : undefined;
}

/** Throws if the rig lacks the part that would fail. */
export function checkFault(rig: CraftAsBuilt, name: FaultName): void {
  if (!FAULT_NAMES.includes(name)) {
    throw new UserError(`There is no fault "${name}". The faults are: ${FAULT_NAMES.join(', ')}.`);
  }
  const section = lackedBy(rig, name);
  if (!section) return;
  throw new UserError(
    `The fault "${name}" needs [${section}] in the rig. Add it to the rig file, or to the scenario's [rig].`,
  );
}

export function createFaults(parts: FaultTargets): Faults {
  const active = new Set<FaultName>();
  return {
    set(name, on = true, amount) {
      checkFault(parts.rig, name);
      const fault = FAULTS[name];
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
