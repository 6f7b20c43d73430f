/** Debounces a switch. Where it is first seen is no change, so a switch does nothing until it is moved. */
export class DebouncedSwitch<Position> {
  private settled: Position | null = null;
  private moved: { readonly to: Position; readonly atS: number } | null = null;

  /** A new position counts once a later frame, at least `holdS` on, still shows it. */
  constructor(private readonly holdS: number) {}

  /** Gives the new position at the moment that it counts, and otherwise null. */
  update(position: Position | null, nowS: number): Position | null {
    this.settled ??= position;
    if (position === null || position === this.settled) this.moved = null;
    else if (this.moved?.to !== position) this.moved = { to: position, atS: nowS };
    else if (nowS - this.moved.atS >= this.holdS) return (this.settled = position);
    return null;
  }
}
