import type { BoardSetup } from '../../hardware/wire/index.js';
import type { Random } from '../../sim/random.js';

const TICK_US = 5000;
/** An Uno's USB chip passes bytes on in batches, so the host's answers keep to its beat. */
const USB_BATCH_US = 4096;
const SPELL_US = 250_000;
/** Edges that all but coincide are the hard case for a timer. */
const NEAR_US = 15;

export interface PlannedCommand {
  readonly afterUs: number;
  readonly leftUs: number;
  readonly rightUs: number;
  readonly panUs: number;
  readonly tiltUs: number;
}

/** A quarter of a second of commands, about 200 a second, with one kind of timing and a phase of its own. */
export function planSpell(random: Random, { escs, pan, tilt }: BoardSetup): PlannedCommand[] {
  const within = ({ minUs, maxUs }: { minUs: number; maxUs: number }) =>
    Math.round(random.between(minUs, maxUs));
  const batched = random.chance(0.5);
  const jitterUs = random.chance(0.5) ? 50 : 2000;
  const near = random.chance(0.5);
  const phaseUs = random.between(0, USB_BATCH_US);
  const commands: PlannedCommand[] = [];
  for (let tickUs = TICK_US, lastUs = 0; tickUs <= SPELL_US; tickUs += TICK_US) {
    const wantedUs = tickUs + random.between(0, jitterUs);
    const sentUs = phaseUs + (batched ? Math.ceil(wantedUs / USB_BATCH_US) * USB_BATCH_US : wantedUs);
    const leftUs = within(escs);
    const nearLeft = {
      minUs: Math.max(escs.minUs, leftUs - NEAR_US),
      maxUs: Math.min(escs.maxUs, leftUs + NEAR_US),
    };
    // In whole cycles of the chip's clock, so that its time and ours cannot drift apart.
    const afterUs = Math.round((sentUs - lastUs) * 16) / 16;
    lastUs = sentUs;
    const rightUs = within(near ? nearLeft : escs);
    commands.push({ afterUs, leftUs, rightUs, panUs: within(pan), tiltUs: within(tilt) });
  }
  return commands;
}
