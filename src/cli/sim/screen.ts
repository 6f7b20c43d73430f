import { toDeg } from '../../control/math/scalar.js';
import type { Pacer } from '../../sim/real-time.js';
import type { RunningSimulation } from '../../sim/running.js';
import { printable } from '../../printable.js';
import { linePrinter } from '../lines.js';

const TERMINAL_EVERY_MS = 100;
const PLAIN_EVERY_MS = 1000;
const CLEAR_LINE = '\r\x1b[K';

const signed = (value: number, digits: number): string => (value < 0 ? '' : '+') + value.toFixed(digits);

/** The mode is the controller's. Every number is the world's own. */
export function statusLine(sim: RunningSimulation, { paused, speed }: Pacer): string {
  const { mode, lock, fuel, health } = sim.craft.telemetry();
  const { timeS, markers, speedMps, left, right } = sim.truth();
  const [marker] = markers;
  return [
    `${timeS.toFixed(1).padStart(5)} s`,
    paused ? 'paused' : speed !== 1 && `x${speed}`,
    mode,
    marker && `range ${marker.rangeM.toFixed(2)} m at ${signed(toDeg(marker.bearingRad), 0)} deg`,
    lock !== 'off' && (lock === 'green' ? 'locked' : 'looking'),
    `${speedMps.toFixed(2)} m/s`,
    `L ${signed(left.forceN, 1)} R ${signed(right.forceN, 1)} N`,
    fuel !== null && `fuel ${fuel.toFixed(0)}`,
    health !== null && `health ${health.toFixed(0)}`,
  ]
    .filter(Boolean)
    .join('  ');
}

export interface Screen {
  readonly say: (text: string) => void;
  close(): void;
}

/** Messages, and a status: kept below them on a terminal, and otherwise printed each second. */
export function openScreen(status: () => string | undefined): Screen {
  const { stderr } = process;
  const print = linePrinter(stderr, stderr.isTTY ? CLEAR_LINE : '');
  const show = () => {
    const line = status();
    if (line === undefined) return;
    // A line that wrapped could not be drawn over.
    if (stderr.isTTY) stderr.write(CLEAR_LINE + printable(line).slice(0, (stderr.columns || 80) - 1));
    else print(line);
  };
  const timer = setInterval(show, stderr.isTTY ? TERMINAL_EVERY_MS : PLAIN_EVERY_MS).unref();
  return {
    say: print,
    close() {
      clearInterval(timer);
      if (stderr.isTTY) stderr.write(CLEAR_LINE);
    },
  };
}
