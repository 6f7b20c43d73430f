import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';

/** A preset with some of its keys changed, as `{ 'thrusters.pwm_hz': 400 }`. */
export const rigWith = (changes = {}, preset = 'boat') => parseRig(setKeys(loadRig(preset).text, changes));
