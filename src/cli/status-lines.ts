import type { CraftRuntime, Telemetry } from '../runtime/types.js';

const JSON_PERIOD_S = 0.1;

const stateOf = ({ link, ready, armed, mode, reason, marker }: Telemetry): string =>
  [link, ready, armed, mode, reason, marker === null].join();

/** Ten lines a second, and one at every change. */
export function printJsonStatus(craft: CraftRuntime, print: (line: string) => void): void {
  let last = { state: '', slot: -1 };
  craft.telemetry$.subscribe((telemetry) => {
    const now = { state: stateOf(telemetry), slot: Math.floor(telemetry.timeS / JSON_PERIOD_S) };
    if (now.state !== last.state || now.slot !== last.slot) print(JSON.stringify(telemetry));
    last = now;
  });
}

/** A line for each change of mode or reason, for each new warning, and for news of home, the radio or the loop. */
export function printChanges(craft: CraftRuntime, print: (line: string) => void): void {
  let said = new Set<string>();
  let refusal: string | null = null;
  craft.telemetry$.subscribe(({ mode, reason, warnings }) => {
    // A refusal is also the reason for a while, and has had its line.
    if (reason === refusal) said.add(`${mode}: ${reason}`);
    const lines = [`${mode}: ${reason}`, ...warnings.map((warning) => `warning: ${warning}`)];
    for (const line of lines) if (!said.has(line)) print(line);
    said = new Set(lines);
  });
  craft.events$.subscribe(({ kind, text }) => {
    if (kind === 'home' || kind === 'radio') print(`${kind}: ${text}`);
    if (kind === 'loop-rate') print(`warning: ${text}`);
    if (kind !== 'refused') return;
    refusal = text;
    print(`refused: ${text}`);
  });
}
