import type { ControlConfig } from '../control/config.js';
import type { Command, ControlEvent } from '../control/outputs.js';
import { initialState, STATE_VERSION, step, type ControlState } from '../control/step.js';
import { packageVersion } from '../package.js';
import { agree, differingFields } from './agreement.js';
import { unpackCheckpoint, type KnownLists } from './checkpoint-lists.js';
import type { LoggedTick, LogHeader } from './format.js';
import type { LogEnding, Log } from './reader.js';
import type { LoggedTruth } from './truth.js';

/** All that is needed to take a replay up again at the start of a chunk. */
export interface Bookmark {
  readonly offset: number;
  readonly index: number;
  readonly state: ControlState;
  readonly inStep: boolean;
  /** Whether a command has mismatched since the last checkpoint was taken up. */
  readonly hasDiffered: boolean;
  readonly truth: LoggedTruth | null;
  readonly lists: KnownLists;
}

export interface ReplayedTick {
  readonly logged: LoggedTick;
  readonly state: ControlState;
  readonly command: Command;
  readonly events: readonly ControlEvent[];
  /** Whether the command is the recorded one, but for rounding. */
  readonly matches: boolean;
  /** False from a gap in the log until the next checkpoint: the controller has missed inputs, and may differ. */
  readonly inStep: boolean;
  /** How many ticks are missing just before this one. */
  readonly missing: number;
  readonly truth: LoggedTruth | null;
  /** On the first tick of each chunk. */
  readonly bookmark: Bookmark | null;
}

/** Whether the controller and its settings are the log's own, and only the processor or Node is another. */
const onlyRoundingDiffers = (header: LogHeader | null, config: ControlConfig): boolean =>
  header?.version === packageVersion() &&
  (header.processor !== process.arch || header.nodeVersion !== process.versions.node) &&
  agree(header.control, config);

/** Runs the logged inputs through the controller, a tick at a time. */
export function* replayTicks(
  log: Log,
  config: ControlConfig,
  from?: Bookmark,
): Generator<ReplayedTick, LogEnding> {
  let { index, state, inStep, hasDiffered, truth, lists }: Omit<Bookmark, 'offset'> = from ?? {
    index: 0,
    state: initialState(config),
    inStep: true,
    hasDiffered: false,
    truth: null,
    lists: new Map(),
  };
  // Another release may keep another kind of state. Its log still replays from the inputs, up to any gap.
  const checkpointsFit = log.header?.stateVersion === STATE_VERSION;
  const rejoins = onlyRoundingDiffers(log.header, config);
  const chunks = log.chunks(from?.offset);
  let restoredAt = -1;
  try {
    for (let next = chunks.next(); ; next = chunks.next()) {
      if (next.done) return next.value;
      const { offset } = next.value;
      let bookmark: Bookmark | null = { offset, index, state, inStep, hasDiffered, truth, lists };
      for (const entry of next.value.entries) {
        if (entry.topic === '/truth') truth = entry.truth;
        if (entry.topic === '/checkpoint' && checkpointsFit) {
          const checkpoint = unpackCheckpoint(entry.state, lists);
          lists = checkpoint.lists;
          const followsGap = !inStep || entry.index !== index;
          // Logged sensors do not answer the replayed commands, so nothing corrects rounding and it would grow. A
          // state that really differs is kept, unless rounding tipped a decision and that has been counted.
          if (
            checkpoint.state &&
            (followsGap || (rejoins && hasDiffered) || agree(state, checkpoint.state))
          ) {
            hasDiffered = false;
            state = checkpoint.state as ControlState;
            restoredAt = entry.index;
          }
        }
        if (entry.topic !== '/tick') continue;
        const missing = entry.index - index;
        inStep = restoredAt === entry.index || (inStep && missing === 0);
        const result = step(config, state, entry.inputs);
        state = result.state;
        index = entry.index + 1;
        const matches = differingFields(entry.command, result.command).length === 0;
        hasDiffered ||= !matches;
        yield {
          logged: entry,
          state,
          command: result.command,
          events: result.events,
          matches,
          inStep,
          missing,
          truth,
          bookmark,
        };
        bookmark = null;
      }
    }
  } finally {
    // Closes the file, for a caller that stops early.
    chunks.return({ complete: false, damagedChunks: 0 });
  }
}
