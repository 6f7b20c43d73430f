// The rig file's [spare_pins]. rig-pins.ts checks them against the pins that have a job.
import * as z from 'zod';
import type { SpareSetup } from '../hardware/config.js';
import { SPARE_KEYS } from '../hardware/spare/find-pin.js';
import { LIMITS, SPARE_MODES } from '../hardware/wire/index.js';
import { analogChannel, analogPin, pin, table } from './sections/fields.js';

const pins = (meaning: string) => z.array(pin).max(LIMITS.sparePins).default([]).describe(meaning);

export const sparePinsSchema = table({
  outputs: pins('Pins that a program switches, as [8, 12]'),
  inputs: pins('Digital inputs that something else drives high and low'),
  pullups: pins('Digital inputs with the pull-up on, for a button to ground'),
  analog: z
    .array(analogPin)
    .max(LIMITS.spareAnalogPins)
    .default([])
    .describe(`Up to ${LIMITS.spareAnalogPins} analog inputs, as ["A2"]`),
})
  .prefault({})
  .describe(`Up to ${LIMITS.sparePins} pins for [your own lights, buttons and sensors](spare-pins.md)`);

export const sparePins = (section: z.output<typeof sparePinsSchema>): SpareSetup[] =>
  SPARE_MODES.flatMap((mode) =>
    section[SPARE_KEYS[mode]].map((name) => ({
      pin: typeof name === 'string' ? analogChannel(name) : name,
      mode,
    })),
  );
