import { PHRASES } from '../phrases.js';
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
  /** What is wrong, and what to do. Without it, whoever raises the fault brings the words. */
  readonly text?: string;
  /** Follows "because", once the fault is over. A fault that ends a mode needs it, unless its text is in the past tense. */
  readonly past?: string;
  readonly sensor?: SensorKind;
  /** It comes of how a mode was driving, so it does not stand in the way of the next one. */
  readonly endsWithMode?: true;
}

/** Every fault. A test holds docs/safety.md to this. Of two with the same response, the earlier is reported. */
const FAULTS = {
  link: { class: 'critical', past: 'it lost the link to the board' },
  'kill-switch': {
    class: 'critical',
    text: 'The kill switch is open. Close it, or check its wire.',
    past: 'the kill switch was open',
  },
  'board-trip': { class: 'critical' },
  'host-stall': {
    class: 'critical',
    text: 'The computer froze for over a second. Check its load and its power supply.',
    past: 'the computer froze for over a second',
  },
  'not-finite': {
    class: 'critical',
    text: 'The controller worked out a value that is not a number. Please report this, and include the log.',
  },
  operator: { class: 'operator-lost', past: 'it lost contact with its operator' },
  capsize: {
    class: 'critical',
    text: 'The craft has capsized. Turn it upright. If it is already level, run "twinhelm calibrate" to set how the IMU is mounted.',
    past: 'it capsized',
  },
  'battery-critical': {
    class: 'critical',
    text: 'The battery is critically low. Charge it or change it.',
    past: 'the battery was flat',
  },
  health: { class: 'critical', text: `Health is at zero. ${PHRASES.reset}`, past: 'its health ran out' },
  'fuel-empty': {
    class: 'critical',
    text: `The fuel is used up. ${PHRASES.reset}`,
    past: 'the fuel ran out',
  },
  'esc-arming': {
    class: 'critical',
    text: 'The ESCs are still arming, which they do before they will drive the motors. Wait a moment.',
    past: 'the ESCs were not ready',
  },
  'position-mirrored': {
    class: 'navigation',
    text: "The position source shows the craft's turns the wrong way round. Check that its y axis points up, to the left of x, and that its heading counts anticlockwise.",
    past: 'the position source showed its turns the wrong way round. Its y axis must point up, and its heading must count anticlockwise',
  },
  'position-turned': {
    class: 'navigation',
    text: 'The craft does not move the way that the tracker says it points. Check that its tag faces the bow, that its heading counts from the x axis, and that the thrusters are not swapped and reversed.',
    past: 'it did not move the way that the tracker said it pointed. A wrong heading, a tag on backwards, or thrusters that are fouled, or swapped and reversed, can cause that',
  },
  'position-jump': {
    class: 'navigation',
    text: 'The position has jumped and stayed there, or keeps jumping, so home and the fence may be in the wrong place. Check the position source and its units. If it is just noisy, raise position.noise_m in the rig file.',
    past: 'its position jumped, which may have put home and the fence in the wrong place',
  },
  'fence-breach': { class: 'navigation', endsWithMode: true },
  runaway: { class: 'navigation', endsWithMode: true },
  'no-headway': { class: 'navigation', endsWithMode: true },
  'no-heading': {
    class: 'navigation',
    endsWithMode: true,
    text: 'The craft could not learn its heading, because its position hardly changed as it drove. The GPS may hold its position at low speed, or weed or a current may have held the craft.',
  },
  'wrong-turn': {
    class: 'critical',
    endsWithMode: true,
    text: 'The craft turns against the command, so a thruster may be swapped or reversed. Run "twinhelm calibrate" to find out which.',
    past: 'it turned against the command. Run "twinhelm calibrate" to look for a swapped or reversed thruster',
  },
  stuck: {
    class: 'critical',
    endsWithMode: true,
    text: 'The craft seems stuck, because thrust does not move it. Check for weed, a wall, a strong current or a dead thruster.',
    past: 'it seemed stuck. Weed, a wall, a strong current or a dead thruster can cause that',
  },
  unattended: {
    class: 'operator-lost',
    endsWithMode: true,
    text: 'The craft was left unattended for too long. Touch a control now and then. To allow longer, raise safety.unattended_s in the rig file.',
    past: 'it was left unattended for too long. To allow longer, raise safety.unattended_s in the rig file',
  },
  'held-silence': {
    class: 'stale-controls',
    text: 'The controls have gone silent while one of them is held. Let go of them to drive again.',
    past: 'the controls went silent while one of them was held',
  },
  'imu-lost': { class: 'sensor-lost', sensor: 'imu', past: 'it lost the IMU' },
  'imu-late': { class: 'sensor-late', sensor: 'imu', past: 'the IMU was late' },
  'camera-lost': { class: 'sensor-lost', sensor: 'camera', past: 'it lost the camera' },
  'camera-frozen': {
    class: 'sensor-lost',
    sensor: 'camera',
    text: 'The camera reports the same values although the craft has moved. Check that its script has not hung, and that the craft is not stuck.',
    past: 'the camera kept reporting the same values',
  },
  'camera-late': { class: 'sensor-late', sensor: 'camera', past: 'the camera was late' },
  'position-lost': { class: 'sensor-lost', sensor: 'position', past: 'it lost its position' },
  'position-frozen': {
    class: 'sensor-lost',
    sensor: 'position',
    text: 'The position stays the same under thrust. Its source may have hung, the GPS may hold its position at low speed, or the craft may be stuck.',
    past: 'its position stayed the same under thrust',
  },
  'position-late': { class: 'sensor-late', sensor: 'position', past: 'its position was late' },
  'marker-lost': { class: 'target-lost', sensor: 'camera', past: 'it could not find the marker' },
  'no-fence': {
    class: 'unfenced',
    text: `The fence has no centre, because there was no good position fix at the launch. ${PHRASES.setHome}`,
    past: 'the fence was not on the map',
  },
  impact: { class: 'advisory', endsWithMode: true, text: 'The craft was struck.' },
  fence: { class: 'limit', text: 'The craft is outside the fence.', past: 'it was outside the fence' },
  'position-scale': {
    class: 'limit',
    text: 'The position moves much less or much more than the thrust should move it. Check that the position source gives metres, and look for weed. If both are fine, run "twinhelm tune".',
    past: 'its position did not move as the thrust should have moved it',
  },
  'battery-low': { class: 'limit', text: 'The battery is low.', past: 'the battery was low' },
  'fuel-reserve': {
    class: 'limit',
    text: 'The fuel is down to the reserve for getting home.',
    past: 'the fuel was down to the reserve',
  },
  'battery-sag': {
    class: 'advisory',
    text: 'The battery dips below its low limit under load. Use less thrust, or head back.',
  },
  'compass-lost': { class: 'advisory' },
  'compass-disturbed': {
    class: 'advisory',
    text: "The compass does not read the Earth's field, so the craft goes on without it. Keep it away from steel, magnets and power wires.",
  },
  'compass-wrong': {
    class: 'advisory',
    text: 'The compass disagrees with the gyro or the GPS, so the craft goes on without it. Keep it away from steel and power wires. Then run "twinhelm calibrate compass".',
  },
  'heading-relearnt': { class: 'advisory', text: 'The heading was wrong, so the craft has learnt it again.' },
  'fuel-low': { class: 'advisory', text: 'The fuel is running low.' },
} as const satisfies Record<string, FaultDefinition>;

export type FaultCode = keyof typeof FAULTS;
export const FAULT_CODES = Object.keys(FAULTS) as readonly FaultCode[];
export const isFaultCode = (name: string): name is FaultCode => Object.hasOwn(FAULTS, name);

export interface Fault {
  readonly code: FaultCode;
  /** It holds no changing number, since every change of wording is an event. */
  readonly text: string;
}

type CodeWithText = {
  [Code in FaultCode]: (typeof FAULTS)[Code] extends { text: string } ? Code : never;
}[FaultCode];

export const faultOf = (code: CodeWithText): Fault => ({ code, text: FAULTS[code].text });
export const definitionOf = (code: FaultCode): FaultDefinition => FAULTS[code];
export const classResponsesOf = (code: FaultCode): ClassResponses => CLASSES[FAULTS[code].class];
