import type { Changes } from '../config/edit.js';
import type { Drag } from '../control/config.js';
import type { Rig } from '../runtime/types.js';
import type { Fit } from './fit.js';
import { dragFactor } from './hull-fit.js';
import type { TypicalSpeeds } from './hull-model.js';
import type { FittedValue } from './least-squares.js';

/** The share by which each thruster's full thrust ahead would change. */
interface EndShifts {
  readonly left: number;
  readonly right: number;
}

interface Row {
  readonly label: string;
  readonly unit: string;
  /** What a rig file says of it; null where the rig has no such thing. */
  stated(rig: Rig, typical: TypicalSpeeds): number | null;
  fitted(fit: Fit, rig: Rig): FittedValue | null;
  /** An error that no run can show, as a standard deviation: a share of the value, and an amount. */
  readonly unseen: readonly [share: number, amount: number];
  /** The same for a run that needed the full model, as a limit that is added whole. */
  readonly unseenInFull: readonly [share: number, amount: number];
  /** How far off it is if each ESC's full throttle moved with its neutral, which no gentle run can tell. */
  endShift?(shifts: EndShifts, value: number): number;
  /** It counts as found if its uncertainty is under this share of its size, or this amount. */
  readonly enough: readonly [share: number, amount: number];
  /** How to find it, if this run did not. */
  readonly hint: string;
}

/** The MPU-6050's datasheet allows its scale factors 3% either way. */
const IMU_SCALE = 0.015;
/** The IMU's own filter, and where in its period a pulse falls. */
const TIMING_S = 0.003;
/** The sum of the camera's delay and the servo's lag is sharp, but on the simulated boat their split is this far off. */
const TURRET_TIMING_S = 0.0045;
/** The whole of the IMU's 3%, and an estimate for a supply that runs down or sags by another law. */
const THRUST_LIMIT = 0.04;
/** Play in the gears blurs that split further: by up to this much in simulated calm weather. */
const TURRET_LIMIT_S = 0.018;
/** Starts that differ from one to the next read as lag: by about this much in simulation, at 0.2 to 0.4 s. */
const UNEVEN_STARTS_S = 0.012;

const meanShift = ({ left, right }: EndShifts, value: number): number => (value * (left + right)) / 2;
const escSpanUs = ({ hardware }: Rig): number => hardware.escs.maxUs - hardware.escs.stopUs;
const times = ({ value, deviation }: FittedValue, factor: number): FittedValue => ({
  value: value * factor,
  deviation: deviation * factor,
});
const DRAG = { unit: '1/s', unseen: [0.03, 0.002], unseenInFull: [0.06, 0.004], enough: [0.4, 0] } as const;

const ROWS = {
  thrustPerMass: {
    label: 'Thrust per mass',
    unit: 'm/s²',
    stated: ({ control }) => control.thrusters.maxForwardN / control.craft.massKg,
    fitted: ({ hull, surgeKnown }) => (surgeKnown ? hull.parameters.thrustMps2 : null),
    unseen: [IMU_SCALE, 0],
    unseenInFull: [THRUST_LIMIT, 0],
    endShift: meanShift,
    enough: [0.3, 0],
    hint: 'measuring it needs short bursts ahead on calm water',
  },
  thrustPerInertia: {
    label: 'Thrust per inertia',
    unit: 'rad/s²',
    stated: ({ control: { thrusters, craft } }) =>
      (thrusters.maxForwardN * thrusters.separationM) / 2 / craft.inertiaKgm2,
    fitted: ({ hull }) => hull.parameters.turnRadps2,
    unseen: [IMU_SCALE, 0],
    unseenInFull: [THRUST_LIMIT, 0],
    endShift: meanShift,
    enough: [0.45, 0],
    hint: 'measuring it needs turns both ways',
  },
  balance: {
    label: 'Balance, left over right',
    unit: '',
    stated: ({ control }) => control.thrusters.balance,
    fitted: ({ hull }) => hull.parameters.balance,
    unseen: [0, 0.002],
    unseenInFull: [0, 0.008],
    endShift: ({ left, right }) => (left - right) / 2,
    enough: [0, 0.04],
    hint: 'measuring it needs both thrusters on together',
  },
  reverse: {
    label: 'Reverse over forward',
    unit: '',
    stated: ({ control: { thrusters } }) =>
      thrusters.kind === 'forward-only' ? null : thrusters.maxReverseN / thrusters.maxForwardN,
    fitted: ({ hull }) => hull.parameters.reverse,
    unseen: [0.005, 0],
    unseenInFull: [0.03, 0],
    // What is gained ahead is lost astern.
    endShift: (shifts, value) => 2 * meanShift(shifts, value),
    enough: [0.2, 0],
    hint: 'measuring it needs some reverse thrust',
  },
  deadband: {
    label: 'Dead band',
    unit: 'us',
    stated: ({ hardware }) => hardware.escs.deadbandUs,
    fitted: ({ hull }, rig) => times(hull.parameters.deadband, escSpanUs(rig)),
    unseen: [0, 0.6],
    unseenInFull: [0, 2],
    enough: [0, 12],
    hint: 'measuring it needs some very gentle throttle, on flat water',
  },
  expo: {
    label: 'Thrust curve (expo)',
    unit: '',
    stated: ({ control }) => control.thrusters.expo,
    fitted: ({ hull }) => hull.parameters.expo,
    unseen: [0, 0.01],
    unseenInFull: [0, 0.03],
    enough: [0, 0.2],
    hint: 'measuring it needs both gentle and hard throttle',
  },
  thrusterLag: {
    label: 'Thruster lag',
    unit: 's',
    stated: ({ control }) => control.thrusters.spinUpS,
    fitted: ({ hull }) => hull.parameters.lagS,
    unseen: [0, TIMING_S],
    unseenInFull: [0, UNEVEN_STARTS_S],
    enough: [0.3, 0.02],
    hint: 'measuring it needs sudden changes of throttle',
  },
  surgeDrag: {
    ...DRAG,
    label: 'Drag ahead, per mass',
    stated: ({ control: { craft } }, { surgeMps }) => dragFactor(craft.surgeDrag, surgeMps) / craft.massKg,
    fitted: ({ hull, surgeKnown }) => (surgeKnown ? hull.parameters.surgePerS : null),
    hint: 'it was too small to measure in this run',
  },
  swayDrag: {
    ...DRAG,
    label: 'Drag sideways, per mass',
    stated: ({ control: { craft } }, { swayMps }) => dragFactor(craft.swayDrag, swayMps) / craft.massKg,
    fitted: ({ hull, surgeKnown }) => (surgeKnown ? hull.parameters.swayPerS : null),
    hint: 'it was too small to measure in this run',
  },
  yawDrag: {
    ...DRAG,
    label: 'Drag in a turn, per inertia',
    stated: ({ control: { craft } }, { yawRadps }) => dragFactor(craft.yawDrag, yawRadps) / craft.inertiaKgm2,
    fitted: ({ hull }) => hull.parameters.yawPerS,
    hint: 'it was too small to measure in this run',
  },
  cameraDelay: {
    label: 'Camera delay',
    unit: 's',
    stated: ({ hardware }) => hardware.tracker?.delayS ?? null,
    fitted: ({ turret }) => turret?.cameraDelayS ?? null,
    unseen: [0, TURRET_TIMING_S],
    unseenInFull: [0, TURRET_LIMIT_S],
    enough: [0.4, 0.015],
    hint: 'measuring it needs the camera to sweep across a marker that is not moving',
  },
  servoLag: {
    label: 'Pan servo lag',
    unit: 's',
    stated: ({ control }) => (control.camera && control.hasTurret ? control.turret.pan.lagS : null),
    fitted: ({ turret }) => turret?.servoLagS ?? null,
    unseen: [0, TURRET_TIMING_S],
    unseenInFull: [0, TURRET_LIMIT_S],
    enough: [0.3, 0.015],
    hint: 'measuring it needs turns on flat water, in view of a marker that is not moving',
  },
} as const satisfies Record<string, Row>;

export type ParameterName = keyof typeof ROWS;

export type Parameter = {
  readonly name: ParameterName;
  readonly label: string;
  readonly unit: string;
  readonly old: number;
} & (
  | {
      readonly found: true;
      readonly value: number;
      /** The truth should lie this close at least 19 times in 20. */
      readonly uncertainty: number;
    }
  | { readonly found: false; readonly why: string }
);

export const statedParameter = (name: ParameterName, rig: Rig, fit: Fit): number | null =>
  ROWS[name].stated(rig, fit.hull.typical);

function uncertaintyOf(row: Row, { value, deviation }: FittedValue, { hull }: Fit): number {
  if (hull.model === 'basic') return 2 * Math.hypot(deviation, row.unseen[0] * value, row.unseen[1]);
  const { leftNeutral, rightNeutral, expo, deadband } = hull.parameters;
  const slope = (1 + expo.value) / (1 - deadband.value);
  const shift =
    row.endShift?.({ left: slope * leftNeutral.value, right: slope * rightNeutral.value }, value) ?? 0;
  // Three deviations, so that a dozen values all hold together about 19 times in 20.
  return Math.hypot(3 * deviation, shift) + row.unseenInFull[0] * Math.abs(value) + row.unseenInFull[1];
}

/** Each parameter that the rig has, beside what its file says now. */
export function parametersOf(fit: Fit, rig: Rig): Parameter[] {
  return (Object.entries(ROWS) as [ParameterName, Row][]).flatMap(([name, row]): Parameter[] => {
    const old = row.stated(rig, fit.hull.typical);
    if (old === null) return [];
    const named = { name, label: row.label, unit: row.unit, old };
    const { value, deviation } = row.fitted(fit, rig) ?? { value: old, deviation: Infinity };
    const uncertainty = uncertaintyOf(row, { value, deviation }, fit);
    const sharp = uncertainty <= Math.max(row.enough[0] * Math.abs(value), row.enough[1]);
    // Even a rough parameter is worth having when it rules the old one out.
    const found = sharp || Math.abs(value - old) > 3 * uncertainty;
    return [found ? { ...named, found, value, uncertainty } : { ...named, found, why: row.hint }];
  });
}

const rounded = (value: number): number => Number(value.toPrecision(3));

/**
 * The rig file's keys for the parameters. No run can weigh the craft, so the mass stays and the rest is scaled to it.
 * A parameter that was not found keeps its old value, also where that means changing a key that it depends on.
 */
export function changesFor(fit: Fit, rig: Rig): Changes {
  const parameters = new Map(parametersOf(fit, rig).map((parameter) => [parameter.name, parameter]));
  const best = (name: ParameterName): number => {
    const parameter = parameters.get(name);
    return parameter?.found ? parameter.value : (parameter?.old ?? 0);
  };
  const ifFound = (name: ParameterName, key: string, value = rounded(best(name))): Changes =>
    parameters.get(name)?.found ? { [key]: value } : {};

  const { craft, thrusters } = rig.control;
  const { typical, parameters: hull } = fit.hull;
  const forwardN = best('thrustPerMass') * craft.massKg;
  const inertiaKgm2 = (forwardN * thrusters.separationM) / 2 / best('thrustPerInertia');
  const drag = (
    name: ParameterName,
    key: string,
    inertia: number,
    share: FittedValue,
    speed: number,
    old: Drag,
  ): Changes => {
    const quadraticShare = parameters.get(name)?.found
      ? share.value
      : (old.quadratic * speed) / (dragFactor(old, speed) || 1);
    return {
      [`${key}.linear`]: rounded(best(name) * inertia * (1 - quadraticShare)),
      [`${key}.quadratic`]: rounded((best(name) * inertia * quadraticShare) / speed),
    };
  };
  return {
    'craft.inertia_kgm2': rounded(inertiaKgm2),
    ...drag(
      'surgeDrag',
      'craft.surge_drag',
      craft.massKg,
      hull.surgeShare,
      typical.surgeMps,
      craft.surgeDrag,
    ),
    ...drag('swayDrag', 'craft.sway_drag', craft.massKg, hull.swayShare, typical.swayMps, craft.swayDrag),
    ...drag('yawDrag', 'craft.yaw_drag', inertiaKgm2, hull.yawShare, typical.yawRadps, craft.yawDrag),
    ...ifFound('thrustPerMass', 'thrusters.max_forward_n', rounded(forwardN)),
    ...(parameters.has('reverse') && { 'thrusters.max_reverse_n': rounded(best('reverse') * forwardN) }),
    ...ifFound('balance', 'thrusters.balance', Number(best('balance').toFixed(3))),
    ...ifFound('deadband', 'thrusters.deadband_us', Math.round(best('deadband'))),
    ...ifFound('expo', 'thrusters.expo'),
    ...ifFound('thrusterLag', 'thrusters.spin_up_s'),
    ...ifFound('servoLag', 'turret.pan.lag_s'),
    ...ifFound('cameraDelay', 'tracker.delay_s'),
  };
}
