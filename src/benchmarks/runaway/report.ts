import { toDeg, wrapAngle } from '../../control/math/scalar.js';
import { length, type Vec2 } from '../../control/math/vector.js';
import type { ControlEvent, Status } from '../../control/outputs.js';
import type { Truth } from '../../sim/world/truth.js';
import type { RunawayCase } from './case.js';
import type { Mistake } from './mistakes.js';
import type { RunawayResult } from './result.js';

const time = (timeS: number) => `${timeS.toFixed(1).padStart(6)} s`;
const pose = ({ x, y }: Vec2, headingRad: number) =>
  `(${x.toFixed(1)}, ${y.toFixed(1)}) ${toDeg(wrapAngle(headingRad)).toFixed(0)} deg`.padEnd(24);

const describeMistake = ({ name, amount, atS }: Mistake): string =>
  `${name}${amount === undefined ? '' : ` ${amount}`} ${atS === null ? 'from power-on' : `at ${atS} s`}`;

export function describeCase(drawn: RunawayCase): string {
  const { number, craft, mode, position, tracker, home, fenceM, mistakes } = drawn;
  const fence = fenceM === null ? 'no fence' : `${drawn.square ? 'square' : 'fence'} ${fenceM} m`;
  const setUp = `${craft}, ${mode}, position ${position}, ${tracker}, home ${home}, ${fence}`;
  return `Case ${number}: ${setUp}; ${mistakes.map(describeMistake).join(', ')}`;
}

export const describeEnding = ({ ending, simulatedS, strayM, limitM, reason }: RunawayResult): string =>
  `${ending} at ${simulatedS.toFixed(0)} s, ${strayM.toFixed(1)} m of ${limitM.toFixed(1)} m allowed: ${reason}`;

export const describeEvent = ({ timeS, text, code }: Pick<ControlEvent, 'timeS' | 'text' | 'code'>): string =>
  `${time(timeS)}  * ${text}${code ? ` [${code}]` : ''}`;

/** Where the craft is, beside where it believes it is. */
export function describeMoment(truth: Truth, { mode, estimate, marker }: Status): string {
  const range = (rangeM?: number | null) => rangeM?.toFixed(1) ?? '-';
  return [
    time(truth.timeS),
    mode.padEnd(8),
    `${pose(truth.positionM, truth.headingRad)} ${truth.speedMps.toFixed(2)} m/s, range ${range(truth.rangeM)}`,
    `thrust ${truth.left.forceN.toFixed(2)} ${truth.right.forceN.toFixed(2)} N`,
    `believes ${pose(estimate.positionM, estimate.headingRad)} ${length(estimate.velocityMps).toFixed(2)} m/s, range ${range(marker?.rangeM)}`,
  ].join('  ');
}

/** The largest group first. */
function grouped(results: readonly RunawayResult[], keyOf: (result: RunawayResult) => string) {
  const groups = new Map<string, RunawayResult[]>();
  for (const result of results) groups.set(keyOf(result), [...(groups.get(keyOf(result)) ?? []), result]);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** The failures, grouped by what was wrong, and then how all the runs ended. */
export function summarise(results: readonly RunawayResult[]): string {
  const failures = results.filter(({ passed }) => !passed);
  const faultsOf = ({ mistakes }: RunawayResult) =>
    mistakes
      .map(({ name }) => name)
      .sort()
      .join(' + ');
  return [
    ...grouped(failures, faultsOf).flatMap(([faults, group]) => [
      `${faults}: ${group.length}`,
      ...group.flatMap((result) => [`  ${describeCase(result)}`, `    ${describeEnding(result)}`]),
    ]),
    '\nHow the runs ended',
    ...grouped(results, ({ ending }) => ending).map(
      ([ending, { length }]) => `${String(length).padStart(6)}  ${ending}`,
    ),
    `\n${failures.length} of ${results.length} cases ran away.`,
  ].join('\n');
}
