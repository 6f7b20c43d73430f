import type { ControlConfig, ThrusterConfig } from '../config.js';
import type { LastCommand } from '../estimation/last-command.js';
import type { ModeInput } from '../guidance/mode-input.js';
import type { Setpoints } from '../guidance/setpoints.js';
import { clamp } from '../math/scalar.js';
import { STOPPED } from '../model/thrust-curve.js';
import type { Command } from '../outputs.js';
import { effortsFor } from './drive.js';
import { drivingThrottles, IDLE_ESCS, stepEscs, type EscSequence } from './escs.js';
import { holdBackReversals, NOT_TURNED, type Reversals } from './reversal.js';
import { parkedTurret, stepTurret, type TurretState } from './turret.js';

export interface ActuatorState {
  readonly trimNm: number;
  readonly wantedYawRateRadps: number;
  readonly reversals: Reversals;
  readonly escs: EscSequence;
  readonly turret: TurretState;
  readonly command: Command;
  /** When a thruster was last told to turn. */
  readonly thrustAtS: number | null;
}

export function initialActuators(config: ControlConfig): ActuatorState {
  const turret = parkedTurret(config);
  const command: Command = { armed: false, ...STOPPED, ...turret.command, lock: 'off' };
  return {
    trimNm: 0,
    wantedYawRateRadps: 0,
    reversals: NOT_TURNED,
    escs: IDLE_ESCS,
    turret,
    command,
    thrustAtS: null,
  };
}

export const lastCommandOf = ({ command, escs, thrustAtS }: ActuatorState): LastCommand => ({
  armed: command.armed,
  throttles: drivingThrottles(escs, command),
  aim: command,
  thrustAtS,
});

/** Turns a mode's setpoints into the command for the board. */
export function actuate(
  input: ModeInput,
  last: ActuatorState,
  { drive, look }: Setpoints,
  armed: boolean,
): ActuatorState {
  const { config, marker, timeS, dtS } = input;
  // Each arming learns its trim afresh.
  const lastTrimNm = last.command.armed ? last.trimNm : 0;
  const { efforts: wanted, trimNm: learntNm, wantedYawRateRadps } = effortsFor(input, drive, lastTrimNm);
  // Only a closed loop passes noise on. A person's or a tuning manoeuvre's force is given as it is.
  const { reversals, efforts } =
    drive.kind === 'turn' && input.derived.brakes
      ? holdBackReversals(config, last.reversals, wanted, dtS)
      : { reversals: NOT_TURNED, efforts: wanted };
  // What a resting thruster has not given is no imbalance, and learning it as one would set the bow hunting.
  const trimNm = efforts.left === wanted.left && efforts.right === wanted.right ? learntNm : lastTrimNm;
  const escs = stepEscs(config.thrusters, last.escs, efforts, dtS);
  const turret = stepTurret(input, last.turret, look, armed);
  const command: Command = {
    armed,
    left: sendable(config.thrusters, escs.throttles.left),
    right: sendable(config.thrusters, escs.throttles.right),
    panRad: turret.command.panRad,
    tiltRad: turret.command.tiltRad,
    lock: marker?.status === 'locked' ? 'green' : look.kind === 'find' ? 'red' : 'off',
  };
  const thrustAtS = command.left !== 0 || command.right !== 0 ? timeS : last.thrustAtS;
  return { trimNm, wantedYawRateRadps, reversals, escs, turret, command, thrustAtS };
}

/** The last guard before the board. What is not a number is a stop. */
const sendable = ({ kind }: ThrusterConfig, throttle: number): number =>
  Number.isFinite(throttle) ? clamp(throttle, kind === 'forward-only' ? 0 : -1, 1) : 0;
