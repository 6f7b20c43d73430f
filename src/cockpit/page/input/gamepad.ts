import type { DrivingMode } from '../../../control/inputs.js';
import { pastDeadZone } from './dead-zone.js';
import type { PageOperator } from './page-operator.js';

// Numbers are those of the Gamepad API's standard layout. Each does what it does on a pad at the craft.
const BUTTON = {
  b: 1,
  leftBumper: 4,
  rightBumper: 5,
  leftTrigger: 6,
  rightTrigger: 7,
  start: 9,
  dpadLeft: 14,
};
const MODE_BUTTONS = new Map<number, DrivingMode>([
  [0, 'follow'],
  [2, 'manual'],
  [3, 'stabilized'],
  [8, 'return'],
  [12, 'seek'],
  [13, 'hold'],
  [15, 'path'],
]);
const POLL_MS = 20;
const RESET_HOLD_MS = 3000;
const SET_HOME_HOLD_MS = 2000;

export function useGamepad(operator: PageOperator): void {
  // Some browsers offer gamepads only to a secure page, which one from a Pi over plain HTTP is not.
  if (!('getGamepads' in navigator)) return;
  let before: readonly boolean[] = [];
  let resetTimer: number | undefined;
  let homeTimer: number | undefined;
  /** Whether the pad has been used. If such a pad goes, its stop button has gone with it. */
  let inUse = false;
  /** A stick that was held while the pad did not count must come to rest before it gives thrust. */
  let wasAway = false;

  function poll(): void {
    // With any other layout a trigger might read as full thrust.
    const pad = navigator.getGamepads().find((candidate) => candidate?.mapping === 'standard');
    const now = pad?.buttons.map((button) => button.pressed) ?? [];
    const was = before;
    before = now;
    const pressed = (button: number) => now[button] === true && !was[button];
    if (pressed(BUTTON.b) && operator.canStop) operator.stop();
    // Some browsers stop updating a pad while the window has no focus, and a stick would seem to be held.
    if (!pad || !operator.canDrive || !document.hasFocus()) {
      if (!pad && inUse && operator.canDrive) operator.stop();
      inUse &&= Boolean(pad);
      wasAway = Boolean(pad);
      operator.set('gamepad', {});
      operator.holdArm('gamepad', false);
      clearTimeout(resetTimer);
      clearTimeout(homeTimer);
      return;
    }
    const axis = (number: number) => pastDeadZone(-(pad.axes[number] ?? 0));
    const key = (...buttons: number[]) =>
      pastDeadZone(Math.max(...buttons.map((at) => pad.buttons[at]?.value ?? 0)));
    const thrust = {
      turn: axis(0),
      thrust: axis(1),
      leftKey: key(BUTTON.leftBumper, BUTTON.leftTrigger),
      rightKey: key(BUTTON.rightBumper, BUTTON.rightTrigger),
    };
    const thrusts = Object.values(thrust).some((value) => value !== 0);
    inUse ||= now.includes(true) || thrusts;
    wasAway &&= thrusts;
    operator.set('gamepad', { ...(!wasAway && thrust), aimPan: axis(2), aimTilt: axis(3) });
    if (pressed(BUTTON.start) || !now[BUTTON.start]) operator.holdArm('gamepad', pressed(BUTTON.start));
    for (const [button, mode] of MODE_BUTTONS) if (pressed(button)) operator.act({ kind: 'mode', mode });
    if (pressed(BUTTON.b)) resetTimer = setTimeout(() => operator.act({ kind: 'reset' }), RESET_HOLD_MS);
    if (!now[BUTTON.b]) clearTimeout(resetTimer);
    if (pressed(BUTTON.dpadLeft))
      homeTimer = setTimeout(() => operator.act({ kind: 'set-home' }), SET_HOME_HOLD_MS);
    if (!now[BUTTON.dpadLeft]) clearTimeout(homeTimer);
  }

  setInterval(poll, POLL_MS);
}
