import type { ControlConfig } from '../control/config.js';
import type { ImuSample, Inputs, Sighting } from '../control/inputs.js';
import type { Command, ControlEvent } from '../control/outputs.js';

/** What the fit needs of a tick. Live ticks and logged ones both have it. */
export interface ObservedTick {
  readonly inputs: Inputs;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
}

export interface CommandSample {
  readonly timeS: number;
  readonly left: number;
  readonly right: number;
  readonly panRad: number;
}

/** An unbroken part of a run: armed, upright, with a working IMU and no collision. */
export interface Segment {
  readonly commands: CommandSample[];
  readonly imu: ImuSample[];
  readonly sightings: (Sighting & { readonly capturedAtS: number })[];
  /** How long a thruster was on. */
  drivenS: number;
}

const LONGEST_SEGMENT_S = 100;
const SHORTEST_SEGMENT_S = 4;
/** Of a long recording only the busiest parts are kept, so that memory and time stay bounded. */
const MAX_KEPT_S = 200;
const LONGEST_GAP_S = 0.1;
/** A collision is reported a little after it starts, and the craft bounces on afterwards. */
const AROUND_IMPACT_S = 1;
/** No thruster of such a craft gives this, sideways or along: it is a knock, a hand or a capsize. */
const KNOCK_MPS2 = 7;

const durationS = ({ commands }: Segment): number =>
  (commands.at(-1)?.timeS ?? 0) - (commands[0]?.timeS ?? 0);
const newSegment = (): Segment => ({ commands: [], imu: [], sightings: [], drivenS: 0 });

/** A car's ESC takes the first reverse after forward as a brake, which gives no thrust. */
function brakeFilter(): (throttle: number) => number {
  let phase: 'free' | 'ahead' | 'braking' = 'free';
  return (throttle) => {
    if (throttle > 0) phase = 'ahead';
    else if (throttle < 0 && phase === 'ahead') phase = 'braking';
    else if (throttle === 0 && phase === 'braking') phase = 'free';
    return phase === 'braking' ? 0 : throttle;
  };
}

/** Gathers the usable parts of a stream of ticks, live or from a log. */
export class SegmentCollector {
  private kept: Segment[] = [];
  private current = newSegment();
  private clearFromS = -Infinity;
  private imuAtS = -Infinity;
  private readonly smoothMps2 = { x: 0, y: 0 };
  private readonly brakes = { left: brakeFilter(), right: brakeFilter() };

  constructor(private readonly config: ControlConfig) {}

  add({ inputs, command, events }: ObservedTick): void {
    const { timeS, board, imu } = inputs;
    const last = this.current.commands.at(-1);
    const skipped = last !== undefined && !(timeS >= last.timeS && timeS - last.timeS < LONGEST_GAP_S);
    const imuLate = timeS - this.imuAtS > LONGEST_GAP_S;
    for (const { accelMps2 } of imu.samples) {
      this.imuAtS = timeS;
      // Smoothed, so that a motor's vibration does not count.
      this.smoothMps2.x += 0.25 * (accelMps2.x - this.smoothMps2.x);
      this.smoothMps2.y += 0.25 * (accelMps2.y - this.smoothMps2.y);
    }
    const knockMps2 = Math.abs(this.smoothMps2.x) + Math.abs(this.smoothMps2.y);
    if (knockMps2 > KNOCK_MPS2 || events.some(({ kind }) => kind === 'impact')) {
      this.end(timeS - AROUND_IMPACT_S);
      this.clearFromS = timeS + AROUND_IMPACT_S;
    }
    const driving = command.armed && board.link === 'up' && board.trip === null && imu.problem === null;
    if (!driving || skipped || imuLate || durationS(this.current) > LONGEST_SEGMENT_S) this.end(Infinity);
    if (!driving || imuLate || timeS < this.clearFromS) return;

    const { current } = this;
    const brakesFirst = this.config.thrusters.kind === 'brake-first';
    const left = brakesFirst ? this.brakes.left(command.left) : command.left;
    const right = brakesFirst ? this.brakes.right(command.right) : command.right;
    if (left !== 0 || right !== 0) current.drivenS += timeS - (current.commands.at(-1)?.timeS ?? timeS);
    current.commands.push({ timeS, left, right, panRad: command.panRad });
    current.imu.push(...imu.samples);
    for (const { capturedAtS, sightings } of inputs.camera.samples) {
      const [only, rival] = sightings.filter(({ id }) => id === this.config.follow.markerId);
      if (only && !rival && !only.clipped) current.sightings.push({ ...only, capturedAtS });
    }
  }

  /** The busiest segments so far. */
  segments(): readonly Segment[] {
    this.end(Infinity);
    return this.kept;
  }

  private end(beforeS: number): void {
    const segment = this.current;
    if (segment.commands.length === 0) return;
    this.current = newSegment();
    while ((segment.commands.at(-1)?.timeS ?? -Infinity) > beforeS) segment.commands.pop();
    if (durationS(segment) < SHORTEST_SEGMENT_S || segment.drivenS === 0) return;
    let totalS = 0;
    this.kept = [...this.kept, segment]
      .sort((a, b) => b.drivenS - a.drivenS)
      .filter((candidate) => (totalS += durationS(candidate)) <= MAX_KEPT_S + 1);
  }
}
