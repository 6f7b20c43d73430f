import type { ControlConfig } from '../config.js';
import { wrapAngle } from '../math/scalar.js';
import { angleOf, ZERO } from '../math/vector.js';
import { STOPPED, type Pair } from '../model/thrust-curve.js';
import type { Place } from '../paths/route.js';
import type { Sensed } from '../sensing/sense.js';
import { NOT_MOVED, stepDeadReckoning, type DeadReckoning } from './dead-reckoning.js';
import {
  afterRestart,
  NO_HOME,
  placeForHome,
  placesOf,
  withHomeMarker,
  withLaunch,
  withLaunchAt,
  withNewArming,
  withOrigin,
  type HomeState,
  type Places,
} from './home.js';
import {
  initialInertial,
  stepInertial,
  withKnownYawBias,
  type Inertial,
  type InertialState,
} from './inertial.js';
import type { LastCommand } from './last-command.js';
import type { MapFrame } from './map-frame.js';
import { MOTORS_AT_REST, startingThrustN, stepMotorStarts, type MotorStarts } from './motor-starts.js';
import { trackedMarkerOf, type Marker } from './marker.js';
import {
  hasRecentFix,
  initialNavigation,
  retarget,
  stepNavigation,
  yawBiasOf,
  type ModeEntry,
  type Navigation,
} from './navigation.js';
import { ownMotionOf, type OwnMotion } from './own-motion.js';
import { nextPose, remember, type Pose } from './pose.js';
import { measurePosition, NOT_MEASURED, type MeasuredPosition } from './position.js';
import { stepThrustModel } from './thrust.js';

export interface EstimatorState {
  readonly inertial: InertialState;
  readonly pose: Pose;
  readonly history: readonly Pose[];
  /** By the model, from the throttles that were sent. */
  readonly thrustN: Pair;
  readonly motors: MotorStarts;
  readonly reckoning: DeadReckoning;
  readonly measured: MeasuredPosition;
  readonly navigation: Navigation;
  readonly home: HomeState;
}

/** What the controller believes. Directions are in the gyro's axes, as `pose.headingRad` is. */
export interface StateEstimate {
  readonly pose: Pose;
  readonly own: OwnMotion;
  readonly thrustN: Pair;
  /** The marker that the mode looks for; null until it has been seen. */
  readonly marker: Marker | null;
  /** Null until the first fix. */
  readonly map: MapFrame | null;
  readonly hasFix: boolean;
  readonly places: Places;
  /** These two owe nothing to the filter, so the monitors go by them. */
  readonly reckoning: DeadReckoning;
  readonly measured: MeasuredPosition;
}

/** One tick's work of the estimator. */
export interface Estimated {
  readonly state: EstimatorState;
  readonly estimate: StateEstimate;
  readonly inertial: Inertial;
  /** True if a value was no longer a number, so that the estimator has started afresh. */
  readonly restarted: boolean;
}

export function initialEstimator(config: ControlConfig): EstimatorState {
  const { pan, tilt } = config.turret;
  return {
    inertial: initialInertial(),
    pose: {
      timeS: 0,
      headingRad: 0,
      rollRad: 0,
      pitchRad: 0,
      yawRateRadps: 0,
      panRad: pan.parkRad,
      tiltRad: tilt.parkRad,
    },
    history: [],
    thrustN: STOPPED,
    motors: MOTORS_AT_REST,
    reckoning: NOT_MOVED,
    measured: NOT_MEASURED,
    navigation: initialNavigation(config, null),
    home: NO_HOME,
  };
}

export function estimateOf(
  config: ControlConfig,
  { pose, thrustN, reckoning, measured, navigation, home }: EstimatorState,
): StateEstimate {
  return {
    pose,
    own: ownMotionOf(navigation.filter),
    thrustN,
    marker: trackedMarkerOf(navigation.filter, navigation.track, pose.timeS),
    map: navigation.map,
    hasFix: hasRecentFix(navigation, pose.timeS),
    places: placesOf(config, home),
    reckoning,
    measured,
  };
}

/** From this tick's samples and the last tick's command, to where the craft and its marker are. */
export function stepEstimator(
  config: ControlConfig,
  last: EstimatorState,
  sensed: Sensed,
  sent: LastCommand,
): Estimated {
  const { timeS, dtS } = sensed;
  const inertial = stepInertial(config, last.inertial, sensed, sent);
  // While the link is down the servos stay where they are, and the board stops the thrusters.
  const linked = sensed.board.link === 'up';
  const pose = nextPose(config.turret, last.pose, inertial.motion, linked ? sent.aim : last.pose, timeS, dtS);
  const history = remember(config, last.history, pose);
  const throttles = linked ? sent.throttles : STOPPED;
  const thrustN = stepThrustModel(config.thrusters, last.thrustN, throttles, dtS);
  const motors = stepMotorStarts(last.motors, throttles, dtS);

  let home = withOrigin(config, last.home, sensed.fixes);
  const { armed } = sent;
  const reckoning = stepDeadReckoning(
    config,
    last.reckoning,
    thrustN,
    pose.headingRad,
    !armed || inertial.struck,
    dtS,
  );
  const { measured, mapFixes } = measurePosition(config, last.measured, sensed.fixes, {
    origin: home.origin,
    armed,
    pose,
    history,
    reckoning,
  });
  const input = {
    sensed,
    armed,
    inertial,
    pose,
    history,
    thrustN,
    startingN: startingThrustN(motors, thrustN),
    reckoning,
    fixes: mapFixes,
    course: measured.fit.course,
    groundMps: measured.track?.velocityMps ?? ZERO,
  };
  const navigation = stepNavigation(config, last.navigation, input);
  // Until the map is aligned it shifts with every fix, and what was marked on it would be misplaced.
  const mapShifted = navigation.map !== last.navigation.map && !last.navigation.map?.aligned;
  home = withHomeMarker(config, home, navigation, input, mapShifted);
  if (armed && !home.launchM)
    home = withLaunch(
      config,
      home,
      placeForHome(config, sensed, measured.track, navigation),
      reckoning,
      timeS,
    );

  const yawBias = navigation.filter.pending.forS === 0 ? yawBiasOf(navigation) : null;
  const corrected = yawBias ? withKnownYawBias(inertial.state, yawBias) : inertial.state;
  const next = { inertial: corrected, pose, history, thrustN, motors, reckoning, measured, navigation, home };
  const restarted = !isFiniteState(next);
  const state = restarted ? restartEstimator(config, last) : next;
  return { state, estimate: estimateOf(config, state), inertial, restarted };
}

/** What flows back from the supervisor's choice. */
export interface Feedback {
  /** Null unless a mode starts in this tick. */
  readonly entry: ModeEntry | null;
  readonly setsHome: boolean;
  /** Null unless a polygon fence has just been read from its file. */
  readonly corners: readonly Place[] | null;
}

/** A new mode may want another marker, the first arming marks the launch, and the operator may move it. */
export function withFeedback(
  config: ControlConfig,
  sensed: Sensed,
  estimated: Estimated,
  { entry, setsHome, corners }: Feedback,
): Estimated {
  const last = estimated.state;
  const navigation = entry ? retarget(config, last.navigation, last.pose, entry) : last.navigation;
  const hereM = placeForHome(config, sensed, last.measured.track, navigation);
  let { home } = last;
  if (entry?.justArmed)
    home = withLaunch(config, withNewArming(home, sensed.timeS), hereM, last.reckoning, sensed.timeS);
  if (setsHome && hereM) home = withLaunchAt(home, hereM);
  if (corners) home = { ...home, corners };
  const state = { ...last, navigation, home };
  return { ...estimated, state, estimate: estimateOf(config, state) };
}

// A sum is finite only if all its parts are.
const isFiniteState = ({ pose, thrustN, navigation }: EstimatorState): boolean =>
  Number.isFinite(
    navigation.filter.mean.reduce(
      (sum, value) => sum + value,
      pose.headingRad + thrustN.left + thrustN.right,
    ),
  );

/** Should a sum ever overflow, starting afresh is safe and going on is not. */
const restartEstimator = (config: ControlConfig, last: EstimatorState): EstimatorState => ({
  ...initialEstimator(config),
  inertial: last.inertial,
  navigation: initialNavigation(config, last.navigation.wanted),
  home: afterRestart(config, last.home),
});

/** From the bow, left positive. */
export interface RangeAndBearing {
  readonly rangeM: number;
  readonly bearingRad: number;
}

export function lockedMarkerOf({ marker, pose }: StateEstimate): RangeAndBearing | null {
  if (marker?.status !== 'locked') return null;
  return { rangeM: marker.rangeM, bearingRad: wrapAngle(angleOf(marker.offsetM) - pose.headingRad) };
}
