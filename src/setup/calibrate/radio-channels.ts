import { UserError } from '../../errors.js';
import type { RadioMove } from '../person.js';
import type { RadioListener } from '../radio-listener.js';
import { pollUntil, sleep } from '../waiting.js';
import { type CalibrationContext, TIMEOUT_S } from './step.js';

// A spring overshoots, and a switch may pass through the middle.
const AFTERMATH_S = 0.3;
// A control has moved once it has gone this far, and is back once it is this near.
const FAR_US = 200;
const NEAR_US = 60;
// A control that rests farther than this from 1500 rests at one end.
const END_US = 250;

export interface Movement {
  readonly channel: number;
  readonly restUs: number;
  readonly reachedUs: number;
}

export const restsAtEnd = ({ restUs }: Movement): boolean => Math.abs(restUs - 1500) > END_US;
export const goesEndToEnd = ({ restUs, reachedUs }: Movement): boolean =>
  Math.min(restUs, reachedUs) < 1500 - END_US && Math.max(restUs, reachedUs) > 1500 + END_US;
export const wentDown = ({ restUs, reachedUs }: Movement): boolean => reachedUs < restUs;

/** Asks for one control at a time to be moved, and sees which channel goes out and comes back. */
export class ChannelFinder {
  readonly taken = new Set<number>();
  private readonly restsUs: readonly number[];

  constructor(
    private readonly context: CalibrationContext,
    private readonly radio: RadioListener,
  ) {
    this.restsUs = radio.channelsUs;
  }

  /** With `opposite`, it is that movement's channel that must go the other way. */
  async find(move: RadioMove, text: string, withinS: number, opposite?: Movement): Promise<Movement | null> {
    const { host, person, signal } = this.context;
    const look = (): Movement | undefined => {
      if (signal?.aborted) throw new UserError('Stopped at your request.', 1);
      if (this.radio.absence) throw new UserError(this.radio.absence.reason, 1);
      const [farthest] = this.movements().filter((movement) =>
        opposite
          ? movement.channel === opposite.channel && wentDown(movement) !== wentDown(opposite)
          : !this.taken.has(movement.channel),
      );
      const nowUs = farthest && this.radio.channelsUs[farthest.channel - 1];
      return farthest && Math.abs((nowUs ?? NaN) - farthest.restUs) < NEAR_US ? farthest : undefined;
    };
    this.radio.mark();
    person.say(text, { kind: 'radio', move });
    const found = await pollUntil(host.clock, withinS, look);
    if (!found) return null;
    await sleep(host.clock, AFTERMATH_S);
    this.taken.add(found.channel);
    return found;
  }

  async need(move: RadioMove, text: string, opposite?: Movement): Promise<Movement> {
    const found = await this.find(move, text, TIMEOUT_S, opposite);
    if (found) return found;
    const fix =
      "Check in the transmitter's mixer that this control has a channel of its own, and run this again.";
    throw new UserError(`No channel moved and then came back. ${fix}`, 1);
  }

  /** Farthest first, since a thumb moves a stick's other axis a little too. */
  private movements(): Movement[] {
    const reachUs = ({ restUs, reachedUs }: Movement) => Math.abs(reachedUs - restUs);
    return this.radio.travels
      .flatMap(({ minUs, maxUs }, index) =>
        [minUs, maxUs].map((reachedUs) => ({
          channel: index + 1,
          restUs: this.restsUs[index] ?? NaN,
          reachedUs,
        })),
      )
      .filter((movement) => reachUs(movement) > FAR_US)
      .sort((a, b) => reachUs(b) - reachUs(a));
  }
}
