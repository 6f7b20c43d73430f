import type { ControlConfig, PathShape } from './config.js';
import { estimateOf, lockedMarkerOf, type StateEstimate } from './estimation/estimator.js';
import { placesOf } from './estimation/home.js';
import { add, rotate } from './math/vector.js';
import type { Estimate, SensorStatus, Status } from './outputs.js';
import { shapeOnMap } from './paths/on-map.js';
import type { SensingState } from './sensing/sense.js';
import { isFitted, type SensorKind } from './sensing/sensors.js';
import { stagesOf, type ControlState } from './state.js';
import { responseTo } from './supervisor/failsafe.js';

// All that the rest of the program may learn of the controller's state.

/** The state as people and programs see it. */
export function describe(config: ControlConfig, state: ControlState): Status {
  const { sensing, estimator, monitors, modeState, active, actuators, message } = stagesOf(state);
  const { command } = actuators;
  const estimate = estimateOf(config, estimator);
  const { motion } = estimator.inertial.hull;
  const context = { config, estimate, active };
  return {
    timeS: sensing.timeS ?? 0,
    link: message.link,
    ready: message.ready,
    armed: command.armed,
    mode: modeState.mode,
    reason: message.reason,
    warnings: message.faults
      .filter(({ code }) => responseTo(context, code, modeState.mode) === 'warn')
      .map(({ text }) => text),
    marker: lockedMarkerOf(estimate),
    lock: command.lock,
    fuel: config.fuel ? monitors.gauges.fuel : null,
    health: config.health ? monitors.gauges.health : null,
    batteryV: sensing.batteryV,
    sensors: {
      imu: sensorStatus(config, sensing, 'imu'),
      camera: sensorStatus(config, sensing, 'camera'),
      position: sensorStatus(config, sensing, 'position'),
    },
    command,
    rollRad: motion?.rollRad ?? 0,
    pitchRad: motion?.pitchRad ?? 0,
    estimate: onMap(estimate, actuators.wantedYawRateRadps),
  };
}

/** The path that `path` would drive, in the map's metres. It is the same object until it changes. */
export function pathOnMap(config: ControlConfig, state: ControlState): PathShape | null {
  const { modeState, estimator } = stagesOf(state);
  const shape = modeState.path ?? config.path.shape;
  return shape && shapeOnMap(shape, placesOf(config, estimator.home).origin);
}

function sensorStatus(config: ControlConfig, sensing: SensingState, sensor: SensorKind): SensorStatus {
  if (!isFitted(config, sensor)) return { state: 'none', problem: null };
  const { freshness, problem } = sensing.health[sensor];
  return { state: freshness === 'fresh' ? 'ok' : 'fault', problem };
}

function onMap({ pose, own, marker, places }: StateEstimate, wantedYawRateRadps: number): Estimate {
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
  };
}
