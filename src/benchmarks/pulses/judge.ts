/** Pulses have steps of 1 µs, so anything further out is another width. */
const TOLERANCE_US = 1;
/** A command's 0.6 ms on the wire, and the longest that the board's main loop may take to come to it. */
const COMMAND_DELAY_US = 3000;
const KEPT_EXAMPLES = 5;

export interface PinTally {
  readonly pulses: number;
  readonly wrong: number;
  readonly examples: readonly string[];
  readonly worstErrorUs: number;
  readonly shortestPeriodUs: number;
  readonly longestPeriodUs: number;
}

/** Holds each pulse on one pin to the commands that could have set it, and to its period. */
export class PinJudge {
  private readonly commands: { sentUs: number; widthUs: number }[];
  private roseUs: number | null = null;
  private readonly counts = {
    pulses: 0,
    wrong: 0,
    examples: [] as string[],
    worstErrorUs: 0,
    shortestPeriodUs: Infinity,
    longestPeriodUs: 0,
  };

  constructor(
    readonly pin: number,
    firstWidthUs: number,
    private readonly periodUs: { readonly min: number; readonly max: number },
  ) {
    this.commands = [{ sentUs: 0, widthUs: firstWidthUs }];
  }

  get tally(): PinTally {
    return { ...this.counts, examples: [...this.counts.examples] };
  }

  commanded(widthUs: number, sentUs: number): void {
    this.commands.push({ sentUs, widthUs });
  }

  pulse(widthUs: number, fellUs: number): void {
    const { commands, counts } = this;
    const roseUs = fellUs - widthUs;
    while ((commands[1]?.sentUs ?? Infinity) < roseUs - COMMAND_DELAY_US) commands.shift();
    let errorUs = Infinity;
    for (const command of commands) {
      if (command.sentUs > fellUs) break;
      errorUs = Math.min(errorUs, Math.abs(widthUs - command.widthUs));
    }
    const periodUs = this.roseUs === null ? null : roseUs - this.roseUs;
    this.roseUs = roseUs;

    counts.pulses++;
    counts.worstErrorUs = Math.max(counts.worstErrorUs, errorUs);
    counts.shortestPeriodUs = Math.min(counts.shortestPeriodUs, periodUs ?? Infinity);
    counts.longestPeriodUs = Math.max(counts.longestPeriodUs, periodUs ?? 0);
    const onTime = periodUs === null || (periodUs >= this.periodUs.min && periodUs <= this.periodUs.max);
    if (errorUs < TOLERANCE_US && onTime) return;
    if (++counts.wrong > KEPT_EXAMPLES) return;
    counts.examples.push(
      `D${this.pin} rose at ${(roseUs / 1e3).toFixed(3)} ms, ${periodUs?.toFixed(0) ?? '-'} us after the last, ` +
        `and was high for ${widthUs.toFixed(1)} us`,
    );
  }
}
