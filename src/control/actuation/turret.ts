import type { ControlConfig, ServoConfig } from '../config.js';
import type { Marker } from '../estimation/navigation.js';
import { aimAt, SERVO_DELAY_S, type Aim } from '../estimation/pose.js';
import { clamp, moveToward, TURN_RAD, wrapAngle } from '../math/scalar.js';
import { angleOf, ZERO } from '../math/vector.js';
import type { Look, ModeInput } from '../modes/mode.js';
import { cyclicPath } from '../paths/cyclic.js';

export interface TurretState {
  readonly command: Aim;
  /** Where the operator has aimed it, from the bow, and for how much longer that overrides tracking. */
  readonly aim: Aim;
  readonly aimHeldS: number;
  /** Since the link came up. */
  readonly poweredS: number;
  readonly scanS: number;
}

// A servo leaps to its first pulse from wherever it lay. Then it gathers speed, to spare the supply a second surge.
const PARKED_S = 0.3;
const SOFT_START_S = 0.5;
const GENTLE_SHARE = 0.25;
const AIM_RATE_RADPS = 1.5;
const AIM_HELD_S = 3;
// Two pixels or so. Smaller corrections would be the camera's noise, and would only make the servo buzz.
const MIN_MOVE_RAD = 0.009;
// A tracker needs a marker in several frames running before it reports it.
const DWELL_S = 0.25;
const WIDEN_RADPS = 1.2;

/** To and fro, with a slower nod, so that each sweep looks at another height. */
const SCAN = cyclicPath({
  x: [{ wave: 'sin', amplitude: 1, numerator: 1, denominator: 1, phase: 0 }],
  y: [{ wave: 'sin', amplitude: 1, numerator: 1, denominator: 3, phase: 0 }],
  offset: ZERO,
  speedModifier: 1,
});

export function parkedTurret({ turret }: ControlConfig): TurretState {
  const park = { panRad: turret.pan.parkRad, tiltRad: turret.tilt.parkRad };
  return { command: park, aim: park, aimHeldS: 0, poweredS: 0, scanS: 0 };
}

export function stepTurret(input: ModeInput, state: TurretState, look: Look): TurretState {
  const { config, orders, marker } = input;
  const { pan, tilt } = config.turret;
  const { dtS, controls } = orders;
  if (!orders.lastCommand) return state.poweredS === 0 ? state : parkedTurret(config);

  let { aim } = state;
  let aimHeldS = Math.max(state.aimHeldS - dtS, 0);
  if (orders.entered && orders.mode === 'disarmed') aim = parkedTurret(config).aim;
  if (look.kind === 'operator' && (controls.aimPan !== 0 || controls.aimTilt !== 0)) {
    const from = aimHeldS > 0 ? aim : state.command;
    aim = {
      panRad: clamp(from.panRad + controls.aimPan * AIM_RATE_RADPS * dtS, pan.minRad, pan.maxRad),
      tiltRad: clamp(from.tiltRad + controls.aimTilt * AIM_RATE_RADPS * dtS, tilt.minRad, tilt.maxRad),
    };
    aimHeldS = AIM_HELD_S;
  }

  const poweredS = Math.min(state.poweredS + dtS, PARKED_S + SOFT_START_S);
  let speedShare = Math.max(poweredS - PARKED_S, 0) / SOFT_START_S;
  let wanted = aim;
  let scanS = 0;
  let steadied = false;
  if (look.kind === 'angles') {
    wanted = look;
  } else if (marker && marker.status !== 'lost' && (look.kind === 'find' || aimHeldS === 0)) {
    wanted = onMarker(input, marker);
    // A glint must not send the scan back to its start.
    scanS = marker.status === 'locked' ? 0 : state.scanS;
    steadied = true;
  } else if (look.kind === 'find') {
    scanS = orders.entered ? 0 : state.scanS + dtS;
    wanted = scanning(input, look.fromRad ?? (marker ? angleOf(marker.offsetM) : null), scanS);
  } else if (aimHeldS === 0) {
    speedShare *= GENTLE_SHARE;
  }

  const command = {
    panRad: move(pan, state.command.panRad, wanted.panRad, speedShare * dtS, steadied),
    tiltRad: move(tilt, state.command.tiltRad, wanted.tiltRad, speedShare * dtS, steadied),
  };
  return { command, aim, aimHeldS, poweredS, scanS };
}

function move(
  servo: ServoConfig,
  fromRad: number,
  wantedRad: number,
  forS: number,
  steadied: boolean,
): number {
  const toRad = clamp(wantedRad, servo.minRad, servo.maxRad);
  const minMoveRad = steadied ? Math.max(servo.deadbandRad, MIN_MOVE_RAD) : 0;
  // Phrased so that NaN leaves the servo where it is.
  return Math.abs(toRad - fromRad) > minMoveRad
    ? moveToward(fromRad, toRad, servo.speedRadps * forS)
    : fromRad;
}

/** Aims at where the marker will be, from where the hull will be, by the time that the servos get there. */
function onMarker({ config, orders, pose, own }: ModeInput, marker: Marker): Aim {
  const { pan, tilt } = config.turret;
  const panLeadS = pan.lagS + SERVO_DELAY_S;
  const tiltLeadS = tilt.lagS + SERVO_DELAY_S;
  const rate = orders.motion?.bodyRateRadps;
  const hull = {
    headingRad: pose.headingRad + pose.yawRateRadps * panLeadS,
    rollRad: pose.rollRad + (rate?.x ?? 0) * tiltLeadS,
    pitchRad: pose.pitchRad + (rate?.y ?? 0) * tiltLeadS,
  };
  const { panRad, tiltRad } = aimAt(hull, config.camera?.offsetM ?? { x: 0, y: 0, z: 0 }, {
    x: marker.offsetM.x + (marker.velocityMps.x - own.velocityMps.x) * panLeadS,
    y: marker.offsetM.y + (marker.velocityMps.y - own.velocityMps.y) * panLeadS,
    z: marker.heightM,
  });
  // Counted from where the turret is, so that a marker astern does not throw it from one stop to the other.
  return { panRad: pose.panRad + wrapAngle(panRad - pose.panRad), tiltRad };
}

function sweepOf({ turret: { pan }, camera }: ControlConfig) {
  const viewRad = camera?.horizontalFovRad ?? 1;
  const middleRad = (pan.minRad + pan.maxRad) / 2;
  // The picture reaches beyond the lens axis, so the servo need not go to its stops.
  const reachRad = Math.max((pan.maxRad - pan.minRad) / 2 - viewRad / 6, 0);
  const peakRadps = Math.min(0.7 * pan.speedRadps, viewRad / DWELL_S);
  return { middleRad, reachRad, phaseRadps: peakRadps / Math.max(reachRad, viewRad) };
}

/** How long the turret takes to look everywhere that it can. */
export const scanPeriodS = (config: ControlConfig): number => TURN_RAD / sweepOf(config).phaseRadps;

function scanning({ config, pose }: ModeInput, fromRad: number | null, scanS: number): Aim {
  const { middleRad, reachRad, phaseRadps } = sweepOf(config);
  let rightRad = middleRad - reachRad;
  let leftRad = middleRad + reachRad;
  if (fromRad !== null) {
    const centreRad = clamp(wrapAngle(fromRad - pose.headingRad), rightRad, leftRad);
    rightRad = Math.max(rightRad, centreRad - WIDEN_RADPS * scanS);
    leftRad = Math.min(leftRad, centreRad + WIDEN_RADPS * scanS);
  }
  const { x, y } = SCAN.at(phaseRadps * scanS).position;
  const panRad = (leftRad + rightRad + x * (leftRad - rightRad)) / 2;
  // The nod keeps the horizon in the picture, however the deck lies.
  const levelRad = pose.pitchRad * Math.cos(panRad) - pose.rollRad * Math.sin(panRad);
  return { panRad, tiltRad: levelRad + (y * (config.camera?.verticalFovRad ?? 0)) / 4 };
}
