import type { ControlConfig, HomingParameters, PathShape } from './config.js';
import { estimateOf, lockedMarkerOf, type StateEstimate } from './estimation/estimator.js';
import { cornersOf, placesOf, type Places } from './estimation/home.js';
import { definitionOf } from './faults/fault.js';
import { derivedParameters, type HomingValues } from './laws/homing-parameters.js';
import { toLatLon } from './math/geo.js';
import { toDeg } from './math/scalar.js';
import { add, rotate, type Vec2 } from './math/vector.js';
import { homingValues } from './model/homing-values.js';
import type { Estimate, MapPlace, SensorStatus, Status } from './outputs.js';
import { shapeOnMap } from './paths/on-map.js';
import type { Place, Route } from './paths/route.js';
import { isFitted, type SensorKind } from './sensing/sensors.js';
import { stagesOf, type ControlState, type StageStates } from './state.js';
import { responseTo, worstFault, type ActiveMode } from './supervisor/failsafe.js';
import { plansOf } from './supervisor/mode-change.js';

// All that the rest of the program may learn of the controller's state.

/** The state as people and programs see it. */
export function describe(config: ControlConfig, state: ControlState): Status {
  const stages = stagesOf(state);
  const { sensing, estimator, monitors, modeState, active, actuators, message } = stages;
  const { command } = actuators;
  const estimate = estimateOf(config, estimator);
  const { motion } = estimator.inertial.hull;
  const context = { config, estimate, active, armed: command.armed };
  const { places } = estimate;
  const { route, progress } = plansOf(config, modeState);
  const warnings = message.faults.filter(({ code }) => responseTo(context, code, modeState.mode) === 'warn');
  return {
    timeS: sensing.timeS ?? 0,
    link: message.link,
    ready: message.ready,
    armed: command.armed,
    mode: modeState.mode,
    reason: message.reason,
    // One stuck bus is the fault of every sensor on it, in the same words.
    warnings: [...new Set(warnings.map(({ text }) => text))],
    faults: message.codes,
    home: config.position && mapPlace(places, config.home ? places.homeM : places.launchM),
    place: mapPlace(places, estimate.hasFix ? estimate.own.positionM : null),
    origin: places.origin && { latDeg: toDeg(places.origin.latRad), lonDeg: toDeg(places.origin.lonRad) },
    mission: route && { index: progress.index, count: route.waypoints.length },
    marker: lockedMarkerOf(estimate),
    lock: command.lock,
    fuel: config.fuel ? monitors.gauges.fuel : null,
    health: config.health ? monitors.gauges.health : null,
    batteryV: sensing.batteryV,
    sensors: {
      imu: sensorStatus(config, stages, 'imu'),
      camera: sensorStatus(config, stages, 'camera'),
      position: sensorStatus(config, stages, 'position'),
      compass: compassStatus(config, stages),
    },
    command,
    rollRad: motion?.rollRad ?? 0,
    pitchRad: motion?.pitchRad ?? 0,
    estimate: onMap(estimate, actuators.wantedYawRateRadps, goalOf(active)),
  };
}

/** What `reason` says of a disarmed craft, in its parts, for somebody who has yet to take the controls. */
export interface ArmingStatus {
  /** What would stop them from arming. That nobody else is at the controls would not. */
  readonly obstacle: string | null;
  /** A request that has just been turned down. */
  readonly refusal: string | null;
  /** Why the craft was last disarmed, which may be long past. */
  readonly lastStop: string | null;
}

/** Null while armed. */
export function armingOf(config: ControlConfig, state: ControlState): ArmingStatus | null {
  const { sensing, estimator, modeState, active, message } = stagesOf(state);
  if (modeState.mode !== 'disarmed') return null;
  if (sensing.timeS === null) return { obstacle: message.reason, refusal: null, lastStop: null };
  const context = { config, estimate: estimateOf(config, estimator), active, armed: false };
  const faults = message.faults.filter(({ code }) => code !== 'operator');
  return {
    obstacle: worstFault(context, faults, 'disarmed', 'disarm')?.text ?? null,
    refusal: message.refusal,
    lastStop: message.cause.past ?? message.cause.present,
  };
}

/** The path that `path` would drive, in the map's metres. It is the same object until it changes. */
export function pathOnMap(config: ControlConfig, state: ControlState): PathShape | null {
  const { modeState, estimator } = stagesOf(state);
  const shape = plansOf(config, modeState).path;
  return shape && shapeOnMap(shape, placesOf(config, estimator.home).origin);
}

/** The route that `mission` would drive, as it was given. It is the same object until it changes. */
export function routeOf(config: ControlConfig, state: ControlState): Route | null {
  return plansOf(config, stagesOf(state).modeState).route;
}

/** The polygon fence's corners, as they were given. It is the same object until it changes. */
export function polygonOf(config: ControlConfig, state: ControlState): readonly Place[] | null {
  const corners = cornersOf(config, stagesOf(state).estimator.home);
  return corners?.length ? corners : null;
}

/** The homing law at work, for the cockpit to show. */
export interface HomingStatus {
  readonly parameters: HomingParameters;
  /** What stands for each parameter that is null. */
  readonly derived: HomingValues;
  /** In the craft's own axes. Null unless it is homing on a marker that it sees. */
  readonly vectors: { readonly velocityMps: Vec2; readonly desiredMps: Vec2; readonly steering: Vec2 } | null;
}

export function homingOf(config: ControlConfig, state: ControlState): HomingStatus {
  const { modeState, estimator, active } = stagesOf(state);
  const { own, pose } = estimateOf(config, estimator);
  const onCraft = (vector: Vec2) => rotate(vector, -pose.headingRad);
  const vectors = active.thrusts ? active.vectors : null;
  return {
    parameters: modeState.homing,
    derived: homingValues(config, modeState.gains, derivedParameters(modeState.homing.law)),
    vectors: vectors && {
      velocityMps: onCraft(own.velocityMps),
      desiredMps: onCraft(vectors.desiredMps),
      steering: onCraft(vectors.steering),
    },
  };
}

function sensorStatus(
  config: ControlConfig,
  { sensing, message }: StageStates,
  sensor: SensorKind,
): SensorStatus {
  if (!isFitted(config, sensor)) return { state: 'none', problem: null };
  const problem =
    sensing.health[sensor].problem ??
    message.faults.find(({ code }) => definitionOf(code).sensor === sensor)?.text ??
    null;
  return {
    state: problem === null && sensing.health[sensor].freshness === 'fresh' ? 'ok' : 'fault',
    problem,
  };
}

function compassStatus({ compass }: ControlConfig, { sensing, message }: StageStates): SensorStatus {
  if (!compass) return { state: 'none', problem: null };
  const { freshness, problem: own } = sensing.health.compass;
  const problem = own ?? message.faults.find(({ code }) => code.startsWith('compass-'))?.text ?? null;
  return { state: problem === null && freshness === 'fresh' ? 'ok' : 'fault', problem };
}

function mapPlace({ origin }: Places, pointM: Vec2 | null): MapPlace | null {
  if (!pointM) return null;
  const place = origin && toLatLon(origin, pointM);
  return {
    xM: pointM.x,
    yM: pointM.y,
    latDeg: place && toDeg(place.latRad),
    lonDeg: place && toDeg(place.lonRad),
  };
}

const goalOf = ({ objective }: ActiveMode): Vec2 | null =>
  objective?.kind === 'place' && objective.role === 'waypoint' ? objective.placeM : null;

function onMap(
  { pose, own, marker, places }: StateEstimate,
  wantedYawRateRadps: number,
  goalM: Vec2 | null,
): Estimate {
  const seen = marker && marker.status !== 'tentative' ? [marker] : [];
  return {
    positionM: own.positionM,
    velocityMps: rotate(own.velocityMps, own.mapTurnRad),
    headingRad: pose.headingRad + own.mapTurnRad,
    yawRateRadps: pose.yawRateRadps,
    wantedYawRateRadps,
    panRad: pose.panRad,
    tiltRad: pose.tiltRad,
    markers: seen.map(({ id, offsetM, status }) => ({
      id,
      positionM: add(own.positionM, rotate(offsetM, own.mapTurnRad)),
      locked: status === 'locked',
    })),
    homeM: places.homeM,
    fence: places.fence,
    goalM,
  };
}
