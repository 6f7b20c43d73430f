import type { Behaviour } from '../../modes/mode.js';
import { initialTune, stepTune, type TuneState } from '../../modes/tune/tune.js';

/** The tuning manoeuvres steer and aim for themselves, because the model that the pilot trusts is what is in doubt. */
export const tune: Behaviour<TuneState> = {
  start: initialTune,
  step({ config, orders, pose }, last) {
    const { state, left, right, panRad, tiltRad, doing, outcome } = stepTune(config, last, orders, pose);
    return {
      state,
      setpoints: {
        drive: { kind: 'throttles', left, right },
        look: { kind: 'angles', panRad, tiltRad },
        doing,
        outcome: outcome ?? undefined,
      },
    };
  },
};
