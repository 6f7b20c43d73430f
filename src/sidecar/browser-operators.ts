import type { Waypoint } from '../control/inputs.js';
import { handOver } from '../control/paths/handed-over.js';
import type { Operator } from '../hardware/operator.js';
import type { CraftRuntime } from '../runtime/types.js';
import { operatorName, type Departure, type DriveRequest, type RoutePart } from '../cockpit/messages.js';
import { unpackWaypoint } from '../cockpit/packed-route.js';

/** Eight heartbeats. With a tick and a 50 Hz pulse after it, the thrusters have stopped within 500 ms. */
const SILENCE_MS = 400;

const REASONS: Record<Departure, string> = {
  hidden: 'The driving page was hidden.',
  closed: 'The driving page was closed.',
  reset: "The driving page's connection was reset: check the Wi-Fi.",
  silent: 'The driving page went silent: check the Wi-Fi.',
  slow: "The driving page's connection stalled or became too slow: check the Wi-Fi.",
  hung: 'The driving page let go of the controls when twinhelm stopped answering it.',
  shutdown: 'The cockpit stopped.',
};

interface BrowserOperator {
  readonly operator: Operator;
  /** Set while the page counts as present. */
  silence: NodeJS.Timeout | null;
  /** Of a route that is still arriving. */
  waypoints: Waypoint[];
}

/** A route with a part missing is never passed on. The page sees that it was not taken, and says so. */
function takeRoutePart(page: BrowserOperator, { from, count, rows, end }: RoutePart): void {
  if (from === 0) page.waypoints = [];
  const follows = from === page.waypoints.length && from + rows.length <= count;
  if (!follows) page.waypoints = [];
  else if (page.waypoints.push(...rows.map(unpackWaypoint)) === count) {
    const waypoints = handOver(page.waypoints);
    page.waypoints = [];
    page.operator.act({ kind: 'mission', waypoints, end });
  }
}

/**
 * The pages, as operators of one craft. Silence is timed here, so that it holds when the child hangs, and on
 * the wall clock, since a page keeps its own pace however fast a simulation runs.
 */
export class BrowserOperators {
  private readonly operators = new Map<number, BrowserOperator>();

  constructor(private readonly craft: CraftRuntime) {}

  handle(pageId: number, request: DriveRequest): void {
    if (request.kind === 'leave') {
      this.leave(this.operators.get(pageId), REASONS[request.why]);
      return;
    }
    const page = this.operators.get(pageId) ?? {
      operator: this.craft.addOperator(operatorName(pageId), { person: true, transient: true }),
      silence: null,
      waypoints: [],
    };
    this.operators.set(pageId, page);
    if (request.kind === 'stop') {
      // A page that only watches sends no heartbeat, so none is waited for.
      page.operator.act({ kind: 'stop', reason: 'Stop was pressed in the cockpit.' });
      return;
    }
    if (request.kind === 'move') page.operator.move(request.controls);
    else if (request.kind === 'act') page.operator.act(request.action);
    else takeRoutePart(page, request);

    if (page.silence) clearTimeout(page.silence);
    const silence = setTimeout(() => {
      // If it was this process that paused, the page's messages are waiting to be read. Read them first.
      setImmediate(() => {
        if (page.silence === silence) this.leave(page, REASONS.silent);
      });
    }, SILENCE_MS);
    page.silence = silence;
  }

  leaveAll(reason: string): void {
    for (const page of this.operators.values()) this.leave(page, reason);
  }

  private leave(page: BrowserOperator | undefined, reason: string): void {
    if (!page?.silence) return;
    clearTimeout(page.silence);
    page.silence = null;
    page.waypoints = [];
    page.operator.leave(reason);
  }
}
