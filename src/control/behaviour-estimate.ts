import type { BehaviourEstimate } from './behaviour.js';
import type { ControlConfig } from './config.js';
import { estimateOf } from './estimation/estimator.js';
import { wrapAngle } from './math/scalar.js';
import { add, angleOf, dot, fromAngle, rotate, subtract, type Vec2 } from './math/vector.js';
import { derivedGainsOf } from './model/derived-gains.js';
import type { GuidedState } from './modes/guided.js';
import { outsideFencesM } from './paths/fence.js';
import { stagesOf, type ControlState } from './state.js';
import { orderInForce } from './supervisor/orders.js';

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
