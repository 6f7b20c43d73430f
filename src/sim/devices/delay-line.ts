// As in a queue that is filling, the delay grows by half a second each second, so nothing jumps back in time.
const GROWTH = 0.5;

/** Hands back values some time after they were put in. */
export class DelayLine<Value> {
  private queue: { readonly atS: number; readonly value: Value }[] = [];
  private sinceS = 0;

  /** With no delay, the value passes straight through and the line is emptied. */
  pass(value: Value, nowS: number, delayS: number | undefined): Value {
    if (!delayS) {
      if (this.queue.length > 0) this.queue = [];
      return value;
    }
    const { queue } = this;
    if (queue.length === 0) this.sinceS = nowS;
    queue.push({ atS: nowS, value });
    const dueS = nowS - Math.min(delayS, GROWTH * (nowS - this.sinceS)) + 1e-9;
    while ((queue[1]?.atS ?? Infinity) <= dueS) queue.shift();
    return queue[0]?.value ?? value;
  }
}
