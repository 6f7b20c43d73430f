/** One line of the benchmark's table. */
export interface BenchRow {
  readonly what: string;
  readonly baseline: string;
  readonly ours: string;
  /** Null for a line that only informs. */
  readonly target: { readonly text: string; readonly met: boolean } | null;
}

/** The value that this share of the values does not exceed. */
export function percentile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.max(Math.ceil(share * sorted.length) - 1, 0)] ?? NaN;
}

export function timeMs(work: () => unknown): number {
  const startMs = performance.now();
  work();
  return performance.now() - startMs;
}

export const BENCH_HEADER = '| What | Baseline | twinhelm | Target | Met |\n| --- | --- | --- | --- | --- |';

export const formatRow = ({ what, baseline, ours, target }: BenchRow): string =>
  `| ${[what, baseline, ours, target?.text ?? '', target ? (target.met ? 'yes' : 'NO') : ''].join(' | ')} |`;
