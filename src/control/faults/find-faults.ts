import type { ControlConfig } from '../config.js';
import type { Estimated, StateEstimate } from '../estimation/estimator.js';
import { quietS, type Sensed } from '../sensing/sense.js';
import { isFitted, SENSOR_KINDS } from '../sensing/sensors.js';
import { FAULT_CODES, faultOf, type Fault } from './fault.js';
import { impactFault } from './gauges.js';
import { glideFault } from './glide.js';
import { stepMonitors, type Activity, type MonitorState } from './monitors.js';
import { likelyCause, progressFault } from './progress.js';
import { STALL_CUT_LINK, STALL_DELAYED_SENSOR, STALL_TRIPPED_BOARD } from './stall.js';

// Presses queue up while the computer hangs, and an old Start must not arm.
const WAKING_S = 0.3;
// Something that happens in an instant is shown for long enough to be read.
const SHOWN_S = 5;
// Of the recent fixes. With more jumps than this there is no telling which fixes are the true ones.
const MAX_JUMP_SHARE = 0.3;

/** Steps every monitor, and lists what is wrong now. Only `marker-lost` is not here: a mode reports that itself. */
export function findFaults(
  config: ControlConfig,
  last: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  activity: Activity,
) {
  const state = stepMonitors(config, last, sensed, estimated, activity);
  const faults = [
    ...systemFaults(config, state, sensed, estimated, activity),
    ...navigationFaults(config, state, sensed, estimated.estimate, activity),
    ...sensorFaults(config, state, sensed),
    ...compassFaults(config, sensed, estimated),
    ...supplyFaults(config, state),
  ];
  if (estimated.inertial.struck) faults.push(impactFault(last.gauges, state.gauges));
  return { state, faults: faults.sort((a, b) => FAULT_CODES.indexOf(a.code) - FAULT_CODES.indexOf(b.code)) };
}

function systemFaults(
  config: ControlConfig,
  { limits, thrust, heldSilent, stall }: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  { armed }: Activity,
): Fault[] {
  const { timeS, board, operator } = sensed;
  const { wokeAtS } = sensed.state;
  const faults: Fault[] = [];
  if (board.link === 'down')
    faults.push({ code: 'link', text: stall?.cutLink ? STALL_CUT_LINK : board.reason });
  else if (board.killSwitchOpen) faults.push(faultOf('kill-switch'));
  // A trip stays latched on the board until it is armed again, so it must not stand in the way of that.
  else if (armed && board.trip !== null)
    faults.push({ code: 'board-trip', text: stall ? STALL_TRIPPED_BOARD : board.trip });
  if (board.link === 'up' && !(timeS - board.pulsesSinceS >= config.thrusters.armingS))
    faults.push(faultOf('esc-arming'));
  if (wokeAtS !== null && timeS - wokeAtS < WAKING_S) faults.push(faultOf('host-stall'));
  if (estimated.restarted) faults.push(faultOf('not-finite'));

  if (!operator.present) faults.push({ code: 'operator', text: operator.reason });
  if (armed && quietS(sensed) > config.safety.unattendedS) faults.push(faultOf('unattended'));
  if (heldSilent) faults.push(faultOf('held-silence'));

  if (limits.capsized.on) faults.push(faultOf('capsize'));
  if (thrust.turn.wrong) faults.push(faultOf('wrong-turn'));
  if (thrust.stuck.forS > config.safety.stuckS) faults.push(faultOf('stuck'));
  return faults;
}

function navigationFaults(
  config: ControlConfig,
  { limits, course, breach, progress, glide }: MonitorState,
  { timeS }: Sensed,
  estimate: StateEstimate,
  { armed, automatic }: Activity,
): Fault[] {
  const { track } = estimate.measured;
  const isRecent = (atS: number | null | undefined) => typeof atS === 'number' && timeS - atS < SHOWN_S;
  const faults: Fault[] = [];
  if (course.mirrored.on) faults.push(faultOf('position-mirrored'));
  if (course.turned.on) faults.push(faultOf('position-turned'));
  if (course.scaled.on) faults.push(faultOf('position-scale'));
  if (track && (isRecent(track.shiftedAtS) || track.jumpShare > MAX_JUMP_SHARE))
    faults.push(faultOf('position-jump'));
  if (isRecent(estimate.map?.relearntAtS)) faults.push(faultOf('heading-relearnt'));

  if (armed && config.position?.fence && !estimate.places.fence) faults.push(faultOf('no-fence'));
  else if (armed && config.position?.polygon && !estimate.places.polygon)
    faults.push({ code: 'no-fence', text: unplacedPolygon(estimate) });
  if (limits.outsideFence.on) faults.push(faultOf('fence'));
  if (breach.breached)
    faults.push({
      code: 'fence-breach',
      text: `The craft went well outside the fence and was not coming back: ${likelyCause(config, estimate)}.`,
    });
  const lacking =
    automatic &&
    (progressFault(config, progress, estimate, course.shownShare) ?? glideFault(config, glide, estimate));
  if (lacking) faults.push(lacking);
  return faults;
}

const unplacedPolygon = ({ map }: StateEstimate): string =>
  map
    ? 'The polygon fence is not on the map. Check that its file was loaded. If its corners are in latitude and longitude, the craft needs a GPS.'
    : 'The polygon fence is not on the map yet. Wait for a position fix.';

function sensorFaults(config: ControlConfig, { frozen, stall }: MonitorState, { state }: Sensed): Fault[] {
  const faults: Fault[] = [];
  for (const sensor of SENSOR_KINDS) {
    const { freshness, problem } = state.health[sensor];
    if (problem !== null && freshness !== 'fresh' && isFitted(config, sensor))
      faults.push({
        code: `${sensor}-${freshness}`,
        text: stall ? STALL_DELAYED_SENSOR : problem,
      });
  }
  if (frozen.sighting?.frozen === true || frozen.range?.frozen) faults.push(faultOf('camera-frozen'));
  if (frozen.position?.frozen) faults.push(faultOf('position-frozen'));
  return faults;
}

function compassFaults({ compass }: ControlConfig, { state }: Sensed, estimated: Estimated): Fault[] {
  if (!compass) return [];
  const { freshness, problem } = state.health.compass;
  if (freshness === 'lost' && problem !== null) return [{ code: 'compass-lost', text: problem }];
  const { dropped } = estimated.state.navigation.compass;
  return dropped ? [faultOf(dropped.why === 'strength' ? 'compass-disturbed' : 'compass-wrong')] : [];
}

function supplyFaults({ fuel }: ControlConfig, { battery, gauges }: MonitorState): Fault[] {
  const faults: Fault[] = [];
  if (battery.critical.on) faults.push(faultOf('battery-critical'));
  else if (battery.low.on) faults.push(faultOf('battery-low'));
  else if (battery.sagging.on) faults.push(faultOf('battery-sag'));
  if (gauges.health <= 0) faults.push(faultOf('health'));
  if (gauges.fuel <= 0) faults.push(faultOf('fuel-empty'));
  else if (fuel && gauges.fuel < 100 * fuel.returnBelow) faults.push(faultOf('fuel-reserve'));
  else if (fuel && gauges.fuel < 100 * fuel.warnBelow) faults.push(faultOf('fuel-low'));
  return faults;
}
