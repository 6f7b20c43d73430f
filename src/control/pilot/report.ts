import type { ControlConfig } from '../config.js';
import { wrapAngle } from '../math/scalar.js';
import { add, angleOf, distance, length, rotate, subtract } from '../math/vector.js';
import type { Estimate, Status } from '../outputs.js';
import { hullOf } from './hull.js';
import { hasFix, markerOf, ownMotionOf, type Marker, type OwnMotion } from './navigation/navigation.js';
import type { PilotState } from './pilot.js';

export interface PilotReport {
  readonly marker: Status['marker'];
  readonly estimate: Estimate;
  /** One sentence: what the behaviour is doing, or why it is not thrusting. */
  readonly doing: string;
  /** Zero in `manual`, which asks for a torque and not for a rate. */
  readonly wantedYawRateRadps: number;
  /** What the thrust of the last second should have given, starting from what the gyro read then. */
  readonly modelYawRateRadps: number;
  /** By the model, from the throttles that were sent. */
  readonly leftN: number;
  readonly rightN: number;
  readonly forceN: number;
  readonly torqueNm: number;
  /** Whether the position source or the marker shows the craft moving; null when neither can tell. */
  readonly progress: boolean | null;
  /** Negative inside; null with no fence or no fix. */
  readonly outsideFenceM: number | null;
  readonly homeKnown: boolean;
  readonly positionKnown: boolean;
}

// As a share of the top speed.
const LEAST_PROGRESS = 0.1;

export function pilotReport(config: ControlConfig, state: PilotState): PilotReport {
  const { navigation, pose, thrustN } = state;
  const own = ownMotionOf(navigation);
  const marker = markerOf(navigation, pose.timeS);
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
    wantedYawRateRadps: state.wantedYawRateRadps,
    modelYawRateRadps: state.modelYawRateRadps,
    leftN: thrustN.left,
    rightN: thrustN.right,
    forceN: thrustN.left + thrustN.right,
    torqueNm: (thrustN.right - thrustN.left) * hullOf(config).armM,
    progress: progressOf(config, own, locked, positionKnown && (navigation.survey?.aligned ?? false)),
    outsideFenceM: fence && positionKnown ? distance(own.positionM, fence.centreM) - fence.radiusM : null,
    homeKnown: config.home?.kind === 'marker' || estimate.homeM !== null,
    positionKnown,
  };
}

function progressOf(
  config: ControlConfig,
  own: OwnMotion,
  marker: Marker | null,
  onMap: boolean,
): boolean | null {
  const leastMps = LEAST_PROGRESS * config.craft.maxSpeedMps;
  if (onMap) return length(own.velocityMps) > leastMps;
  if (!marker) return null;
  if (length(subtract(marker.velocityMps, own.velocityMps)) > leastMps) return true;
  // Keeping pace with a marker at the standoff looks just like standing still beside it.
  return marker.rangeM > 1.3 * config.follow.standoffM ? false : null;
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
      marker && marker.status !== 'glimpsed'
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
