import { deviceOf } from '../../../control/operator-names.js';
import { wordedFor } from '../../../control/phrases.js';
import { inPlainText, withoutSetUpAdvice } from '../../advice.js';
import { deviceInHand } from '../input/device.js';
import type { PageSession } from '../session.js';

/** The operators through which a scenario drives. They give way to anyone. */
export const DEMONSTRATORS = ['gamepad', 'scenario', 'radio'];

/** A message from the craft, as the user of this page should read it. */
export function forReader({ scene, frame }: PageSession, text: string): string {
  const plain = scene?.isSimulatedPreset ? withoutSetUpAdvice(inPlainText(text)) : inPlainText(text);
  if (scene?.replay) return plain;
  // Somebody who drives by radio or gamepad may have this page open beside them.
  const driver = frame?.telemetry.armed ? frame.telemetry.operator : null;
  const isDemonstration = scene?.menu && DEMONSTRATORS.includes(driver ?? '');
  return wordedFor((isDemonstration ? null : deviceOf(driver)) ?? deviceInHand(), plain);
}
