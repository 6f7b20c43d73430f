import type { TomlValue } from '../../config/edit.js';
import { PAD_KEYS } from '../../config/rig-names.js';
import { UserError } from '../../errors.js';
import type { PadBinding, PadControl } from '../../hardware/config.js';
import { type Bindings, layoutFor, padId } from '../../hardware/gamepad/layouts.js';
import { PadListener } from '../pad-listener.js';
import { sleep, pollUntil } from '../waiting.js';
import type { CalibrationStep, CalibrationContext } from './step.js';

interface Request {
  readonly control: PadControl;
  readonly text: string;
  /** A stick's pushed end: the pad counts up as negative and right as positive. */
  readonly stickEnd?: 1 | -1;
  /** What the control is if the d-pad turns out to be a pair of axes. */
  readonly asAxis?: PadControl;
  readonly essential?: true;
}

const REQUESTS: readonly Request[] = [
  { control: 'leftY', text: 'Push the left stick fully forward', stickEnd: -1, essential: true },
  { control: 'leftX', text: 'Push the left stick fully right', stickEnd: 1, essential: true },
  { control: 'rightY', text: 'Push the right stick fully forward', stickEnd: -1 },
  { control: 'rightX', text: 'Push the right stick fully right', stickEnd: 1 },
  { control: 'leftTrigger', text: 'Pull the left trigger fully' },
  { control: 'rightTrigger', text: 'Pull the right trigger fully' },
  { control: 'leftBumper', text: 'Press the left bumper' },
  { control: 'rightBumper', text: 'Press the right bumper' },
  { control: 'a', text: 'Press A (the bottom button)' },
  { control: 'b', text: 'Press B (the right button)', essential: true },
  { control: 'x', text: 'Press X (the left button)' },
  { control: 'y', text: 'Press Y (the top button)' },
  { control: 'back', text: 'Press Back (or Select)' },
  { control: 'start', text: 'Press Start', essential: true },
  { control: 'dpadUp', text: 'Press the d-pad up', stickEnd: -1, asAxis: 'dpadY' },
  { control: 'dpadRight', text: 'Press the d-pad right', stickEnd: 1, asAxis: 'dpadX' },
  { control: 'dpadDown', text: 'Press the d-pad down' },
  { control: 'dpadLeft', text: 'Press the d-pad left' },
];

const FIND_PAD_S = 5;
const EACH_S = 15;
// Some triggers are a button and an axis at once, and the axis comes home a little later.
const AFTERMATH_S = 0.3;
const FAR = 0.7;
const NEAR = 0.3;

const same = (a: PadBinding | undefined, b: PadBinding) => a?.kind === b.kind && a.number === b.number;

/**
 * The inputs that went out and came back as this control would, likeliest first. Waiting for the return tells a
 * stick, which rests in the middle, from a trigger, which rests at one end but may read 0 until it first moves.
 */
function candidates(pad: PadListener, { control, stickEnd, asAxis }: Request): PadBinding[] {
  const axes: (PadBinding & { reach: number })[] = [];
  const buttons: PadBinding[] = [];
  for (const { kind, number, start, min, max, value } of pad.travels()) {
    const reach = Math.max(max, -min);
    if (kind === 'button') {
      if (max === 1 && value === 0 && (asAxis || !stickEnd)) buttons.push({ kind, number, inverted: false });
    } else if (stickEnd && reach > FAR && Math.abs(value) < NEAR) {
      axes.push({ kind, number, reach, inverted: Math.sign(max + min) !== stickEnd });
    } else if (control.endsWith('Trigger') && min < -FAR && max > FAR) {
      if (start > FAR ? value > FAR : value < -FAR) axes.push({ kind, number, reach, inverted: start > FAR });
    }
  }
  const sorted = axes
    .sort((a, b) => b.reach - a.reach)
    .map(({ kind, number, inverted }) => ({ kind, number, inverted }));
  return [...sorted, ...buttons];
}

async function learnBindings(
  { host: { clock }, person, signal }: CalibrationContext,
  pad: PadListener,
): Promise<Bindings> {
  const found: Partial<Record<PadControl, PadBinding>> = {};
  for (const request of REQUESTS) {
    if (request.control === 'dpadDown' && found.dpadY) continue;
    if (request.control === 'dpadLeft' && found.dpadX) continue;
    const look = (): PadBinding | undefined => {
      if (signal?.aborted) throw new UserError('Stopped at your request.', 1);
      if (pad.absence !== null) throw new UserError(pad.absence, 1);
      return candidates(pad, request).find(
        (input) => !Object.values(found).some((taken) => same(taken, input)),
      );
    };
    pad.mark();
    person.say(`${request.text}, and let go.`, { kind: 'press', control: request.control });
    if (await pollUntil(clock, EACH_S, look)) await sleep(clock, AFTERMATH_S);
    const binding = look();
    if (binding)
      found[binding.kind === 'axis' ? (request.asAxis ?? request.control) : request.control] = binding;
    else if (!request.essential)
      person.say('The gamepad showed no new movement, so that control is skipped.');
    else
      throw new UserError(
        'The gamepad showed no new movement, and the craft needs that control. Run this again.',
        1,
      );
  }
  return found;
}

export const gamepadStep: CalibrationStep = {
  skipReason: () => null,

  async run(context) {
    const { rig, host, person } = context;
    const pad = new PadListener(rig.hardware.gamepad, host);
    try {
      await pollUntil(host.clock, FIND_PAD_S, () => pad.absence === null);
      if (pad.absence !== null) return { summary: `Skipped. ${pad.absence}`, changes: {}, skipped: true };
      person.say(`If your gamepad does not have a control, wait ${EACH_S} s to skip it.`);
      const found = await learnBindings(context, pad);
      const mappedFor = pad.identity && padId(pad.identity);
      const { bindings } = layoutFor(pad.identity, { mapping: found, mappedFor });
      const moved = pad.notAtRest(bindings, rig.hardware.gamepad.deadZone);
      if (moved) {
        const fix = 'If it is worn, raise gamepad.dead_zone in the rig file. Then run this again.';
        throw new UserError(`With your hands off, ${moved} still seems to be held. ${fix}`, 1);
      }

      const usual = layoutFor(pad.identity);
      const changes: Record<string, TomlValue | null> = {};
      for (const [key, control] of Object.entries(PAD_KEYS)) {
        const binding = found[control];
        if (binding && (binding.inverted || !same(usual.bindings[control], binding))) {
          changes[`gamepad.mapping.${key}`] = {
            [binding.kind]: binding.number,
            ...(binding.inverted && { inverted: true }),
          };
        } else if (rig.hardware.gamepad.mapping[control]) {
          changes[`gamepad.mapping.${key}`] = null;
        }
      }
      const count = Object.values(changes).filter(Boolean).length;
      // Another model of pad must not inherit these numbers.
      if (count > 0 && mappedFor !== null) changes['gamepad.mapped_for'] = mappedFor;
      else if (rig.hardware.gamepad.mappedFor) changes['gamepad.mapped_for'] = null;
      const summary =
        usual.name === null
          ? `The gamepad has no known layout, so all ${count} of its controls are mapped.`
          : count === 0
            ? `The gamepad has the usual ${usual.name} layout, so nothing needs mapping.`
            : `The gamepad differs from the ${usual.name} layout in ${count} of its controls.`;
      return { summary, changes };
    } finally {
      pad.close();
    }
  },
};
