// The questions about the hull, the thrusters and their ESCs, and the thrusters' section of the rig file.
import type { RigFile } from '../../config/rig-schema.js';
import type { ThrusterKind } from '../../control/config.js';
import type { BoardType } from '../../hardware/config.js';
import { BOARD_PROFILES } from '../../hardware/profiles.js';
import type { Person } from '../person.js';
import { scaledHull, topSpeedMps } from './hull.js';
import { setting } from './setting.js';

const ESCS: Record<ThrusterKind, string> = {
  reversible: 'stop near 1500 us: boat and 3D ESCs',
  'forward-only': 'stop at 1000 us: aeroplane and drone ESCs',
  'brake-first': 'car ESCs that brake before they reverse',
};
const FIRMWARES = {
  standard: 'stops at 1500 us: Blue Robotics and most boat ESCs; choose this if unsure',
  'blheli-s': 'stock BLHeli_S, set to bidirectional: stops at 1488 us',
  simonk: 'a reversible SimonK build: stops at 1460 us',
};
// The defaults in BLHeli_S.asm and tgy.asm. BLHeli_S states no dead band, and users report about this much.
const PULSES: Record<
  keyof typeof FIRMWARES,
  Record<'minUs' | 'neutralUs' | 'maxUs' | 'deadbandUs', number>
> = {
  standard: { minUs: 1100, neutralUs: 1500, maxUs: 1900, deadbandUs: 25 },
  'blheli-s': { minUs: 1148, neutralUs: 1488, maxUs: 1832, deadbandUs: 20 },
  simonk: { minUs: 1060, neutralUs: 1460, maxUs: 1860, deadbandUs: 50 },
};
// Some car ESCs need 0.3 s of brake and of neutral. The rest allows for whole pulses, 20 ms apart.
const BRAKE_S = 0.35;

async function askPulses(person: Person, escs: ThrusterKind) {
  if (escs === 'forward-only') return null;
  const question = {
    flag: '--esc-firmware',
    text: 'Which firmware do the ESCs run?',
    usual: 'standard',
    optional: true,
  } as const;
  const pulses = PULSES[escs === 'reversible' ? await person.choose(question, FIRMWARES) : 'standard'];
  const text = 'Which pulse stops them, in microseconds?';
  const neutralUs = await person.number(
    { flag: '--neutral-us', text, usual: pulses.neutralUs, optional: true },
    1300,
    1700,
  );
  return { ...pulses, neutralUs: Math.round(neutralUs) };
}

export async function askDrive(person: Person, preset: RigFile) {
  const escs = await person.choose(
    { flag: '--escs', text: 'Which kind of ESC (motor controller)?', usual: preset.thrusters.kind },
    ESCS,
  );
  const pulses = await askPulses(person, escs);
  const askNumber = (flag: string, text: string, usual: number, min: number, max: number) =>
    person.number({ flag, text, usual }, min, max);
  const massKg = await askNumber('--mass-kg', 'What does it weigh, in kg?', preset.craft.mass_kg, 0.05, 100);
  const apart = 'How far apart are the thrusters, in metres?';
  const separationM = await askNumber('--separation-m', apart, preset.thrusters.separation_m, 0.03, 3);
  const guessN = Number(((preset.thrusters.max_forward_n * massKg) / preset.craft.mass_kg).toPrecision(2));
  const thrust =
    "What is one thruster's full thrust, in newtons? (100 g of thrust is about 1 N; a guess will do)";
  const thrustN = await askNumber('--thrust-n', thrust, guessN, 0.01, 2000);
  const hull = scaledHull(preset, massKg, separationM);
  const maxSpeedMps = await person.number(
    {
      flag: '--max-speed-mps',
      text: 'How fast may it go in automatic modes, in m/s? (the suggestion comes from its size and thrust)',
      usual: topSpeedMps(preset, hull, separationM, thrustN),
      optional: true,
    },
    0.01,
    20,
  );
  return { escs, pulses, hull: { ...hull, max_speed_mps: maxSpeedMps }, separationM, thrustN };
}

type Drive = Awaited<ReturnType<typeof askDrive>>;

export function thrusterSection(
  { thrusters }: RigFile,
  board: BoardType,
  { escs, pulses, separationM, thrustN }: Drive,
): string[] {
  const [leftPin, rightPin] = BOARD_PROFILES[board].escPins;
  const reverseShare = (thrusters.max_reverse_n ?? 0.75 * thrusters.max_forward_n) / thrusters.max_forward_n;
  const oneWay = [
    setting('min_us', 1000, 'a forward-only ESC stops here'),
    setting('max_us', 2000),
    setting('deadband_us', 60, 'the motor starts this far above min_us'),
  ];
  const twoWay = pulses && [
    setting('max_reverse_n', thrustN * reverseShare),
    setting('min_us', pulses.minUs, 'full reverse'),
    setting(
      'neutral_us',
      pulses.neutralUs,
      escs === 'reversible' ? 'the stop pulse; `twinhelm calibrate neutral` measures it' : 'stop',
    ),
    setting('max_us', pulses.maxUs, 'full forward'),
    setting('deadband_us', pulses.deadbandUs, 'the motor starts this far from neutral_us'),
  ];
  return [
    '[thrusters]',
    setting('kind', escs, 'reversible, forward-only or brake-first'),
    '# `twinhelm calibrate thrusters` finds swapped and reversed thrusters.',
    `left = { pin = ${leftPin}, reversed = false }`,
    `right = { pin = ${rightPin}, reversed = false }`,
    setting('separation_m', separationM),
    setting('max_forward_n', thrustN, 'of one thruster'),
    ...(twoWay ?? oneWay),
    ...(escs === 'brake-first'
      ? [
          setting(
            'brake_s',
            BRAKE_S,
            'before reversing, it brakes for this long, then waits at neutral for as long again',
          ),
        ]
      : []),
    setting('expo', thrusters.expo, 'thrust = max * ((1 - expo) * u + expo * u^2) at throttle u'),
    setting('spin_up_s', thrusters.spin_up_s, 'how long the thrust takes to respond'),
    setting(
      'slew_per_s',
      thrusters.slew_per_s,
      'how fast the throttle may change, in full throttles per second; a stop is always immediate',
    ),
    setting(
      'pwm_hz',
      50,
      'pulses per second: every ESC accepts 50, and 400 responds sooner if yours accept it',
    ),
    setting(
      'arming_s',
      thrusters.arming_s,
      'the stop pulse is sent for this long first, so that the ESCs can arm',
    ),
  ];
}
