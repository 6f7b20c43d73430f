// The rig file's [gamepad].
import * as z from 'zod';
import { PAD_KEYS } from '../rig-names.js';
import { between, derived, table, text, whole } from './fields.js';

const binding = table({
  axis: whole(0, 63).optional(),
  button: whole(0, 255).optional(),
  inverted: z.boolean().default(false),
}).optional();
const bindings = Object.fromEntries(Object.keys(PAD_KEYS).map((key) => [key, binding]));

export const gamepad = table({
  path: text
    .default('auto')
    .describe('A device such as /dev/input/js0, or a named pipe. "auto" uses the first pad'),
  dead_zone: between(0, 0.5)
    .default(0.12)
    .describe("The share of a stick's travel that is ignored around its resting place"),
  mapped_for: derived(
    z
      .string()
      .trim()
      .regex(/^[0-9a-f]{4}:[0-9a-f]{4}$/i, 'must be a vendor and product id, as "046d:c218".'),
    'any pad',
    'The one model of pad that the mapping is for, as "046d:c218"',
  ),
  mapping: table(bindings as Record<keyof typeof PAD_KEYS, typeof binding>)
    .prefault({})
    .meta({
      form: `${Object.keys(PAD_KEYS).join(', ')}: each \`{ axis = N }\` or \`{ button = N }\`, with an optional \`inverted = true\``,
      fallback: "from the pad's identity",
      description: "Replaces parts of the pad's layout",
    }),
});
