// When a GPS receiver took each fix, on our clock.

// Far more than two crystals drift apart.
const DRIFT = 0.001;
const LATE_S = 0.5;
// A backlog catches up. Sentences that stay as late for this long come from a clock that has been set back.
const CATCH_UP_S = 2;
const CATCHING_UP_S = 0.15;
const HALF_DAY_S = 43_200;
const BITS_PER_BYTE = 10;
// A USB adapter may hold bytes back for 16 ms, and our own process for as long again.
const IDLE_S = 0.04;
const LONGEST_BURST_S = 1;

/** Turns the receiver's time of day into ours, taking the promptest sentence as on time. A late one then shows. */
export function receiverClock(): (timeOfDayS: number, arrivedAtS: number) => number {
  let offsetS = Infinity;
  let lastAtS = 0;
  let late: { sinceS: number; byS: number } | null = null;
  return (timeOfDayS, arrivedAtS) => {
    const seenS = arrivedAtS - timeOfDayS;
    offsetS = Math.min(seenS, offsetS + DRIFT * (arrivedAtS - lastAtS));
    lastAtS = arrivedAtS;
    const byS = seenS - offsetS;
    if (byS < LATE_S) late = null;
    else if (!late || Math.abs(byS - late.byS) > CATCHING_UP_S) late = { sinceS: arrivedAtS, byS };
    const pastMidnight = byS > HALF_DAY_S;
    if (pastMidnight || (late && arrivedAtS - late.sinceS >= CATCH_UP_S)) offsetS = seenS;
    return timeOfDayS + offsetS;
  };
}

/**
 * A receiver sends one burst of sentences for each fix, in an order of its own. At 9600 baud the list of
 * satellites can take most of a second, so a fix is as old as its burst, and not as its own sentence.
 */
export class BurstTimer {
  private startS = -Infinity;
  private lastEndS = -Infinity;

  constructor(private readonly port: { readonly baud: number }) {}

  heard(byteCount: number, beganAtS: number, endedAtS: number): void {
    // A line that is handed over in one piece was on the wire before it seemed to begin.
    const sentAtS = Math.min(beganAtS, endedAtS - (byteCount * BITS_PER_BYTE) / this.port.baud);
    if (sentAtS - this.lastEndS > IDLE_S) this.startS = beganAtS;
    this.lastEndS = endedAtS;
  }

  /** When the burst began. On a wire that is never idle only the first fix can tell, and the rest get `atS`. */
  takeStartS(atS: number): number {
    const { startS } = this;
    this.startS = -Infinity;
    return atS - startS < LONGEST_BURST_S ? startS : atS;
  }
}
