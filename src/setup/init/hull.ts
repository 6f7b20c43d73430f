// First guesses at a hull's figures, from a preset's. `twinhelm tune` measures the real ones.
import { formatValue } from '../../config/edit.js';
import type { RigFile } from '../../config/rig-schema.js';
import type { Drag } from '../../control/config.js';
import { clamp } from '../../control/math/scalar.js';
import { setting } from './setting.js';

type Hull = RigFile['craft'];

// Faster than this is for its owner to ask for. It is a brisk run.
const MAX_SUGGESTED_MPS = 4;

const scaledDrag = ({ linear, quadratic }: Drag, by: number): Drag => ({
  linear: Number((linear * by).toPrecision(3)),
  quadratic: Number((quadratic * by).toPrecision(3)),
});

export function scaledHull({ craft, thrusters }: RigFile, massKg: number, separationM: number): Hull {
  const byMass = massKg / craft.mass_kg;
  // Drag goes with a hull's area, which grows more slowly than its mass.
  const byArea = byMass ** (2 / 3);
  const byArm = (separationM / thrusters.separation_m) ** 2;
  return {
    ...craft,
    mass_kg: massKg,
    inertia_kgm2: craft.inertia_kgm2 * byMass * byArm,
    surge_drag: scaledDrag(craft.surge_drag, byArea),
    sway_drag: scaledDrag(craft.sway_drag, byArea),
    yaw_drag: scaledDrag(craft.yaw_drag, byArea * byArm),
  };
}

/** Where the drag matches both thrusters. Written so that it holds with no quadratic drag too. */
const flatOutMps = ({ linear, quadratic }: Drag, eachN: number): number =>
  (4 * eachN) / (linear + Math.sqrt(linear ** 2 + 8 * quadratic * eachN));

/**
 * The preset's speed, scaled by whichever allows less: the same share of full speed, which leaves thrust to steer
 * with, or stopping in the same number of its own lengths.
 */
export function topSpeedMps(
  { craft, thrusters }: RigFile,
  hull: Hull,
  separationM: number,
  thrustN: number,
): number {
  const byDrag = flatOutMps(hull.surge_drag, thrustN) / flatOutMps(craft.surge_drag, thrusters.max_forward_n);
  const byBraking = thrustN / hull.mass_kg / (thrusters.max_forward_n / craft.mass_kg);
  const byStopping = Math.sqrt((byBraking * separationM) / thrusters.separation_m);
  const speedMps = clamp(craft.max_speed_mps * Math.min(byDrag, byStopping), 0.01, MAX_SUGGESTED_MPS);
  return Number(speedMps.toPrecision(2));
}

export const craftSection = (hull: Hull): string[] => [
  '[craft]',
  setting('mass_kg', hull.mass_kg),
  '# Inertia and drag begin as guesses. `twinhelm tune` measures them.',
  setting('inertia_kgm2', hull.inertia_kgm2),
  '# Drag in N (yaw: N m) = linear * v + quadratic * v * |v|, with v in m/s (yaw: rad/s).',
  ...(['surge_drag', 'sway_drag', 'yaw_drag'] as const).map((key) => `${key} = ${formatValue(hull[key])}`),
  setting('max_speed_mps', hull.max_speed_mps, 'the top speed in automatic modes'),
];
