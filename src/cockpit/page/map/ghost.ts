import type { ControlConfig } from '../../../control/config.js';
import { withDerived, type HomingValues } from '../../../control/laws/homing-parameters.js';
import { stepSteering, type SteeringBody } from '../../../control/laws/steering.js';
import { turnRateToward } from '../../../control/laws/turn-rate.js';
import {
  add,
  angleOf,
  distance,
  fromAngle,
  rotate,
  scale,
  subtract,
  unit,
  type Vec2,
} from '../../../control/math/vector.js';
import type { TelemetryFrame } from '../../messages.js';

/** A body with no mass, lag or sensors, which leaves from the craft and homes on the true marker by the plain law. */
export interface Ghost {
  readonly positionM: Vec2;
  readonly headingRad: number;
  readonly trailM: readonly Vec2[];
  readonly releasedS: number;
  readonly endsS: number;
  readonly timeS: number;
  readonly mode: string;
  readonly values: HomingValues;
  readonly body: SteeringBody;
  readonly marker: { readonly id: number; readonly positionM: Vec2 };
}

const STEP_S = 0.01;
/** A longer gap between frames is a jump in a replay. */
const JUMP_S = 2;
/** It travels this far beyond the marker's range, which shows an overshoot or an orbit, and then starts again. */
const FURTHER_STANDOFFS = 6;
const MAX_LIFE_S = 60;

/** Runs the ghost through each frame once, so that it is already under way after a jump in a replay. */
export class GhostRun {
  private ghost: Ghost | null = null;
  private timeS = -Infinity;

  catchUp(history: readonly TelemetryFrame[], config: ControlConfig): Ghost | null {
    const nowS = history.at(-1)?.telemetry.timeS ?? -Infinity;
    for (const frame of history) {
      if (nowS < this.timeS || frame.telemetry.timeS > this.timeS)
        this.ghost = stepGhost(this.ghost, frame, config);
    }
    this.timeS = nowS;
    return this.ghost;
  }
}

function stepGhost(last: Ghost | null, frame: TelemetryFrame, config: ControlConfig): Ghost | null {
  const { telemetry, truth, homing } = frame;
  if (!truth || !homing) return null;
  const { timeS, mode } = telemetry;
  const values = withDerived(homing.parameters, homing.derived);
  const trueMarker = (id: number | undefined) => truth.markers.find((marker) => marker.id === id);

  if (last?.mode === mode && JSON.stringify(last.values) === JSON.stringify(values)) {
    const marker = trueMarker(last.marker.id);
    if (marker && timeS >= last.timeS && timeS < Math.min(last.timeS + JUMP_S, last.endsS))
      return advance(last, marker, timeS);
  }

  const marker = trueMarker(telemetry.estimate.markers.find(({ locked }) => locked)?.id);
  if (!marker || !homing.vectors) return null;
  const { positionM, headingRad } = truth;
  const travelM = distance(positionM, marker.positionM) + FURTHER_STANDOFFS * config.follow.standoffM;
  return {
    positionM,
    headingRad,
    trailM: [],
    releasedS: timeS,
    endsS: timeS + Math.min(travelM / values.speedMps, MAX_LIFE_S),
    timeS,
    mode,
    values,
    body: { position: positionM, velocity: fromAngle(headingRad, values.speedMps) },
    marker,
  };
}

function advance(last: Ghost, marker: Ghost['marker'], timeS: number): Ghost {
  const steps = Math.ceil((timeS - last.timeS) / STEP_S);
  if (steps === 0) return last;
  const movedM = subtract(marker.positionM, last.marker.positionM);
  let { body } = last;
  for (let step = 0; step < steps; step++) {
    const targetM = add(last.marker.positionM, scale(movedM, step / steps));
    body = stepLaw(body, targetM, last.values, (timeS - last.timeS) / steps);
  }
  const trailM = [...last.trailM, last.positionM];
  return {
    ...last,
    positionM: body.position,
    headingRad: angleOf(body.velocity),
    trailM,
    timeS,
    body,
    marker,
  };
}

function stepLaw(body: SteeringBody, targetM: Vec2, values: HomingValues, dtS: number): SteeringBody {
  const { law, speedMps: speed, steerForceMps2: steerForce, rotateSpeedRadps: rotateSpeed } = values;
  if (law === 'steering') return stepSteering(body, targetM, { speed, steerForce }, dtS);
  const turnRadps = turnRateToward(body.position, unit(body.velocity), targetM, { rotateSpeed });
  const velocity = rotate(body.velocity, turnRadps * dtS);
  return { position: add(body.position, scale(velocity, dtS)), velocity };
}
