// These are public, so they stand apart from the schema, whose types would bring zod's and eslint's with them.

export interface CheckResult {
  readonly name: string;
  /** In `unit`. Null if what it measures never happened, which fails the check. */
  readonly value: number | null;
  /** `S` is standoffs; empty for a count or a share. */
  readonly unit: string;
  readonly atLeast: number | null;
  readonly atMost: number | null;
  readonly passed: boolean;
}

export interface ScenarioVerdict {
  readonly passed: boolean;
  readonly checks: readonly CheckResult[];
  /** What kept the scenario from running its course; null if nothing did. */
  readonly problem: string | null;
  /** With a behaviour: how long it was held back from the marker, the fence or too high a speed. */
  readonly heldBackS?: number;
}
