import type { ControlConfig } from '../control/config.js';
import type { Command } from '../control/outputs.js';
import { packageVersion } from '../package.js';
import { differingFields } from './agreement.js';
import type { LogEnding, Log } from './reader.js';
import { replayTicks, type ReplayedTick } from './replay.js';

export interface ReplayReport extends LogEnding {
  readonly ticks: number;
  readonly mismatches: number;
  readonly firstMismatch: {
    readonly tick: number;
    readonly timeS: number;
    readonly recorded: Command;
    readonly replayed: Command;
  } | null;
  /** In throttle, where 1 is full. It counts rounding too, which is no mismatch. */
  readonly largestThrottleError: number;
  /** Above zero for a file that takes up a run where another ended. */
  readonly firstTick: number;
  /** Missing from the middle of the log. */
  readonly lostTicks: number;
  /** In the log, but not compared, since they follow a gap with no checkpoint that this release can use. */
  readonly uncheckedTicks: number;
  readonly fromS: number;
  readonly toS: number;
  /** The release that wrote the log. */
  readonly recordedBy: string | null;
}

/** Replays the whole log and compares every command. `config` is null for a log that has no header. */
export function checkLog(
  log: Log,
  config: ControlConfig | null,
  onTick?: (tick: ReplayedTick) => void,
): ReplayReport {
  const report: { -readonly [Key in keyof ReplayReport]: ReplayReport[Key] } = {
    ticks: 0,
    mismatches: 0,
    firstMismatch: null,
    largestThrottleError: 0,
    firstTick: 0,
    lostTicks: 0,
    uncheckedTicks: 0,
    fromS: 0,
    toS: 0,
    recordedBy: log.header?.version ?? null,
    complete: false,
    damagedChunks: 0,
  };
  if (!config) return report;
  const ticks = replayTicks(log, config);
  for (let next = ticks.next(); ; next = ticks.next()) {
    if (next.done) return { ...report, ...next.value };
    const tick = next.value;
    const { index, inputs, command: recorded } = tick.logged;
    if (report.ticks++ === 0) {
      report.firstTick = index;
      report.fromS = inputs.timeS;
    } else {
      report.lostTicks += tick.missing;
    }
    report.toS = inputs.timeS;
    if (!tick.inStep) {
      report.uncheckedTicks++;
    } else {
      const replayed = tick.command;
      if (!tick.matches) {
        report.mismatches++;
        report.firstMismatch ??= { tick: index, timeS: inputs.timeS, recorded, replayed };
      }
      const error = Math.max(
        Math.abs(replayed.left - recorded.left),
        Math.abs(replayed.right - recorded.right),
      );
      report.largestThrottleError = Math.max(report.largestThrottleError, error);
    }
    onTick?.(tick);
  }
}

/** The report in sentences, the verdict first. */
export function describeReport(report: ReplayReport): string[] {
  const { ticks, mismatches, firstMismatch: first, recordedBy } = report;
  const verdict =
    mismatches === 0 ? 'no mismatch' : `${mismatches} ${mismatches === 1 ? 'mismatch' : 'mismatches'}`;
  const lines = [`${ticks} ticks over ${(report.toS - report.fromS).toFixed(1)} s: ${verdict}.`];
  if (first) {
    const changes = differingFields(first.recorded, first.replayed).map(
      (field) => `${field} was ${String(first.recorded[field])} and is now ${String(first.replayed[field])}`,
    );
    lines.push(`The first mismatch is at ${first.timeS.toFixed(3)} s: ${changes.join('; ')}.`);
    lines.push(
      `The throttles differ by at most ${report.largestThrottleError.toPrecision(2)} (full throttle is 1).`,
    );
    if (recordedBy !== packageVersion()) {
      lines.push(
        `The log is from twinhelm ${recordedBy ?? ''} and this is ${packageVersion()}, which may steer differently.`,
      );
    }
  }
  if (report.firstTick > 0)
    lines.push(`This log starts partway through its run, at ${report.fromS.toFixed(1)} s.`);
  if (report.damagedChunks > 0) lines.push(`Damaged parts that were skipped: ${report.damagedChunks}.`);
  if (report.lostTicks > 0) lines.push(`${report.lostTicks} ticks are missing from the middle of the log.`);
  if (report.uncheckedTicks > 0) {
    const cure =
      recordedBy === packageVersion() ? '' : ` twinhelm ${recordedBy ?? ''} can check more of them.`;
    lines.push(`${report.uncheckedTicks} ticks after a gap could not be compared.${cure}`);
  }
  if (!report.complete)
    lines.push('The log was cut off, or is still being written. It was replayed up to the cut.');
  return lines;
}
