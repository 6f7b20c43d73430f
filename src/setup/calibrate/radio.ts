import type { TomlValue } from '../../config/edit.js';
import { UserError } from '../../errors.js';
import { showsFailsafe } from '../../hardware/rc/channels.js';
import type { RcConfig } from '../../hardware/rc/config.js';
import { RadioListener } from '../radio-listener.js';
import { pollUntil } from '../waiting.js';
import { ChannelFinder, goesEndToEnd, type Movement, restsAtEnd, wentDown } from './radio-channels.js';
import { type CalibrationContext, type CalibrationStep, prepare, TIMEOUT_S } from './step.js';

const FIND_RADIO_S = 5;
const MODE_SWITCH_S = 15;

const inRange = (us: number): number => Math.min(Math.max(Math.round(us), 800), 2200);

const switchKeys = (on: Movement) => ({ channel: on.channel, ...(wentDown(on) && { reversed: true }) });

/** With no way back, the stick's travel starts where it rests. */
function stickKeys(out: Movement, back: Movement | null): TomlValue {
  const endsUs = [out.reachedUs, back?.reachedUs ?? out.restUs];
  return {
    ...switchKeys(out),
    min_us: inRange(Math.min(...endsUs)),
    ...(back && { centre_us: inRange(out.restUs) }),
    max_us: inRange(Math.max(...endsUs)),
  };
}

async function learnChannels(finder: ChannelFinder, config: RcConfig, { person }: CalibrationContext) {
  const ahead = await finder.need('ahead', 'Push the thrust stick fully forward, and bring it back.');
  const astern = restsAtEnd(ahead)
    ? null
    : await finder.need('astern', 'Pull it fully back, and return it to where it was.', ahead);
  const right = await finder.need('right', 'Push the steering fully right, and let go.');
  if (restsAtEnd(right))
    throw new UserError(
      'The steering does not rest at its centre. Use a stick that springs back to the centre.',
      1,
    );
  const left = await finder.need('left', 'Push it fully left, and let go.', right);
  const arm = await finder.need('arm', 'Turn the arm switch on, and off again. Nothing will arm.');
  // A switch that does not cross the middle could never stop the craft, or never arm it.
  if (!goesEndToEnd(arm))
    throw new UserError(
      'The arm switch must go from one end of its channel to the other. Run this again.',
      1,
    );
  const text = `Move the mode switch to its far end, and back. If there is none, wait ${MODE_SWITCH_S} s.`;
  const mode = await finder.find('mode', text, MODE_SWITCH_S);
  if (mode && !restsAtEnd(mode))
    throw new UserError('The mode switch did not start at one end. Put it there, and run this again.', 1);

  const changes: Record<string, TomlValue | null> = {
    'rc.throttle': astern ? 'centred' : 'forward-only',
    'rc.thrust': stickKeys(ahead, astern),
    'rc.turn': stickKeys(right, left),
    'rc.arm': switchKeys(arm),
  };
  for (const name of ['pan', 'tilt'] as const) {
    const channel = config[name]?.channel;
    if (channel !== undefined && finder.taken.has(channel)) changes[`rc.${name}`] = null;
    else if (channel !== undefined) finder.taken.add(channel);
  }
  if (mode) changes['rc.mode'] = switchKeys(mode);
  else {
    person.say('No mode switch moved.');
    // ExpressLRS puts its link's figures on the last two channels.
    const unused = [14, 13, 12, 11, 10, 9].find((channel) => !finder.taken.has(channel)) ?? 8;
    if (finder.taken.has(config.mode.channel)) changes['rc.mode'] = { channel: unused };
  }
  const thrust = { ...config.thrust, channel: ahead.channel };
  const minUs = Math.min(ahead.reachedUs, astern?.reachedUs ?? ahead.restUs);
  return { changes, calibrated: { ...config, thrust: { ...thrust, minUs } } };
}

/** A receiver that goes on sending its last channels, with no flag, would drive the craft away. */
async function showsLoss(
  { host, person, signal }: CalibrationContext,
  radio: RadioListener,
  config: RcConfig,
) {
  person.say('Switch the transmitter off, to test the failsafe.', { kind: 'radio', move: 'switch-off' });
  return pollUntil(host.clock, TIMEOUT_S, () => {
    if (signal?.aborted) throw new UserError('Stopped at your request.', 1);
    return radio.absence !== null || showsFailsafe(radio.channelsUs, config);
  });
}

export const radioStep: CalibrationStep = {
  skipReason: ({ hardware }) => (hardware.rc ? null : 'the rig file has no [rc]'),

  async run(context) {
    const { rig, host, person } = context;
    const config = rig.hardware.rc;
    if (!config) return { summary: 'Skipped. The rig file has no [rc].', changes: {}, skipped: true };
    const radio = new RadioListener(config, host);
    try {
      await prepare(
        person,
        'Switch the transmitter on and let go of the sticks. ' +
          'If the throttle has no spring, put it where the craft should stop. ' +
          'Turn the arm switch off, and move the mode switch to its manual end.',
        { kind: 'radio', move: 'switch-on' },
      );
      await pollUntil(host.clock, FIND_RADIO_S, () => radio.absence === null);
      if (radio.absence) return { summary: `Skipped. ${radio.absence.reason}`, changes: {}, skipped: true };
      const { changes, calibrated } = await learnChannels(new ChannelFinder(context, radio), config, context);
      if (await showsLoss(context, radio, calibrated))
        return {
          summary: 'The channels are found, and the craft can tell when the transmitter is lost.',
          changes,
        };
      const problem =
        'The craft could keep driving when it is out of range: ' +
        `the receiver went on sending channels for ${TIMEOUT_S} s. ` +
        'If the transmitter was off, set the receiver\'s failsafe to "no pulses", and run this again.';
      return { summary: 'The channels are found.', changes, problem };
    } finally {
      radio.close();
    }
  },
};
