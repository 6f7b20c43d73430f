import { setKeys } from '../config/edit.js';
import { parseRig } from '../config/rig.js';
import type { Drag } from '../control/config.js';
import type { Rig } from '../runtime/types.js';

/**
 * The rig file of somebody who guessed: the true craft's inertia, three drags, thrust and two lags, each times
 * its own factor from a half to two. `random` gives numbers from 0 to 1.
 */
export function misstate(rig: Rig, trueRig: Rig, random: () => number): Rig {
  const { craft, thrusters, turret } = trueRig.control;
  const factor = (): number => 2 ** (2 * random() - 1);
  const times = (value: number, by = factor()): number => Number((value * by).toPrecision(3));
  const drag = ({ linear, quadratic }: Drag, by = factor()) => ({
    linear: times(linear, by),
    quadratic: times(quadratic, by),
  });
  const thrust = factor();
  const text = setKeys(rig.text, {
    'craft.inertia_kgm2': times(craft.inertiaKgm2),
    'craft.surge_drag': drag(craft.surgeDrag),
    'craft.sway_drag': drag(craft.swayDrag),
    'craft.yaw_drag': drag(craft.yawDrag),
    'thrusters.max_forward_n': times(thrusters.maxForwardN, thrust),
    ...(thrusters.maxReverseN > 0 && { 'thrusters.max_reverse_n': times(thrusters.maxReverseN, thrust) }),
    'thrusters.spin_up_s': times(thrusters.spinUpS),
    ...(rig.control.hasTurret && { 'turret.pan.lag_s': times(turret.pan.lagS) }),
  });
  return parseRig(text, null, { driverTypes: 'any' });
}
