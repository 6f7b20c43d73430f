import type { ControlConfig } from '../config.js';
import type { Marker } from '../estimation/navigation.js';
import type { WantedMarker } from '../estimation/track.js';
import type { ModeName } from '../inputs.js';
import { tune } from '../pilot/behaviours/tune.js';
import { follow } from './follow.js';
import { hold } from './hold.js';
import { manual, resting, stabilized } from './manual.js';
import type { Behaviour, ModeInput, Setpoints } from './mode.js';
import { path } from './path.js';
import { returnHome } from './return.js';
import { seek } from './seek.js';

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
export type ActiveMode<Mode extends ModeName = ModeName> = {
  [One in Mode]: { readonly mode: One; readonly memory: Memories[One] };
}[Mode];

export function startMode<Mode extends ModeName>(input: ModeInput, mode: Mode): ActiveMode<Mode> {
  return { mode, memory: TABLE[mode].start(input) };
}

export function stepMode<Mode extends ModeName>(
  input: ModeInput,
  active: ActiveMode<Mode>,
): { readonly active: ActiveMode<Mode>; readonly setpoints: Setpoints } {
  const { state, setpoints } = TABLE[active.mode].step(input, active.memory);
  return { active: { mode: active.mode, memory: state }, setpoints };
}

/** The marker that a mode looks for. `previous` is the one that the last mode had. */
export function wantedMarkerOf(
  config: ControlConfig,
  mode: ModeName,
  previous: Marker | null,
): WantedMarker | null {
  const home = config.home?.kind === 'marker' ? { id: config.home.markerId, still: true } : null;
  if (mode === 'return') return home;
  if (mode === 'seek') return { id: config.seek.markerId, still: false };
  if (mode === 'hold' && previous?.status === 'locked') {
    return previous.id === home?.id ? home : { id: previous.id, still: false };
  }
  return { id: config.follow.markerId, still: false };
}
