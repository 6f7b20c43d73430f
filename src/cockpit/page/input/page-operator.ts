import type { Action, Controls } from '../../../control/inputs.js';
import { clamp } from '../../../control/math/scalar.js';
import type { Departure, RoutePart } from '../../messages.js';
import { onInterruption } from '../dom.js';
import type { PageSession } from '../session.js';

const HEARTBEAT_MS = 50;
/** Longer than a slip of the thumb. */
export const ARM_HOLD_MS = 800;

const isHeld = (controls: Partial<Controls>): boolean => Object.values(controls).some((value) => value !== 0);

/** Gathers the keyboard, the sticks and the gamepad into one operator. */
export class PageOperator {
  /** Told when the hold to arm begins and ends. */
  onArming: (holding: boolean) => void = () => undefined;
  private readonly sources = new Map<string, Partial<Controls>>();
  /** Sources that were held while the page could not drive. They count again once they have been at rest. */
  private readonly stale = new Set<string>();
  private readonly releases: (() => void)[] = [];
  private readonly holders = new Set<string>();
  private armTimer: number | undefined;
  /** A page only watches until its user touches a control. From then on the craft must keep hearing from it. */
  private engaged = false;

  constructor(private readonly session: PageSession) {
    setInterval(() => this.sendHeartbeat(), HEARTBEAT_MS);
    document.addEventListener('visibilitychange', () => {
      if (document.hidden) this.leave('hidden');
    });
    addEventListener('pagehide', () => this.leave('closed'));
    onInterruption(() => this.releaseAll());
    session.onLost(() => this.leave(session.connection.contact === 'hung' ? 'hung' : 'slow'));
  }

  get canDrive(): boolean {
    return this.session.scene?.replay === null && !document.hidden;
  }

  /** True from the page's first moment, before it knows what it is showing. */
  get canStop(): boolean {
    return !this.session.scene?.replay;
  }

  private get inContact(): boolean {
    return this.session.connection.contact === 'good';
  }

  /** `release` must put the source's own state at rest. */
  onRelease(release: () => void): void {
    this.releases.push(release);
  }

  set(source: string, controls: Partial<Controls>): void {
    if (!isHeld(controls)) this.stale.delete(source);
    else if (!this.inContact) this.stale.add(source);
    const counts = !this.stale.has(source);
    this.sources.set(source, counts ? controls : {});
    if (this.engaged || !counts || !isHeld(controls)) return;
    this.engaged = this.canDrive;
    this.sendHeartbeat();
  }

  act(action: Action): void {
    if (!this.canDrive) return;
    this.engaged = this.inContact;
    this.sendHeartbeat();
    this.session.send({ kind: 'act', action, seenMs: this.session.seenMs });
  }

  sendRoutePart(part: Omit<RoutePart, 'kind' | 'seenMs'>): void {
    if (!this.canDrive) return;
    this.engaged = this.inContact;
    this.session.send({ kind: 'route-part', ...part, seenMs: this.session.seenMs });
  }

  stop(): void {
    this.session.send({ kind: 'stop' });
    this.cancelArming();
  }

  /** Call at the press and at the release of anything that arms. One press arms once at most. */
  holdArm(source: string, held: boolean): void {
    if (held === this.holders.has(source)) return;
    this.cancelArming();
    if (!held) return void this.holders.delete(source);
    this.holders.add(source);
    // A hold that outlasted the trouble would arm as the page reconnects.
    if (!this.inContact) {
      this.session.presses.refuse();
      return;
    }
    if (this.session.frame?.telemetry.armed) return;
    this.onArming(true);
    this.armTimer = setTimeout(() => {
      this.cancelArming();
      this.act({ kind: 'arm' });
    }, ARM_HOLD_MS);
  }

  /** Sends the controls now, as well as at the next heartbeat. */
  sendHeartbeat(): void {
    if (!this.engaged) return;
    const total = (name: keyof Controls): number =>
      clamp(
        [...this.sources.values()].reduce((sum, controls) => sum + (controls[name] ?? 0), 0),
        -1,
        1,
      );
    const controls = {
      thrust: total('thrust'),
      turn: total('turn'),
      leftKey: total('leftKey'),
      rightKey: total('rightKey'),
      aimPan: total('aimPan'),
      aimTilt: total('aimTilt'),
    };
    this.session.connection.send({ kind: 'move', controls, seenMs: this.session.seenMs });
  }

  private cancelArming(): void {
    clearTimeout(this.armTimer);
    this.onArming(false);
  }

  private releaseAll(): void {
    this.cancelArming();
    for (const release of this.releases) release();
  }

  private leave(why: Departure): void {
    if (this.engaged) this.session.connection.send({ kind: 'leave', why });
    this.engaged = false;
    for (const [source, controls] of this.sources) if (isHeld(controls)) this.stale.add(source);
    this.sources.clear();
    this.releaseAll();
  }
}
