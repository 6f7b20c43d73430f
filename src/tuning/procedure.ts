import { TUNE_FINISHED } from '../control/tune/tune.js';
import type { Craft, Telemetry } from '../runtime/types.js';

export interface Ending {
  /** False if the manoeuvres were refused, gave up or were interrupted. */
  readonly finished: boolean;
  readonly reason: string;
}

/** Long enough to plug a cable in. */
const READY_WITHIN_S = 30;
const OBEYED_WITHIN_S = 2;

/**
 * Arms the craft, has it make the manoeuvres, and stops it. Anybody's stick takes over and anybody may stop it.
 * Whoever has taken over may need to bring the craft home, so `ended` then waits until they disarm.
 */
export function conductTune(craft: Craft, ended: (ending: Ending) => void): void {
  const operator = craft.addOperator('tuner', { yields: true });
  let stage: 'waiting' | 'arming' | 'choosing' | 'tuning' | 'taken over' | 'over' = 'waiting';
  let sinceS: number | null = null;
  let refusal: string | null = null;
  let lastModeChange = '';

  function end(reason: string): void {
    if (stage === 'over') return;
    stage = 'over';
    operator.act({ kind: 'stop', reason: 'Tuning is over.' });
    ended({ finished: reason.includes(TUNE_FINISHED), reason });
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
        if (waitedS > READY_WITHIN_S) return end(`The craft was not ready in ${READY_WITHIN_S} s. ${reason}`);
        if (!ready) return;
        enter('arming');
        return operator.act({ kind: 'arm' });
      case 'arming':
      case 'choosing':
        if (mode === 'tune') return enter('tuning');
        if (refusal !== null || waitedS > OBEYED_WITHIN_S) return end(refusal ?? reason);
        if (!armed || stage === 'choosing') return;
        enter('choosing');
        return operator.act({ kind: 'mode', mode: 'tune' });
      case 'tuning':
        if (mode !== 'tune') end(lastModeChange);
        return;
      case 'taken over':
        if (!armed) end('Somebody took the controls.');
        return;
      case 'over':
        return;
    }
  }

  operator.move();
  craft.events$.subscribe(({ kind, text }) => {
    if (kind === 'refused') refusal = text;
    if (kind === 'mode') lastModeChange = text;
  });
  craft.telemetry$.subscribe({ next: watch, complete: () => end('Tuning was interrupted.') });
}
