import type { ControlConfig } from '../config.js';
import type { Estimated } from '../estimation/estimator.js';
import { outsideFenceM } from '../estimation/home.js';
import { heldThrustControl } from '../sensing/controls.js';
import type { Sensed } from '../sensing/sense.js';
import { isFitted, SENSOR_KINDS } from '../sensing/sensors.js';
import { faultOf, type Fault } from './fault.js';
import { applyDamage, burnFuel, FULL_GAUGES, type Gauges } from './gauges.js';
import { stepLimits, WITHIN_LIMITS, type Limits } from './limits.js';
import { RESPONDING, stepThrustMonitor, type Driving, type ThrustMonitor } from './thrust-monitor.js';

/** What the monitors remember. */
export interface MonitorState {
  readonly limits: Limits;
  readonly thrust: ThrustMonitor;
  readonly gauges: Gauges;
  /** Set by silence with a thrust control held, until the controls are seen at rest. */
  readonly heldSilent: boolean;
}

/** What the craft was doing as this tick began. */
export interface Activity {
  readonly armed: boolean;
  /** Null unless the thrusters were allowed to turn. */
  readonly driving: Driving | null;
  /** The operator has asked for full fuel and health. */
  readonly refills: boolean;
}

// Presses queue up while the computer hangs, and an old Start must not arm.
const WAKING_S = 0.3;

export const INITIAL_MONITORS: MonitorState = {
  limits: WITHIN_LIMITS,
  thrust: RESPONDING,
  gauges: FULL_GAUGES,
  heldSilent: false,
};

const quietS = ({ timeS, state }: Sensed): number => timeS - state.heardAtS;

/** Steps every monitor, and lists what is wrong now. Only `marker-lost` is not here: a mode reports that itself. */
export function findFaults(
  config: ControlConfig,
  last: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  activity: Activity,
) {
  const state = stepMonitors(config, last, sensed, estimated, activity);
  return { state, faults: listFaults(config, state, sensed, estimated, activity) };
}

/** Each mode starts with a clean record. */
export const forNewMode = (state: MonitorState): MonitorState => ({ ...state, thrust: RESPONDING });

function stepMonitors(
  config: ControlConfig,
  last: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  activity: Activity,
): MonitorState {
  const { estimate, inertial } = estimated;
  const { fence } = estimate.places;
  const values = {
    batteryV: sensed.state.batteryV,
    gravityMps2: inertial.gravityMps2,
    outsideFenceM: fence && estimate.hasFix ? outsideFenceM(fence, estimate.own.positionM) : null,
  };
  const held = activity.armed && heldThrustControl(sensed.controls) !== null;
  let { gauges } = last;
  if (activity.armed) gauges = burnFuel(config, gauges, estimate.thrustN, sensed.dtS);
  if (inertial.impact) gauges = applyDamage(config, gauges, inertial.impact);
  return {
    limits: stepLimits(config, last.limits, values, sensed.dtS),
    // A pause keeps the count, or a flickering sensor would hide a snag.
    thrust: activity.driving
      ? stepThrustMonitor(config, last.thrust, sensed, estimated, activity.driving)
      : last.thrust,
    gauges: activity.refills ? FULL_GAUGES : gauges,
    heldSilent: held && (last.heldSilent || quietS(sensed) > config.safety.heldSilenceS),
  };
}

/** In the order of their definitions. */
function listFaults(
  config: ControlConfig,
  { limits, thrust, gauges, heldSilent }: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  { armed }: Activity,
): readonly Fault[] {
  const { timeS, board, operator } = sensed;
  const { wokeAtS, health } = sensed.state;
  const faults: Fault[] = [];

  if (board.link === 'down') faults.push({ code: 'link', text: board.reason });
  else if (board.killSwitchOpen) faults.push(faultOf('kill-switch'));
  // A trip stays latched on the board until it is armed again, so it must not stand in the way of that.
  else if (armed && board.trip !== null) faults.push({ code: 'board-trip', text: board.trip });

  if (wokeAtS !== null && timeS - wokeAtS < WAKING_S) faults.push(faultOf('host-stall'));
  if (estimated.restarted) faults.push(faultOf('not-finite'));
  if (!operator.present) faults.push({ code: 'operator', text: operator.reason });
  if (limits.capsized.on) faults.push(faultOf('capsize'));
  if (limits.batteryCritical.on) faults.push(faultOf('battery-critical'));
  if (gauges.health <= 0) faults.push(faultOf('health'));
  if (gauges.fuel <= 0) faults.push(faultOf('fuel-empty'));
  if (board.link === 'up' && !(timeS - board.pulsesSinceS >= config.thrusters.armingS))
    faults.push(faultOf('esc-arming'));
  if (thrust.turn.wrong) faults.push(faultOf('wrong-turn'));
  if (thrust.stuck.forS > config.safety.stuckS) faults.push(faultOf('stuck'));
  if (armed && quietS(sensed) > config.safety.unattendedS) faults.push(faultOf('unattended'));
  if (heldSilent) faults.push(faultOf('held-silence'));

  for (const sensor of SENSOR_KINDS) {
    const { freshness, problem } = health[sensor];
    if (problem !== null && freshness !== 'fresh' && isFitted(config, sensor))
      faults.push({ code: `${sensor}-${freshness}`, text: problem });
  }

  if (estimated.inertial.struck) faults.push(faultOf('impact'));
  if (limits.outsideFence.on) faults.push(faultOf('fence'));
  if (limits.batteryLow.on && !limits.batteryCritical.on) faults.push(faultOf('battery-low'));
  if (config.fuel && gauges.fuel > 0) {
    if (gauges.fuel < 100 * config.fuel.returnBelow) faults.push(faultOf('fuel-reserve'));
    else if (gauges.fuel < 100 * config.fuel.warnBelow) faults.push(faultOf('fuel-low'));
  }
  return faults;
}
