const MIN_STALL_S = 0.15;
const STALL_GAPS = 4;
// Lines of a backlog follow each other as fast as the wire allows, which is quicker than they were made.
const HURRIED_SHARE = 0.7;
const LONGEST_BACKLOG_S = 2;

/**
 * For lines that carry no clock. Given each line's arrival time, it says whether the line is part of
 * a backlog: the first after a stall, and those that hurry after it.
 */
export function watchForBacklog(): (atS: number) => boolean {
  let lastAtS: number | null = null;
  let usualGapS: number | null = null;
  let stalledAtS = -Infinity;
  return (atS) => {
    const gapS = atS - (lastAtS ?? atS);
    const followsStall = lastAtS === stalledAtS;
    lastAtS = atS;
    if (usualGapS === null) {
      if (gapS > 0) usualGapS = gapS;
      return false;
    }
    if (gapS > Math.max(MIN_STALL_S, STALL_GAPS * usualGapS)) {
      // Two stalls in a row are a sender that has slowed down.
      stalledAtS = followsStall ? -Infinity : atS;
      if (followsStall) usualGapS = gapS;
      return !followsStall;
    }
    if (gapS < HURRIED_SHARE * usualGapS && atS - stalledAtS < LONGEST_BACKLOG_S) return true;
    stalledAtS = -Infinity;
    usualGapS += (gapS - usualGapS) / 8;
    return false;
  };
}
