// The rig file's [rc]: its keys, its checks, and what the hardware layer is told of it.
import * as z from 'zod';
import { DRIVING_MODES, type DrivingMode } from '../control/inputs.js';
import type { RcConfig, RcStick, RcSwitch } from '../hardware/rc/config.js';
import { CHANNEL_COUNT } from '../hardware/rc/frames.js';
import { choice, type Problem, problem, type ValidPart } from './toml.js';

const USUAL_CHANNELS = { turn: 1, thrust: 2, pan: 4, tilt: 3, arm: 5, mode: 6 } as const;
export type RcInput = keyof typeof USUAL_CHANNELS;

const STICKS = ['turn', 'thrust', 'pan', 'tilt'] as const;
// With less travel than this, a transmitter's jitter would be a large share of full thrust.
const MIN_TRAVEL_US = 100;
const OUTDOOR_MODES = ['manual', 'mission', 'return'] as const;
const INDOOR_MODES = ['manual', 'stabilized', 'follow'] as const;
// These two need more than a switch can say.
const SWITCH_MODES = DRIVING_MODES.filter((mode) => !['tune', 'guided'].includes(mode));

const width = z.number().min(800).max(2200);
const switchKeys = {
  channel: z
    .int()
    .min(1)
    .max(CHANNEL_COUNT)
    .optional()
    .meta({ fallback: 'as above', description: 'Its channel' }),
  reversed: z.boolean().default(false).describe('True swaps high and low'),
};
const toggle = z.strictObject(switchKeys);
const stick = z.strictObject({
  ...switchKeys,
  min_us: width.default(1000).describe('The low end of its travel'),
  centre_us: width.default(1500).describe('Where it rests'),
  max_us: width.default(2000).describe('The high end'),
});
const on = (input: RcInput, description: string) => ({
  fallback: `channel ${USUAL_CHANNELS[input]}`,
  description,
});
const aims = (input: RcInput, description: string) => ({
  fallback: `none; channel ${USUAL_CHANNELS[input]} if given as \`{}\``,
  description,
});
const mode = choice(SWITCH_MODES as [DrivingMode, ...DrivingMode[]]);

export const rcSchema = z.strictObject({
  protocol: choice(['crsf', 'sbus']).describe("The receiver's protocol. ExpressLRS and Crossfire use crsf"),
  port: z.string().trim().min(1).max(4096).describe('A serial port of the Pi, a pty or a named pipe'),
  baud: z
    .int()
    .min(9600)
    .max(4_000_000)
    .optional()
    .meta({ fallback: '420000 for crsf, 100000 for sbus', description: 'Speed of the serial port' }),
  telemetry: z.boolean().default(true).describe('Sends battery, position and mode back over crsf'),
  throttle: choice(['centred', 'centered', 'forward-only'])
    .default('centred')
    .describe('Where the thrust stick stops the craft: at its centre, or at its low end'),
  dead_zone: z
    .number()
    .min(0)
    .max(0.5)
    .default(0.06)
    .describe("The share of a stick's travel that is ignored around its resting place"),
  turn: stick.prefault({}).meta(on('turn', 'The stick that steers. High is right')),
  thrust: stick.prefault({}).meta(on('thrust', 'The stick for thrust. High is ahead')),
  pan: stick.optional().meta(aims('pan', 'A self-centring stick that pans the turret. High is right')),
  tilt: stick.optional().meta(aims('tilt', 'A self-centring stick that tilts it. High is up')),
  arm: toggle
    .prefault({})
    .meta(on('arm', 'The switch that arms when moved to high, and stops the craft when low')),
  mode: toggle.prefault({}).meta(on('mode', 'The switch that chooses among the modes')),
  modes: z
    .array(mode)
    .optional()
    .meta({
      form: `three of ${SWITCH_MODES.join(', ')}`,
      fallback: `${OUTDOOR_MODES.join(', ')}; with no position source, ${INDOOR_MODES.join(', ')}`,
      description: "The modes for that switch's low, middle and high positions",
    }),
});

type Rc = z.output<typeof rcSchema>;

export function* checkRc(rc: ValidPart<Rc> | undefined): Generator<Problem> {
  if (rc?.modes && rc.modes.length !== 3)
    yield problem(
      'rc.modes',
      "must list three modes, for the switch's low, middle and high positions. The same mode may appear twice.",
    );
  const users = new Map<number, RcInput>();
  for (const name of Object.keys(USUAL_CHANNELS) as RcInput[]) {
    if (!rc?.[name]) continue;
    const channel = rc[name].channel ?? USUAL_CHANNELS[name];
    const other = users.get(channel);
    users.set(channel, name);
    if (!other) continue;
    // Blame the one that the file names, so that the message points at a line.
    const [given, usual] = rc[name].channel === undefined ? [other, name] : [name, other];
    yield problem(
      `rc.${given}.channel`,
      `is ${channel}, which rc.${usual} uses too. Give each a channel of its own.`,
    );
  }
  for (const name of STICKS) {
    const { min_us: minUs = NaN, centre_us: centreUs = NaN, max_us: maxUs = NaN } = rc?.[name] ?? {};
    const hasCentre = name !== 'thrust' || rc?.throttle !== 'forward-only';
    const travelUs = hasCentre ? Math.min(centreUs - minUs, maxUs - centreUs) : maxUs - minUs;
    if (travelUs < MIN_TRAVEL_US) {
      const order = hasCentre ? 'min_us, centre_us and max_us' : 'min_us and max_us';
      const fix =
        'To reverse the channel, add reversed = true. For a throttle that rests at one end, set rc.throttle.';
      yield problem(`rc.${name}`, `needs ${order} to rise, by at least ${MIN_TRAVEL_US} each. ${fix}`);
    }
  }
}

export function rcHardware(rc: Rc, hasPosition: boolean): RcConfig {
  const switchOf = (name: RcInput, { channel, reversed }: Rc['arm']): RcSwitch => ({
    channel: channel ?? USUAL_CHANNELS[name],
    reversed,
  });
  const stickOf = (name: RcInput, keys: Rc['turn']): RcStick => ({
    ...switchOf(name, keys),
    minUs: keys.min_us,
    centreUs: name === 'thrust' && rc.throttle === 'forward-only' ? null : keys.centre_us,
    maxUs: keys.max_us,
  });
  return {
    protocol: rc.protocol,
    path: rc.port,
    baud: rc.baud ?? null,
    telemetry: rc.telemetry,
    deadZone: rc.dead_zone,
    thrust: stickOf('thrust', rc.thrust),
    turn: stickOf('turn', rc.turn),
    pan: rc.pan ? stickOf('pan', rc.pan) : null,
    tilt: rc.tilt ? stickOf('tilt', rc.tilt) : null,
    arm: switchOf('arm', rc.arm),
    mode: switchOf('mode', rc.mode),
    modes: (rc.modes as RcConfig['modes'] | undefined) ?? (hasPosition ? OUTDOOR_MODES : INDOOR_MODES),
  };
}
