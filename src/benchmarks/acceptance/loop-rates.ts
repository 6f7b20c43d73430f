import { setKeys } from '../../config/edit.js';
import { loadRig, parseRig } from '../../config/rig.js';
import { once, trial, type Limit, type Preset, type Trial } from './trial.js';

export const RATES = 'rates';
export const OTHER_LOOP_HZ = [50, 100, 400];

/** `follow` with the control loop at another rate, held to the same limits. */
export const followAt = (loopHz: number, craft: Preset, limits: readonly Limit[]): Trial => ({
  ...trial(RATES, 'follow', craft, limits),
  title: `follow at ${loopHz} Hz`,
  rig: once(() => parseRig(setKeys(loadRig(craft).text, { 'board.loop_hz': loopHz }))),
});
