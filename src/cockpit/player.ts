import { basename } from 'node:path';
import { MIN_STALL_S } from '../control/faults/stall.js';
import { clamp } from '../control/math/scalar.js';
import type { ControlEvent } from '../control/outputs.js';
import { describe, homingOf } from '../control/status.js';
import { initialState } from '../control/step.js';
import { keepOpen, type Log } from '../recording/reader.js';
import { replayTicks, type Bookmark, type ReplayedTick } from '../recording/replay.js';
import { checkLog, describeReport, type ReplayReport } from '../recording/report.js';
import type { Rig } from '../runtime/types.js';
import { whileFrozen } from './frozen.js';
import { MapShapes } from './map-shapes.js';
import { HISTORY_S, type TelemetryFrame, type Request, type Update, type WhatIf } from './messages.js';

/** When there would be more, every other one is dropped: a longer log is slower to jump in, and no larger. */
const MAX_BOOKMARKS = 256;
const FIRST_BOOKMARK_GAP_S = 2;
const HISTORY_STEP_S = 0.1;
const UNCHECKED = 'The log has a gap before this, so the craft may have been in another state.';

interface Place {
  readonly timeS: number;
  readonly bookmark: Bookmark;
}

/** Plays a log to the cockpit, by running the controller again. Every page sees the same moment. */
export class Player {
  readonly report: ReplayReport;
  /** All of them, oldest first. */
  readonly events: ControlEvent[] = [];
  private readonly log: ReturnType<typeof keepOpen>;
  private places: Place[] = [];
  private ticks: Generator<ReplayedTick, unknown> | null = null;
  private tick: ReplayedTick | null = null;
  /** The tick before `tick`, if the computer froze between the two. */
  private beforeFreeze: ReplayedTick | null = null;
  private readonly shapes: MapShapes;
  private loopS = 0;
  private timeS = 0;
  private seekS: number | null;
  private paused = true;
  private speed = 1;

  /** Reads the whole log once. `onTick` sees that pass. */
  constructor(
    log: Log,
    private readonly rig: Rig,
    onTick?: (tick: ReplayedTick) => void,
    private readonly whatIf: WhatIf | null = null,
  ) {
    this.log = keepOpen(log);
    this.shapes = new MapShapes(rig.control);
    let gapS = FIRST_BOOKMARK_GAP_S;
    this.report = checkLog(this.log, rig.control, (tick) => {
      const { timeS } = tick.logged.inputs;
      if (tick.bookmark && timeS >= (this.places.at(-1)?.timeS ?? -Infinity) + gapS) {
        if (this.places.push({ timeS, bookmark: tick.bookmark }) > MAX_BOOKMARKS) {
          this.places = this.places.filter((_, at) => at % 2 === 0);
          gapS *= 2;
        }
      }
      this.events.push(...(tick.inStep ? tick : tick.logged).events);
      onTick?.(tick);
    });
    this.seekS = this.report.fromS;
  }

  initialUpdates(): Update[] {
    const { fromS, toS } = this.report;
    const replay = {
      file: basename(this.log.path),
      fromS,
      toS,
      verdict: describeReport(this.report).join(' '),
      whatIf: this.whatIf,
    };
    const { name, control: config } = this.rig;
    const scenery = this.log.header?.scenery ?? null;
    return [
      {
        kind: 'scene',
        scene: {
          name,
          config,
          scenery,
          menu: null,
          isSimulatedPreset: scenery !== null,
          isLogged: false,
          video: null,
          replay,
        },
      },
    ];
  }

  handle(request: Request): void {
    // A slider sends many; only the last before the next frame is worked out.
    if (request.kind === 'seek') this.seekS = clamp(request.timeS, this.report.fromS, this.report.toS);
    if (request.kind === 'speed') this.speed = request.speed;
    if (request.kind === 'pause') {
      this.paused = request.paused;
      if (!this.paused && this.timeS >= this.report.toS) this.seekS ??= this.report.fromS;
    }
  }

  /** For a page that has just opened, and has no history. */
  refresh(): void {
    this.seekS ??= this.timeS;
  }

  /** What to show after this much real time. */
  advance(realS: number): Update[] {
    const updates: Update[] = [];
    if (this.seekS !== null) {
      updates.push({ kind: 'history', frames: this.seek(this.seekS) });
      this.seekS = null;
    } else if (!this.paused) {
      this.runTo(Math.min(this.timeS + realS * this.speed, this.report.toS));
      this.paused = this.timeS >= this.report.toS;
    }
    updates.push(...this.shapes.changes(this.tick?.state ?? initialState(this.rig.control)));
    if (this.tick) updates.push({ kind: 'frame', frame: this.frame(this.tick) });
    return updates;
  }

  close(): void {
    this.log.close();
  }

  private seek(toS: number): TelemetryFrame[] {
    const fromS = Math.max(toS - HISTORY_S, this.report.fromS);
    const place = this.places.findLast(({ timeS }) => timeS <= fromS);
    this.ticks = replayTicks(this.log, this.rig.control, place?.bookmark);
    this.tick = this.beforeFreeze = null;
    const frames: TelemetryFrame[] = [];
    for (let timeS = fromS; timeS < toS; timeS += HISTORY_STEP_S) {
      const tick = this.runTo(timeS);
      if (tick) frames.push(this.frame(tick));
    }
    this.runTo(toS);
    return frames;
  }

  /** Stops at the first tick that is at this time or after it. */
  private runTo(timeS: number): ReplayedTick | null {
    this.timeS = timeS;
    let longestS = 0;
    while (!this.tick || this.tick.logged.inputs.timeS < timeS) {
      const next = this.ticks?.next();
      if (!next || next.done) break;
      this.beforeFreeze = null;
      if (this.tick && next.value.missing === 0) {
        const gapS = next.value.logged.inputs.timeS - this.tick.logged.inputs.timeS;
        if (gapS >= MIN_STALL_S) this.beforeFreeze = this.tick;
        longestS = Math.max(longestS, gapS);
        this.loopS = longestS;
      }
      this.tick = next.value;
    }
    return this.tick;
  }

  /** `tick` is the first at or after the present time. */
  private frame(tick: ReplayedTick): TelemetryFrame {
    if (!this.beforeFreeze || tick.logged.inputs.timeS <= this.timeS) return this.frameAt(tick);
    const last = this.frameAt(this.beforeFreeze);
    return whileFrozen({ ...last, telemetry: { ...last.telemetry, timeS: this.timeS } }, this.rig.control);
  }

  private frameAt({ state, truth, inStep }: ReplayedTick): TelemetryFrame {
    const status = describe(this.rig.control, state);
    const warnings = inStep ? status.warnings : [UNCHECKED];
    return {
      telemetry: { ...status, warnings, operator: null, loopS: this.loopS, linkErrors: 0 },
      truth,
      pace: { paused: this.paused, speed: this.speed, faults: [] },
      arming: null,
      homing: truth && homingOf(this.rig.control, state),
    };
  }
}
