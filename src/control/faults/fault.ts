import type { SensorKind } from '../sensing/sensors.js';

/**
 * - `warn`: say so, and drive on.
 * - `pause`: stop the thrusters until the fault passes, and keep the mode.
 * - `home`: change to `return`, or to `manual` if that cannot be done.
 * - `manual`: change to `manual`, where nothing moves until the operator moves it.
 * - `disarm`: stop the thrusters until the operator arms again.
 */
export type FaultResponse = 'none' | 'warn' | 'pause' | 'home' | 'manual' | 'disarm';

export const SEVERITY: Readonly<Record<FaultResponse, number>> = {
  none: 0,
  warn: 1,
  pause: 2,
  home: 3,
  manual: 4,
  disarm: 5,
};

interface ClassResponses {
  readonly byHand: FaultResponse;
  readonly automatic: FaultResponse;
  /** For a sensor's fault, in a mode that does not need that sensor. */
  readonly unneeded?: FaultResponse;
}

/** What a mode does about each class of fault, unless its own definition says otherwise. */
const CLASSES = {
  critical: { byHand: 'disarm', automatic: 'disarm' },
  /** The rig file's `operator_lost` can replace this. */
  'operator-lost': { byHand: 'disarm', automatic: 'disarm' },
  /** Driving by hand is how a craft gets back when its navigation is wrong. */
  navigation: { byHand: 'warn', automatic: 'disarm' },
  'stale-controls': { byHand: 'pause', automatic: 'none' },
  'sensor-lost': { byHand: 'manual', automatic: 'manual', unneeded: 'warn' },
  'sensor-late': { byHand: 'pause', automatic: 'pause', unneeded: 'none' },
  'target-lost': { byHand: 'none', automatic: 'manual', unneeded: 'none' },
  unfenced: { byHand: 'warn', automatic: 'manual' },
  limit: { byHand: 'warn', automatic: 'home' },
  advisory: { byHand: 'warn', automatic: 'warn' },
} as const satisfies Record<string, ClassResponses>;

export type FaultClass = keyof typeof CLASSES;

export interface FaultDefinition {
  readonly class: FaultClass;
  /** One sentence. Without it, whoever raises the fault brings one. */
  readonly text?: string;
  readonly sensor?: SensorKind;
  /** It comes of how a mode was driving, so it does not stand in the way of the next one. */
  readonly endsWithMode?: true;
}

/** Every fault. A test holds docs/safety.md to this. Of two with the same response, the earlier is reported. */
const FAULTS = {
  link: { class: 'critical' },
  'kill-switch': { class: 'critical', text: 'The kill switch is open: close it, or check its wire.' },
  'board-trip': { class: 'critical' },
  'host-stall': {
    class: 'critical',
    text: 'The computer hung for over a second: check its load and its power.',
  },
  'not-finite': {
    class: 'critical',
    text: 'The controller worked out a value that is not a number: please report this, with the log.',
  },
  operator: { class: 'operator-lost' },
  capsize: {
    class: 'critical',
    text: 'The craft has capsized: right it, or if it is level run `twinhelm calibrate` to set how the IMU is mounted.',
  },
  'battery-critical': { class: 'critical', text: 'The battery is critically low: charge or change it.' },
  health: { class: 'critical', text: 'Health is at zero: hold B for 3 s while disarmed to reset it.' },
  'fuel-empty': { class: 'critical', text: 'The fuel is used up: hold B for 3 s while disarmed to refill.' },
  'esc-arming': { class: 'critical', text: 'The ESCs are still arming on the stop pulse: wait a moment.' },
  'position-mirrored': {
    class: 'navigation',
    text: "The position source shows the craft's turns the wrong way round: check that its y axis points up, to the left of x, and that its heading counts anticlockwise.",
  },
  'position-turned': {
    class: 'navigation',
    text: 'The craft does not move the way that the tracker says it points: check that its tag faces the bow, that its heading counts from the x axis, and that the thrusters are not swapped and reversed.',
  },
  'position-jump': {
    class: 'navigation',
    text: 'The position has jumped and stayed there, or keeps jumping, so home and the fence may be misplaced: check the position source, its units and position.noise_m.',
  },
  'fence-breach': { class: 'navigation', endsWithMode: true },
  runaway: { class: 'navigation', endsWithMode: true },
  'no-headway': { class: 'navigation', endsWithMode: true },
  'no-heading': {
    class: 'navigation',
    endsWithMode: true,
    text: 'The first run did not show the heading, since the position hardly changed: the GPS may hold its position at low speed, or the craft may be held by weed or a current.',
  },
  'wrong-turn': {
    class: 'critical',
    endsWithMode: true,
    text: 'The craft turns against the command: run `twinhelm calibrate` to find a swapped or reversed thruster.',
  },
  stuck: {
    class: 'critical',
    endsWithMode: true,
    text: 'The craft seems stuck, since thrust does not move it: check for weed, a wall, a strong current or a dead thruster.',
  },
  unattended: {
    class: 'operator-lost',
    endsWithMode: true,
    text: 'The craft was left unattended for too long: touch a control now and then, or raise safety.unattended_s.',
  },
  'held-silence': {
    class: 'stale-controls',
    text: 'The pad has gone silent with a control held: let go of the controls to drive again.',
  },
  'imu-lost': { class: 'sensor-lost', sensor: 'imu' },
  'imu-late': { class: 'sensor-late', sensor: 'imu' },
  'camera-lost': { class: 'sensor-lost', sensor: 'camera' },
  'camera-frozen': {
    class: 'sensor-lost',
    sensor: 'camera',
    text: 'The camera reports the same values although the craft has moved: check that its script has not hung, and that the craft is not stuck.',
  },
  'camera-late': { class: 'sensor-late', sensor: 'camera' },
  'position-lost': { class: 'sensor-lost', sensor: 'position' },
  'position-frozen': {
    class: 'sensor-lost',
    sensor: 'position',
    text: 'The position stays the same under thrust: its source has hung, the GPS holds its position at low speed, or the craft is stuck.',
  },
  'position-late': { class: 'sensor-late', sensor: 'position' },
  'marker-lost': { class: 'target-lost', sensor: 'camera' },
  'no-fence': {
    class: 'unfenced',
    text: 'The fence has no centre, since there was no good fix at the launch: set home.',
  },
  impact: { class: 'advisory', endsWithMode: true, text: 'The craft was struck.' },
  fence: { class: 'limit', text: 'The craft is outside the fence.' },
  'position-scale': {
    class: 'limit',
    text: 'The position moves much less or much more than the thrust should move it: check that the source gives metres, look for weed, or run `twinhelm tune`.',
  },
  'battery-low': { class: 'limit', text: 'The battery is low.' },
  'fuel-reserve': { class: 'limit', text: 'The fuel is down to the reserve for getting home.' },
  'battery-sag': {
    class: 'advisory',
    text: 'The battery has dipped below its low limit: ease off, or head back.',
  },
  'compass-lost': { class: 'advisory' },
  'compass-disturbed': {
    class: 'advisory',
    text: "The compass does not read the Earth's field, so the craft goes on without it: keep it away from steel, magnets and power wires.",
  },
  'compass-wrong': {
    class: 'advisory',
    text: 'The compass disagrees with the gyro or the GPS, so the craft goes on without it: keep it away from steel and power wires, and run `twinhelm calibrate compass`.',
  },
  'heading-relearnt': { class: 'advisory', text: 'The heading was wrong, and has been learnt again.' },
  'fuel-low': { class: 'advisory', text: 'The fuel is running low.' },
} as const satisfies Record<string, FaultDefinition>;

export type FaultCode = keyof typeof FAULTS;
export const FAULT_CODES = Object.keys(FAULTS) as readonly FaultCode[];

export interface Fault {
  readonly code: FaultCode;
  /** One sentence. It holds no changing number, since every change of wording is an event. */
  readonly text: string;
}

type CodeWithText = {
  [Code in FaultCode]: (typeof FAULTS)[Code] extends { text: string } ? Code : never;
}[FaultCode];

export const faultOf = (code: CodeWithText): Fault => ({ code, text: FAULTS[code].text });
export const definitionOf = (code: FaultCode): FaultDefinition => FAULTS[code];
export const classResponsesOf = (code: FaultCode): ClassResponses => CLASSES[FAULTS[code].class];
