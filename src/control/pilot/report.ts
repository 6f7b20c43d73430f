import type { ControlConfig } from '../config.js';
import {
  hasFix,
  ownMotionOf,
  trackedMarkerOf,
  type Marker,
  type OwnMotion,
} from '../estimation/navigation.js';
import { wrapAngle } from '../math/scalar.js';
import { add, angleOf, distance, rotate } from '../math/vector.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import type { Estimate, Status } from '../outputs.js';
import type { PilotState } from './pilot.js';

export interface PilotReport {
  readonly marker: Status['marker'];
  readonly estimate: Estimate;
  /** One sentence: what the behaviour is doing, or why it is not thrusting. */
  readonly doing: string;
  /** By the model, from the throttles that were sent. */
  readonly leftN: number;
  readonly rightN: number;
  readonly forceN: number;
  readonly torqueNm: number;
  /** Negative inside; null with no fence or no fix. */
  readonly outsideFenceM: number | null;
}

export function pilotReport(config: ControlConfig, state: PilotState): PilotReport {
  const { navigation, pose, thrustN } = state;
  const own = ownMotionOf(navigation);
  const marker = trackedMarkerOf(navigation, pose.timeS);
  const locked = marker?.status === 'locked' ? marker : null;
  const positionKnown = hasFix(navigation, pose.timeS);
  const estimate = estimateOf(config, state, own, marker);
  const { fence } = estimate;
  return {
    marker: locked && {
      rangeM: locked.rangeM,
      bearingRad: wrapAngle(angleOf(locked.offsetM) - pose.headingRad),
    },
    estimate,
    doing: state.doing,
    leftN: thrustN.left,
    rightN: thrustN.right,
    forceN: thrustN.left + thrustN.right,
    torqueNm: (thrustN.right - thrustN.left) * derivedGainsOf(config).armM,
    outsideFenceM: fence && positionKnown ? distance(own.positionM, fence.centreM) - fence.radiusM : null,
  };
}

function estimateOf(
  config: ControlConfig,
  state: PilotState,
  own: OwnMotion,
  marker: Marker | null,
): Estimate {
  const { pose, navigation } = state;
  const fence = config.position?.fence;
  const centreM = fence?.centreM ?? navigation.armedAtM;
  return {
    positionM: own.positionM,
    velocityMps: rotate(own.velocityMps, own.mapTurnRad),
    headingRad: pose.headingRad + own.mapTurnRad,
    yawRateRadps: pose.yawRateRadps,
    wantedYawRateRadps: state.wantedYawRateRadps,
    panRad: pose.panRad,
    tiltRad: pose.tiltRad,
    markers:
      marker && marker.status !== 'tentative'
        ? [
            {
              id: marker.id,
              positionM: add(own.positionM, rotate(marker.offsetM, own.mapTurnRad)),
              locked: marker.status === 'locked',
            },
          ]
        : [],
    homeM: !config.home ? null : config.home.kind === 'marker' ? navigation.homeMarkerM : navigation.armedAtM,
    fence: fence && centreM ? { centreM, radiusM: fence.radiusM } : null,
  };
}
