/** A run over a scenario's course. */
export interface RaceState {
  /** From the first thrust to the finish line. Null before the start. */
  readonly timeS: number | null;
  /** The craft is waiting at the start, and the scenario's own pilot can be asked to drive. */
  readonly offersDemo: boolean;
  /** That pilot has driven some or all of the way. */
  readonly isDemo: boolean;
  /** Null before the finish. Fuel and health are of 100, and null on a rig that does not count them. */
  readonly result: {
    readonly fuel: number | null;
    readonly health: number | null;
    readonly collisions: number;
  } | null;
}

/** One sentence for the page and the terminal, or null before the finish. */
export function describeFinish({ timeS, isDemo, result }: RaceState): string | null {
  if (!result || timeS === null) return null;
  const { fuel, health, collisions } = result;
  const left = Object.entries({ fuel, health }).flatMap(([name, percent]) =>
    percent === null ? [] : [`${Math.ceil(percent)}% ${name}`],
  );
  const hits = `${collisions || 'no'} ${collisions === 1 ? 'collision' : 'collisions'}`;
  const rest = left.length > 0 ? `, and ${left.join(' and ')} left` : '';
  return `${isDemo ? 'The demonstration finished' : 'You finished'} in ${timeS.toFixed(1)} s, with ${hits}${rest}.`;
}
