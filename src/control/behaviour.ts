import type { ControlConfig } from './config.js';
import { estimateOf } from './estimation/estimator.js';
import type { BehaviourSetpoints } from './guidance/behaviour-setpoints.js';
import { wrapAngle } from './math/scalar.js';
import { add, angleOf, dot, fromAngle, rotate, subtract, type Vec2 } from './math/vector.js';
import { derivedGainsOf } from './model/derived-gains.js';
import type { GuidedState } from './modes/guided.js';
import { outsideFencesM } from './paths/fence.js';
import { stagesOf, type ControlState } from './state.js';
import { orderInForce } from './supervisor/orders.js';

// What a user's behaviour is told, and what it may answer. These types are public.

export type {
  BehaviourSetpoints,
  SteerSetpoints,
  VelocitySetpoints,
} from './guidance/behaviour-setpoints.js';

/** The default export of a behaviour's file. It is called twenty times a second. */
export type Behaviour = (estimate: BehaviourEstimate) => BehaviourSetpoints | Promise<BehaviourSetpoints>;

export interface MarkerEstimate {
  readonly rangeM: number;
  /** From the bow, left positive. */
  readonly bearingRad: number;
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  /** Since the camera last saw it. Until a second has passed, it is predicted. */
  readonly unseenS: number;
}

/** What the controller believes. Vectors and the heading are in the map's axes, and velocities are over the ground. */
export interface BehaviourEstimate {
  /** Since the behaviour was chosen, and since the last call. Both are 0 on the first call. */
  readonly timeS: number;
  readonly dtS: number;
  /** The rig's `follow.marker_id`. Null while there is no lock on it. */
  readonly marker: MarkerEstimate | null;
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  /** Anticlockwise from the map's x axis, from -pi to pi. */
  readonly headingRad: number;
  readonly yawRateRadps: number;
  /** Along the bow, through the water. */
  readonly speedMps: number;
  readonly currentMps: Vec2;
  /** True while a position source gives the place and the heading. Otherwise they are reckoned, and drift. */
  readonly located: boolean;
  readonly homeM: Vec2 | null;
  /** The distance to the nearest fence. Null with no fence, or no fix. */
  readonly toFenceM: number | null;
  /** What the controller has just had to change the setpoints for. */
  readonly heldBackBy: 'marker' | 'fence' | 'speed' | null;
  /** These three come from the rig file. */
  readonly standoffM: number;
  readonly maxSpeedMps: number;
  readonly maxYawRateRadps: number;
}

export function runsBehaviour(state: ControlState): boolean {
  const { active, modeState } = stagesOf(state);
  return orderInForce(active, modeState)?.kind === 'behaviour';
}

/** Only while `runsBehaviour`. */
export function behaviourEstimateOf(
  config: ControlConfig,
  state: ControlState,
  times: Pick<BehaviourEstimate, 'timeS' | 'dtS'>,
): BehaviourEstimate {
  const { estimator, active } = stagesOf(state);
  const { pose, own, marker, places, hasFix, map } = estimateOf(config, estimator);
  const onMap = (vector: Vec2) => rotate(vector, own.mapTurnRad);
  const toFenceM = -outsideFencesM(places, own.positionM);
  return {
    ...times,
    marker:
      marker?.status === 'locked'
        ? {
            rangeM: marker.rangeM,
            bearingRad: wrapAngle(angleOf(marker.offsetM) - pose.headingRad),
            positionM: add(own.positionM, onMap(marker.offsetM)),
            velocityMps: onMap(marker.velocityMps),
            unseenS: marker.unseenS,
          }
        : null,
    positionM: own.positionM,
    velocityMps: onMap(own.velocityMps),
    headingRad: wrapAngle(pose.headingRad + own.mapTurnRad),
    yawRateRadps: pose.yawRateRadps,
    speedMps: dot(fromAngle(pose.headingRad), subtract(own.velocityMps, own.currentMps)),
    currentMps: onMap(own.currentMps),
    located: hasFix && map?.aligned === true,
    homeM: places.homeM,
    toFenceM: hasFix && Number.isFinite(toFenceM) ? toFenceM : null,
    heldBackBy: (active.state as GuidedState).guard.held?.by ?? null,
    standoffM: config.follow.standoffM,
    maxSpeedMps: config.craft.maxSpeedMps,
    maxYawRateRadps: derivedGainsOf(config).maxYawRateRadps,
  };
}
