import type { Action, Controls } from '../../../control/inputs.js';
import { clamp } from '../../../control/math/scalar.js';
import type { RoutePart } from '../../messages.js';
import { onInterruption } from '../dom.js';
import type { PageSession } from '../session.js';

const HEARTBEAT_MS = 50;
/** Longer than a slip of the thumb. */
export const ARM_HOLD_MS = 800;

/** Gathers the keyboard, the sticks and the gamepad into one operator. */
export class PageOperator {
  /** Told when the hold to arm begins and ends. */
  onArming: (holding: boolean) => void = () => undefined;
  private readonly sources = new Map<string, Partial<Controls>>();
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
    session.onLost(() => this.leave('closed'));
  }

  get canDrive(): boolean {
    return this.session.scene?.replay === null && !document.hidden;
  }

  /** `release` must put the source's own state at rest. */
  onRelease(release: () => void): void {
    this.releases.push(release);
  }

  set(source: string, controls: Partial<Controls>): void {
    this.sources.set(source, controls);
    if (this.engaged || !Object.values(controls).some((value) => value !== 0)) return;
    this.engaged = this.canDrive;
    this.sendHeartbeat();
  }

  act(action: Action): void {
    if (!this.canDrive) return;
    this.engaged = true;
    this.sendHeartbeat();
    this.session.send({ kind: 'act', action, seenMs: this.session.seenMs });
  }

  sendRoutePart(part: Omit<RoutePart, 'kind' | 'seenMs'>): void {
    if (!this.canDrive) return;
    this.engaged = true;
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
    this.session.send({ kind: 'move', controls, seenMs: this.session.seenMs });
  }

  private cancelArming(): void {
    clearTimeout(this.armTimer);
    this.onArming(false);
  }

  private releaseAll(): void {
    this.cancelArming();
    for (const release of this.releases) release();
  }

  private leave(why: 'hidden' | 'closed'): void {
    if (this.engaged) this.session.send({ kind: 'leave', why });
    this.engaged = false;
    this.releaseAll();
  }
}
