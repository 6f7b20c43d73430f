import type { ControlConfig } from '../control/config.js';
import type { Inputs, PositionFix } from '../control/inputs.js';
import { POSITION_LIMITS } from '../control/sensing/sensors.js';
import type { Log } from './reader.js';

// Where the craft went, by its GPS alone. No controller is run, so no release or rig file can move the track.

export type EarthFix = Extract<PositionFix, { kind: 'earth' }>;

export interface TrackPoint {
  readonly fix: EarthFix;
  /** True for the first, and after the fix was lost or the log has a gap: the way here is not known. */
  readonly beginsSegment: boolean;
}

/** A fix may bear the date of the one before it, or none, so the clock is set by this many seconds of them. */
const DATING_S = 10;
/** An old receiver whose count of weeks has run over is 19.6 years behind. No computer is ten ahead. */
const ROLLED_OVER_S = 10 * 365 * 86_400;
/** The year 2100. A driver that gives more has mistaken the unit. */
const LATEST_UNIX_S = 4_102_444_800;

/** One tick's fixes, without those that are too poor to steer by. */
export const usableFixes = (config: ControlConfig, { position }: Inputs): EarthFix[] =>
  position.samples.filter(
    (fix): fix is EarthFix =>
      fix.kind === 'earth' &&
      POSITION_LIMITS.gps.isValid(fix) &&
      !POSITION_LIMITS.gps.implausible?.(fix, config),
  );

export function* trackOf(log: Log): Generator<TrackPoint, void> {
  if (!log.header) return;
  let nextIndex = 0;
  let lastS = -Infinity;
  let isBroken = false;
  for (const { index, inputs } of log.ticks()) {
    const { problem, samples } = inputs.position;
    const fixes = usableFixes(log.header.control, inputs);
    isBroken ||= index !== nextIndex || problem !== null || fixes.length < samples.length;
    nextIndex = index + 1;
    for (const fix of fixes) {
      // A fix is reported again when its velocity comes late.
      if (fix.capturedAtS <= lastS) continue;
      yield { fix, beginsSegment: isBroken || fix.capturedAtS - lastS > POSITION_LIMITS.gps.lostS };
      lastS = fix.capturedAtS;
      isBroken = false;
    }
  }
}

/**
 * The Unix time at which the control clock read zero, or null for a log with no track. A Pi that starts with no
 * network has the wrong date, so a real GPS's is taken where the log has it.
 */
export function trackStartUnixS(log: Log): number | null {
  if (!log.header) return null;
  const computerS = Date.parse(log.header.startedAt) / 1000;
  const byGpsS: number[] = [];
  let firstS: number | null = null;
  for (const { fix } of trackOf(log)) {
    firstS ??= fix.capturedAtS;
    if (fix.capturedAtS > firstS + DATING_S) break;
    const { unixTimeS = NaN } = fix;
    if (unixTimeS > computerS - ROLLED_OVER_S && unixTimeS < LATEST_UNIX_S)
      byGpsS.push(unixTimeS - fix.capturedAtS);
  }
  if (firstS === null) return null;
  const isSimulated = log.header.scenery !== null;
  return isSimulated || byGpsS.length === 0 ? computerS : Math.max(...byGpsS);
}
