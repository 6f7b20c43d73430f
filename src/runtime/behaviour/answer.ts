import { isObject, shown } from '../user-code.js';
import type { Reply } from './messages.js';

const FORMS = 'Return { speedMps, yawRateRadps }, { velocityMps: { x, y } }, or null to coast.';

const isNumber = (value: unknown): value is number => Number.isFinite(value);

/** Checks what a behaviour returned, and copies it as a log will hold it. */
export function replyFor(answer: unknown): Reply {
  const nonsense = (why: string): Reply => ({ kind: 'failed', problem: `returned ${shown(answer)}. ${why}` });
  if (answer === null) return { kind: 'setpoints', setpoints: null };
  if (!isObject(answer)) return nonsense(FORMS);
  const { speedMps, yawRateRadps, velocityMps, facesMarker = false } = answer;
  const known = velocityMps === undefined ? ['speedMps', 'yawRateRadps'] : ['velocityMps', 'facesMarker'];
  const stray = Object.keys(answer).find((key) => !known.includes(key) && answer[key] !== undefined);
  if (stray !== undefined) return nonsense(`${shown(stray)} does not belong there. ${FORMS}`);
  if (velocityMps === undefined) {
    if (!isNumber(speedMps)) return nonsense('speedMps must be a finite number.');
    if (!isNumber(yawRateRadps)) return nonsense('yawRateRadps must be a finite number.');
    // Adding zero turns -0, which JSON cannot hold, into 0.
    return { kind: 'setpoints', setpoints: { speedMps: speedMps + 0, yawRateRadps: yawRateRadps + 0 } };
  }
  const { x, y } = isObject(velocityMps) ? velocityMps : {};
  if (!isNumber(x) || !isNumber(y)) return nonsense('velocityMps must be { x, y }, both finite numbers.');
  if (typeof facesMarker !== 'boolean') return nonsense('facesMarker must be true or false.');
  return { kind: 'setpoints', setpoints: { velocityMps: { x: x + 0, y: y + 0 }, facesMarker } };
}
