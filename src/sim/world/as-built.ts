import type { Drag, ServoConfig } from '../../control/config.js';
import type { Random } from '../random.js';
import type { CraftAsBuilt } from './setting.js';

/** How far a real craft is from its rig file. */
export interface Differences {
  /** Mass, inertia, each drag, thrust and each servo's lag are off by up to this share. */
  readonly parameters: number;
  /** One thruster is stronger than the other by this share. */
  readonly leftToRight: number;
}

/** The craft that somebody really built from a rig file. */
export function asBuilt<T extends CraftAsBuilt>(rig: T, differences: Differences, random: Random): T {
  const { craft, thrusters, turret } = rig.control;
  const factor = () => 1 + random.between(-differences.parameters, differences.parameters);
  const drag = ({ linear, quadratic }: Drag, by = factor()) => ({
    linear: linear * by,
    quadratic: quadratic * by,
  });
  const servo = (config: ServoConfig) => ({ ...config, lagS: config.lagS * factor() });
  const thrust = factor();
  return {
    ...rig,
    control: {
      ...rig.control,
      craft: {
        ...craft,
        massKg: craft.massKg * factor(),
        inertiaKgm2: craft.inertiaKgm2 * factor(),
        surgeDrag: drag(craft.surgeDrag),
        swayDrag: drag(craft.swayDrag),
        yawDrag: drag(craft.yawDrag),
      },
      thrusters: {
        ...thrusters,
        maxForwardN: thrusters.maxForwardN * thrust,
        maxReverseN: thrusters.maxReverseN * thrust,
        balance: thrusters.balance + (random.chance(0.5) ? 0.5 : -0.5) * differences.leftToRight,
      },
      turret: { pan: servo(turret.pan), tilt: servo(turret.tilt) },
    },
  };
}
