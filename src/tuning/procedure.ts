import type { ControlEvent } from '../control/outputs.js';
import type { CraftRuntime, Telemetry } from '../runtime/types.js';

export interface TuneEnding {
  /** False if the manoeuvres were refused, gave up or were interrupted. */
  readonly finished: boolean;
  readonly reason: string;
}

/** Long enough to plug a cable in. */
const READY_WITHIN_S = 30;
const ACCEPTED_WITHIN_S = 2;

/**
 * Arms the craft, has it make the manoeuvres, and stops it. Anybody's stick takes over and anybody may stop it.
 * Whoever has taken over may need to bring the craft home, so `ended` then waits until they disarm.
 */
export function conductTune(craft: CraftRuntime, ended: (ending: TuneEnding) => void): void {
  const operator = craft.addOperator('tuner', { yields: true });
  let stage: 'waiting' | 'arming' | 'choosing' | 'tuning' | 'taken over' | 'over' = 'waiting';
  let sinceS: number | null = null;
  let refusal: string | null = null;
  let lastChange: ControlEvent | null = null;

  function end(reason: string, finished = false): void {
    if (stage === 'over') return;
    stage = 'over';
    operator.act({ kind: 'stop', reason: 'Tuning is over.' });
    ended({ finished, reason });
  }

  function watch({ timeS, ready, armed, mode, reason, operator: driver }: Telemetry): void {
    const waitedS = timeS - (sinceS ??= timeS);
    const enter = (next: typeof stage): void => {
      stage = next;
      sinceS = timeS;
    };
    if (armed && driver !== 'tuner' && stage !== 'over') enter('taken over');
    switch (stage) {
      case 'waiting':
        if (ready) {
          enter('arming');
          operator.act({ kind: 'arm' });
        } else if (waitedS > READY_WITHIN_S) {
          end(`The craft was not ready in ${READY_WITHIN_S} s. ${reason}`);
        }
        break;
      case 'arming':
      case 'choosing':
        if (mode === 'tune') enter('tuning');
        else if (refusal !== null || waitedS > ACCEPTED_WITHIN_S) end(refusal ?? reason);
        else if (armed && stage === 'arming') {
          enter('choosing');
          operator.act({ kind: 'mode', mode: 'tune' });
        }
        break;
      case 'tuning':
        if (mode !== 'tune')
          end(lastChange?.reason ?? 'Another mode was chosen.', lastChange?.code === 'done');
        break;
      case 'taken over':
        if (!armed) end('Somebody took the controls.');
        break;
      case 'over':
    }
  }

  operator.move();
  craft.events$.subscribe((event) => {
    if (event.kind === 'refused') refusal = event.text;
    if (event.kind === 'mode') lastChange = event;
  });
  craft.telemetry$.subscribe({ next: watch, complete: () => end('Tuning was interrupted.') });
}
