// These tests keep real time. A machine so busy that the page misses its heartbeat for 0.4 s disarms the craft,
// as it should. So getting under way may be repeated, but a stop is made and judged only once.
import { expect } from 'vitest';
import { browse } from './browser.js';
import { startProxy } from './proxy.js';
import { openPage, serve, soon } from './support.js';

const MAX_SET_UP_ATTEMPTS = 6;
/** A heartbeat and a frame take 50 ms each, so a healthy page is about 100 ms behind. */
const STARVED_MS = 300;
/** How far from a stop a starved page can have had a part in it. */
const AROUND_STOP_MS = 1500;

const wentSilent = (frame) =>
  /page went silent|connection stalled|stopped answering it/.test(frame?.telemetry.reason ?? '');
const idle = ({ leftN, rightN }) => expect(Math.abs(leftN) + Math.abs(rightN)).toBeLessThan(0.05);

/** Runs in the page. Notes, at each message that it sends, how old the last heartbeat's frame has become. */
function recordDelays() {
  const { send } = WebSocket.prototype;
  let seenMs;
  let clockOffsetMs = Infinity;
  window.delays = [];
  WebSocket.prototype.send = function (text) {
    if (this.url.includes('/video') || text.includes('"ping"')) return send.call(this, text);
    const atMs = Date.now();
    if (seenMs !== undefined) window.delays.push({ atMs, delayMs: atMs - seenMs - clockOffsetMs });
    ({ seenMs } = JSON.parse(text));
    if (seenMs !== undefined) clockOffsetMs = Math.min(clockOffsetMs, atMs - seenMs);
    send.call(this, text);
  };
}

/** The simulator, a browser on it, and a second viewer through which the test sees the simulated world. */
export async function play(screen, args = [], { proxied = false } = {}) {
  const { link, child } = await serve(['sim', ...args]);
  const watcher = await openPage(link);
  const proxy = proxied ? await startProxy(link) : null;
  const { page, pointer } = await browse(proxy?.link ?? link, screen);
  await page.evaluate(recordDelays);

  /** Whether the craft has lost the page's heartbeat. Each attempt at a set-up clears it. */
  let pageLost = false;
  let wasSilent = false;
  let settingUp = false;
  watcher.socket.on('message', () => {
    if (wentSilent(watcher.frame) && !wasSilent) pageLost = true;
    wasSilent = wentSilent(watcher.frame);
  });

  async function waitFor(check) {
    const abandoned = () => settingUp && pageLost;
    await soon(() => abandoned() || check());
    if (abandoned()) throw new Error('The page was starved.');
  }
  const shows = (selector, text) =>
    waitFor(async () => expect(await page.textContent(selector)).toMatch(text));
  const world = (check) => waitFor(() => check(watcher.frame.truth));

  /** Repeats `steps`, which must arm the craft if it is disarmed, when a starved page has spoiled them. */
  async function setUp(steps) {
    for (let attempt = 1; ; attempt++) {
      pageLost = false;
      settingUp = true;
      try {
        return await steps();
      } catch (error) {
        if (attempt === MAX_SET_UP_ATTEMPTS || (!pageLost && !wasSilent)) throw error;
      } finally {
        settingUp = false;
      }
    }
  }

  /** Causes a stop, once. The thrust must end, and with this reason if the stop disarms. */
  async function expectStop(cause, reason = '') {
    const fromMs = Date.now();
    await cause();
    const toMs = Date.now();
    await world(idle);
    await soon(() => pageLost || expect(watcher.frame.telemetry.reason).toContain(reason));
    if (!pageLost || (reason && watcher.frame.telemetry.reason.includes(reason))) return;

    // The heartbeat's failsafe also catches a broken stop, so it may be the cause only if the page really was late.
    const delays = await page.evaluate(() => window.delays);
    const starved = delays.some(
      ({ atMs, delayMs }) =>
        delayMs > STARVED_MS && atMs > fromMs - AROUND_STOP_MS && atMs - delayMs < toMs + AROUND_STOP_MS,
    );
    expect(starved, 'The stop failed, and only the lost heartbeat ended the thrust.').toBe(true);
  }

  /** `hold` presses whatever arms, and `release` lets it go. */
  async function armIfDisarmed(hold, release) {
    if (watcher.frame.telemetry.armed) return;
    await shows('#mode', 'disarmed');
    try {
      await hold();
      await shows('#mode', 'manual');
      await waitFor(() => expect(watcher.frame.telemetry.armed).toBe(true));
    } finally {
      await release();
    }
  }

  return { child, proxy, page, pointer, watcher, shows, world, setUp, expectStop, armIfDisarmed };
}
