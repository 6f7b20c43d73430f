import type { ControlConfig, ServoConfig } from '../config.js';
import type { Marker } from '../estimation/navigation.js';
import { aimAt, SERVO_DELAY_S, type Aim } from '../estimation/pose.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { scanAim } from '../guidance/scan.js';
import type { Look } from '../guidance/setpoints.js';
import { clamp, moveToward, wrapAngle } from '../math/scalar.js';
import { angleOf } from '../math/vector.js';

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
export function parkedTurret({ turret }: ControlConfig): TurretState {
  const park = { panRad: turret.pan.parkRad, tiltRad: turret.tilt.parkRad };
  return { command: park, aim: park, aimHeldS: 0, poweredS: 0, scanS: 0 };
}

export function stepTurret(input: ModeInput, state: TurretState, look: Look, armed: boolean): TurretState {
  const { config, sent, dtS, entered, controls, marker } = input;
  const { pan, tilt } = config.turret;

  if (!sent) return state.poweredS === 0 ? state : parkedTurret(config);

  let { aim } = state;
  let aimHeldS = Math.max(state.aimHeldS - dtS, 0);
  if (entered && !armed) aim = parkedTurret(config).aim;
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
    scanS = entered ? 0 : state.scanS + dtS;
    wanted = scanAim(input, look.fromRad ?? (marker ? angleOf(marker.offsetM) : null), scanS);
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
function onMarker({ config, motion, pose, own }: ModeInput, marker: Marker): Aim {
  const { pan, tilt } = config.turret;
  const panLeadS = pan.lagS + SERVO_DELAY_S;
  const tiltLeadS = tilt.lagS + SERVO_DELAY_S;
  const rate = motion?.bodyRateRadps;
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
  const gain = 1 + marker.panErrorShare;
  return { panRad: pose.panRad + wrapAngle(panRad - gain * pose.panRad) / gain, tiltRad };
}
