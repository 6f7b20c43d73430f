import { toRad, TURN_RAD } from '../../control/math/scalar.js';
import { add, angleOf, fromAngle, length, scale, ZERO, type Vec2 } from '../../control/math/vector.js';
import { DelayLine } from './delay-line.js';
import type { SimSensorParts } from './parts.js';
import { JUMP_TIMING, Spells } from './spells.js';
import type { Pose } from './truth.js';

// A guess: with so few satellites the error swings round as they move and as the signal bounces.
const POOR_TURNS_RADPS = 0.01;

/** What a GPS or an overhead tracker reports, once its lies have been told. */
export class PositionLies {
  private readonly late = new DelayLine<Pose>();
  private readonly jumps: Spells<Vec2>;
  private readonly offsetRad: number;
  private readonly poorRad: number;
  private last: Pose | null = null;

  constructor(private readonly parts: SimSensorParts) {
    const random = parts.random.fork('lies');
    this.offsetRad = random.between(0, TURN_RAD);
    this.poorRad = random.between(0, TURN_RAD);
    this.jumps = new Spells(random, JUMP_TIMING, (own) =>
      fromAngle(own.between(0, TURN_RAD), own.between(0.7, 1.3)),
    );
  }

  /** `measure` adds the sensor's honest errors. */
  report(measure: (pose: Pose) => Pose): Pose {
    const { clock, truth, lies } = this.parts;
    const pose = this.late.pass(truth.pose(), clock.nowS(), lies.get('position-late'));
    const measured = measure(pose);
    if (lies.size === 0) return (this.last = measured);
    if (lies.has('position-frozen') && this.last) return this.last;

    const told = this.turned(this.moved(measured, pose.headingRad));
    const holds = length(pose.velocityMps) < (lies.get('position-static-hold') ?? 0);
    return (this.last = holds
      ? { ...told, positionM: (this.last ?? told).positionM, velocityMps: ZERO }
      : told);
  }

  private moved(pose: Pose, bowRad: number): Pose {
    const { clock, lies } = this.parts;
    const jumpM = lies.get('position-jumping');
    const placeM = [
      fromAngle(this.offsetRad, lies.get('position-offset') ?? 0),
      fromAngle(bowRad, -(lies.get('position-astern') ?? 0)),
      fromAngle(this.poorRad + POOR_TURNS_RADPS * clock.nowS(), lies.get('position-poor') ?? 0),
      jumpM === undefined ? ZERO : scale(this.jumps.at(clock.nowS()) ?? ZERO, jumpM),
    ].reduce(add, pose.positionM);
    const factor = lies.get('position-scaled') ?? 1;
    const { x, y } = scale(placeM, factor);
    return {
      positionM: { x, y: lies.has('position-mirrored') ? -y : y },
      velocityMps: scale(pose.velocityMps, factor),
      headingRad: pose.headingRad,
    };
  }

  /** A GPS has no heading, so its course is changed in the same way. */
  private turned({ positionM, velocityMps, headingRad }: Pose): Pose {
    const { lies } = this.parts;
    const told = (trueRad: number): number => {
      const turnedRad = trueRad + toRad(lies.get('position-turned') ?? 0);
      const mirroredRad = lies.get('position-mirrored') ? -turnedRad : turnedRad;
      return lies.has('position-clockwise') ? Math.PI / 2 - mirroredRad : mirroredRad;
    };
    return {
      positionM,
      velocityMps: fromAngle(told(angleOf(velocityMps)), length(velocityMps)),
      headingRad: told(headingRad),
    };
  }
}
