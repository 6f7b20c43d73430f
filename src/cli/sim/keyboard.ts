import { emitKeypressEvents, type Key } from 'node:readline';
import type { Action, Controls } from '../../control/inputs.js';
import type { Operator } from '../../hardware/operator.js';
import { setSpeed, type Pacer } from '../../sim/real-time.js';

export const KEY_HELP = [
  'Drive: W A S D, or the arrows as the two thruster keys. Aim: I J K L. Arm: Enter. Stop: Space. Reset: R.',
  'Mode: 1 manual, 2 stabilized, 3 follow, 4 seek, 5 return, 6 path, 7 hold. Pause: P. Speed: + -. Quit: Q.',
].join('\n');

const CONTROLS: Partial<Record<string, Partial<Controls>>> = {
  w: { thrust: 0.6 },
  s: { thrust: -0.6 },
  a: { turn: 0.5 },
  d: { turn: -0.5 },
  left: { leftKey: 1 },
  right: { rightKey: 1 },
  up: { leftKey: 1, rightKey: 1 },
  j: { aimPan: 1 },
  l: { aimPan: -1 },
  i: { aimTilt: 1 },
  k: { aimTilt: -1 },
};

const MODES = ['manual', 'stabilized', 'follow', 'seek', 'return', 'path', 'hold'] as const;
const ACTIONS: Partial<Record<string, Action>> = {
  return: { kind: 'arm' },
  enter: { kind: 'arm' },
  space: { kind: 'stop' },
  r: { kind: 'reset' },
  ...Object.fromEntries(MODES.map((mode, index) => [index + 1, { kind: 'mode', mode }])),
};

// A terminal never says that a key has been let go. A held key repeats, after a longer first wait.
const FIRST_REPEAT_MS = 550;
const NEXT_REPEAT_MS = 150;

interface Target {
  readonly keyboard: Operator;
  readonly pacer: Pacer;
}

/** Drives from the terminal's keys. Returns a function that gives the terminal back. */
export function startKeyboard(target: () => Target | undefined, quit: () => void): () => void {
  const { stdin } = process;
  const held = new Map<string, NodeJS.Timeout>();

  function report(): void {
    const controls: Partial<Controls> = {};
    for (const name of held.keys()) Object.assign(controls, CONTROLS[name]);
    target()?.keyboard.move(controls);
  }

  function letGo(name: string): void {
    clearTimeout(held.get(name));
    held.delete(name);
  }

  function hold(name: string): void {
    const waitMs = held.has(name) ? NEXT_REPEAT_MS : FIRST_REPEAT_MS;
    letGo(name);
    held.set(
      name,
      setTimeout(() => {
        letGo(name);
        report();
      }, waitMs),
    );
    report();
  }

  function onKey(text: string | undefined, { name = text ?? '', ctrl }: Key): void {
    const action = ACTIONS[name];
    const pacer = target()?.pacer;
    if (name === 'q' || (ctrl && (name === 'c' || name === 'd'))) quit();
    else if (pacer && name === 'p') pacer.paused = !pacer.paused;
    else if (pacer && ['+', '=', '-'].includes(name)) setSpeed(pacer, pacer.speed * (name === '-' ? 0.5 : 2));
    else if (CONTROLS[name]) hold(name);
    else if (action) {
      for (const key of held.keys()) letGo(key);
      report();
      target()?.keyboard.act(action);
    }
  }

  emitKeypressEvents(stdin);
  stdin.setRawMode(true).on('keypress', onKey).resume();
  return () => {
    for (const key of held.keys()) letGo(key);
    stdin.setRawMode(false).off('keypress', onKey).pause();
  };
}
