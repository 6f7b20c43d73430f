import type { ThrusterConfig } from '../config.js';
import type { ModeInput } from '../guidance/mode-input.js';
import type { Drive } from '../guidance/setpoints.js';
import { clamp } from '../math/scalar.js';
import { STOPPED, type Pair } from '../model/thrust-curve.js';
import { mix } from './mixer.js';
import { stepYawRate } from './yaw-rate.js';

/** From what a mode asks for to each thruster's effort, through the yaw loop where it asks for a turn. */
export function effortsFor(
  { config, derived, motion, gains, dtS, pose }: ModeInput,
  drive: Drive,
  trimNm: number,
) {
  const { thrusters } = config;
  const open = (efforts: Pair) => ({ efforts, trimNm, wantedYawRateRadps: 0 });
  switch (drive.kind) {
    case 'stop':
      return open(STOPPED);
    case 'force':
      return open(mix(thrusters, derived, drive.forceN, drive.torqueNm));
    case 'turn': {
      if (!motion || !Number.isFinite(drive.forceN + drive.yawRateRadps)) return open(STOPPED);
      const wantedRadps = clamp(drive.yawRateRadps, -derived.maxYawRateRadps, derived.maxYawRateRadps);
      const maxTorqueNm = Math.min(derived.maxTorqueNm, (drive.maxTurnForceN ?? Infinity) * derived.armM);
      const input = {
        wantedRadps,
        measuredRadps: pose.yawRateRadps,
        maxTorqueNm,
        gainScale: gains.yawRate,
      };
      const yaw = stepYawRate(config.craft, derived, trimNm, input, dtS);
      const forceN = derived.brakes
        ? drive.forceN
        : oneWay(thrusters, drive.forceN, Math.abs(yaw.torqueNm) / derived.armM);
      return {
        efforts: mix(thrusters, derived, forceN, yaw.torqueNm),
        trimNm: yaw.trimNm,
        wantedYawRateRadps: wantedRadps,
      };
    }
  }
}

/** An ESC that brakes first changes direction too slowly to steer by it, so both thrusters push the same way. */
const oneWay = ({ maxReverseN }: ThrusterConfig, forceN: number, turnN: number): number =>
  forceN < 0 && maxReverseN > 0 ? forceN - turnN : Math.max(forceN, turnN);
