import type { Random } from '../random.js';

type Span = readonly [number, number];

/** Something that happens now and then, and lasts a while. */
export class Spells<Value> {
  private value: Value | null = null;
  private untilS = -Infinity;

  /** The first spell starts when it is first asked for. `draw` says what each is like. */
  constructor(
    private readonly random: Random,
    private readonly timing: { readonly lastsS: Span; readonly gapS: Span },
    private readonly draw: (random: Random) => Value,
  ) {}

  /** Null between spells. */
  at(nowS: number): Value | null {
    if (nowS >= this.untilS) {
      const { random, timing } = this;
      this.value = this.value === null ? this.draw(random) : null;
      this.untilS = nowS + random.between(...(this.value === null ? timing.gapS : timing.lastsS));
    }
    return this.value;
  }
}

// A guess at reflections from a bank or a building, and at a tracker that takes something else for its target.
export const JUMP_TIMING = { lastsS: [0.5, 3], gapS: [2, 8] } as const;
