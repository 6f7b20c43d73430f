import { clamp } from '../control/math/scalar.js';

/** A simulation that is keeping pace with the wall clock. */
export interface Pacer {
  paused: boolean;
  /** Simulated seconds to a real one. */
  speed: number;
  stop(): void;
}

const WAKE_MS = 10;
// Longer than this at a stretch would starve the keyboard and the cockpit.
const MAX_WORK_MS = 30;
const SLICE_S = 0.01;
// Time lost beyond this, to a busy or sleeping computer, is not made up.
const MAX_LATE_S = 0.1;

/** Sets a speed that somebody has asked for, within what can be watched. */
export function setSpeed(pacer: Pacer, speed: number): void {
  pacer.speed = clamp(speed, 1 / 16, 32);
}

export function keepPace(advance: (durationS: number) => void): Pacer {
  let wokeAtMs = performance.now();
  const timer = setInterval(() => {
    const nowMs = performance.now();
    const dueS = pacer.paused ? 0 : clamp((nowMs - wokeAtMs) / 1000, 0, MAX_LATE_S) * pacer.speed;
    wokeAtMs = nowMs;
    for (let leftS = dueS; leftS > 0 && running; leftS -= SLICE_S) {
      advance(Math.min(leftS, SLICE_S));
      if (performance.now() - nowMs > MAX_WORK_MS) break;
    }
  }, WAKE_MS);
  let running = true;
  const pacer: Pacer = {
    paused: false,
    speed: 1,
    stop() {
      running = false;
      clearInterval(timer);
    },
  };
  return pacer;
}
