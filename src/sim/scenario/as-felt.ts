import type { Rig } from '../../runtime/types.js';
import { Random } from '../random.js';
import { conditionsOf } from './conditions.js';
import type { Scenario } from './load.js';

/**
 * The rig file that best describes a craft as it behaves in a scenario: with the water that moves with it, its weak
 * supply, its ESCs' dead bands and its camera's delay. This is the truth that a tuning should find.
 */
export function asFelt(trueRig: Rig, { file }: Scenario, seed: number): Rig {
  const { setting, flaws } = conditionsOf(file, trueRig, new Random(seed).fork('stage'));
  const { control, hardware } = trueRig;
  const { craft, thrusters } = control;
  const { aheadKg = 0, sidewaysKg = 0, yawKgm2 = 0 } = setting.addedMass ?? {};
  const { left, right, supply } = setting.actuatorErrors ?? {};
  // A rig file has one mass, so the greater one sideways shows as less drag.
  const swayShare = (craft.massKg + aheadKg) / (craft.massKg + sidewaysKg);
  // The sag is taken at half load, as with one thruster at full thrust.
  const thrustShare = (1 - (supply?.lowShare ?? 0)) * (1 - (supply?.sagShare ?? 0) / 2);
  const widerUs = ((left?.deadbandUs ?? 0) + (right?.deadbandUs ?? 0)) / 2;
  const { escs, tracker } = hardware;
  return {
    ...trueRig,
    control: {
      ...control,
      craft: {
        ...craft,
        massKg: craft.massKg + aheadKg,
        inertiaKgm2: craft.inertiaKgm2 + yawKgm2,
        swayDrag: {
          linear: craft.swayDrag.linear * swayShare,
          quadratic: craft.swayDrag.quadratic * swayShare,
        },
      },
      thrusters: {
        ...thrusters,
        maxForwardN: thrusters.maxForwardN * thrustShare,
        maxReverseN: thrusters.maxReverseN * thrustShare,
      },
    },
    hardware: {
      ...hardware,
      escs: { ...escs, deadbandUs: escs.deadbandUs + widerUs },
      tracker: tracker && { ...tracker, delayS: flaws.cameraDelayS ?? tracker.delayS },
    },
  };
}
