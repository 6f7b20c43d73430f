import type { ControlConfig } from '../config.js';
import type { ModeName } from '../inputs.js';
import type { Behaviour, Demand, Situation } from './mode.js';
import { manual, resting, stabilized } from './manual.js';
import { follow } from './follow.js';
import { hold } from './hold.js';
import { path } from './path.js';
import { returnHome } from './return.js';
import { seek } from './seek.js';
import { tune } from '../pilot/behaviours/tune.js';
import type { Marker } from '../estimation/navigation.js';
import type { Quarry } from '../estimation/track.js';

const BEHAVIOURS = {
  disarmed: resting,
  manual,
  stabilized,
  follow,
  seek,
  return: returnHome,
  hold,
  path,
  tune,
} satisfies Record<ModeName, unknown>;

type Memories = { [Mode in ModeName]: ReturnType<(typeof BEHAVIOURS)[Mode]['start']> };
const TABLE: { [Mode in ModeName]: Behaviour<Memories[Mode]> } = BEHAVIOURS;

/** The running behaviour, and what it remembers. */
export type Task<Mode extends ModeName = ModeName> = {
  [One in Mode]: { readonly mode: One; readonly memory: Memories[One] };
}[Mode];

export function startTask<Mode extends ModeName>(situation: Situation, mode: Mode): Task<Mode> {
  return { mode, memory: TABLE[mode].start(situation) };
}

export function stepTask<Mode extends ModeName>(
  situation: Situation,
  task: Task<Mode>,
): { readonly task: Task<Mode>; readonly demand: Demand } {
  const { state, demand } = TABLE[task.mode].step(situation, task.memory);
  return { task: { mode: task.mode, memory: state }, demand };
}

/** The marker that a mode looks for. `previous` is the one that the last mode had. */
export function quarryOf(config: ControlConfig, mode: ModeName, previous: Marker | null): Quarry | null {
  const home = config.home?.kind === 'marker' ? { id: config.home.markerId, still: true } : null;
  if (mode === 'return') return home;
  if (mode === 'seek') return { id: config.seek.markerId, still: false };
  if (mode === 'hold' && previous?.status === 'locked') {
    return previous.id === home?.id ? home : { id: previous.id, still: false };
  }
  return { id: config.follow.markerId, still: false };
}
