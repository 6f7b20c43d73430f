import type { ControlConfig } from './config.js';
import type { SensorStatus, Status } from './outputs.js';
import { pilotReport } from './pilot/report.js';
import type { ControlState } from './state.js';
import { responseTo } from './supervisor/failsafe.js';
import { isFitted, type SensorKind } from './supervisor/modes.js';

function sensorStatus(config: ControlConfig, state: ControlState, sensor: SensorKind): SensorStatus {
  if (!isFitted(config, sensor)) return { state: 'none', problem: null };
  const { freshness, problem } = state.senses[sensor];
  return { state: freshness === 'fresh' ? 'ok' : 'fault', problem };
}

/** The state as people and programs see it. */
export function describe(config: ControlConfig, state: ControlState): Status {
  const { message, command, modeState, gauges } = state;
  const { marker, estimate } = pilotReport(config, state.pilot);
  const { motion } = state.senses.hull;
  return {
    timeS: state.timeS ?? 0,
    link: message.link,
    ready: message.ready,
    armed: command.armed,
    mode: modeState.mode,
    reason: message.reason,
    warnings: message.faults
      .filter(
        (fault) => responseTo({ config, holdsBy: state.holdsBy }, fault.name, modeState.mode) === 'warn',
      )
      .map((fault) => fault.text),
    marker,
    lock: command.lock,
    fuel: config.fuel ? gauges.fuel : null,
    health: config.health ? gauges.health : null,
    batteryV: state.batteryV,
    sensors: {
      imu: sensorStatus(config, state, 'imu'),
      camera: sensorStatus(config, state, 'camera'),
      position: sensorStatus(config, state, 'position'),
    },
    command,
    rollRad: motion?.rollRad ?? 0,
    pitchRad: motion?.pitchRad ?? 0,
    estimate,
  };
}
