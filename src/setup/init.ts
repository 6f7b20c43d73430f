import { RIG_FORMAT } from '../config/rig-names.js';
import { loadRig, parseRig, parseRigFile } from '../config/rig.js';
import type { ThrusterKind } from '../control/config.js';
import { stoppingProblem } from '../control/model/stopping.js';
import { UserError } from '../errors.js';
import type { BoardType } from '../hardware/config.js';
import type { Ports } from '../hardware/host.js';
import { BOARD_PROFILES, boardOfUsbId } from '../hardware/profiles.js';
import { askCamera } from './init/camera.js';
import { craftSection, scaledHull, topSpeedMps } from './init/hull.js';
import { askNavigation, HEADER_UART, navigationSections } from './init/navigation.js';
import { askRadio, radioSections } from './init/radio.js';
import { setting } from './init/setting.js';
import type { Person } from './person.js';
import { wiringTable } from './wiring.js';

const CRAFTS = {
  boat: 'a hull in water',
  hovercraft: 'slides, with a little drag',
  'air-table': 'a puck, with almost none',
};
const BOARDS: Record<BoardType, string> = {
  uno: 'Uno, or a clone',
  nano: 'Nano',
  'nano-old': 'Nano with the old bootloader, as most clones have',
  mega: 'Mega 2560',
};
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
// A hull is about three times as long as its thrusters are apart, so this leaves most of a length ahead of the bow.
const STANDOFF_WIDTHS = 4;
const IMUS = { mpu6050: 'or a clone or relative', bno055: 'Bosch BNO055', none: 'manual driving only' };
const TRACKERS = {
  camera: 'a Pi camera or a USB webcam',
  pixy2: 'Pixy2 or 2.1, on I2C',
  huskylens: 'HuskyLens, on I2C',
  'json-lines': 'an OpenMV or your own script',
  none: 'no marker following',
};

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

async function askAbout(person: Person, ports: Pick<Ports, 'list'>) {
  const craft = await person.choose(
    { flag: '--craft', text: 'What kind of craft is it?', usual: 'boat' },
    CRAFTS,
  );
  const preset = parseRigFile(loadRig(craft).text, craft);
  const plugged = ports.list().flatMap(({ usbId }) => boardOfUsbId(usbId) ?? []);
  const board = await person.choose(
    { flag: '--board', text: 'Which Arduino?', usual: plugged[0] ?? 'uno' },
    BOARDS,
  );
  const escs = await person.choose(
    { flag: '--escs', text: 'Which kind of ESC?', usual: preset.thrusters.kind },
    ESCS,
  );
  const pulses = await askPulses(person, escs);
  const askNumber = (flag: string, text: string, usual: number, min: number, max: number) =>
    person.number({ flag, text, usual }, min, max);
  const massKg = await askNumber('--mass-kg', 'What does it weigh, in kg?', preset.craft.mass_kg, 0.05, 100);
  const apart = 'How far apart are the thrusters, in metres?';
  const separationM = await askNumber('--separation-m', apart, preset.thrusters.separation_m, 0.03, 3);
  const guessN = Number(((preset.thrusters.max_forward_n * massKg) / preset.craft.mass_kg).toPrecision(2));
  const thrust = "What is one thruster's full thrust, in newtons? (100 g is 1 N; a guess will do)";
  const thrustN = await askNumber('--thrust-n', thrust, guessN, 0.01, 2000);
  const hull = scaledHull(preset, massKg, separationM);
  const maxSpeedMps = await person.number(
    {
      flag: '--max-speed-mps',
      text: 'How fast may it drive itself, in m/s? (the suggestion is from its size and thrust)',
      usual: topSpeedMps(preset, hull, separationM, thrustN),
      optional: true,
    },
    0.01,
    20,
  );
  const imu = await person.choose({ flag: '--imu', text: 'Which IMU?', usual: 'mpu6050' }, IMUS);
  const tracker = await person.choose({ flag: '--tracker', text: 'Which camera?', usual: 'pixy2' }, TRACKERS);
  const camera = tracker === 'camera' ? await askCamera(person, preset.follow.marker_size_m) : null;
  const port = { flag: '--tracker-port', text: 'Which serial port or pipe is it on?', usual: HEADER_UART };
  const trackerPort = tracker === 'json-lines' ? await person.text(port) : null;
  const standoffM = await person.number(
    {
      flag: '--standoff-m',
      text: "How far from a marker should the craft's centre stop, in metres?",
      usual: Math.max(preset.follow.standoff_m, Number((STANDOFF_WIDTHS * separationM).toPrecision(2))),
      optional: true,
    },
    preset.follow.marker_size_m,
    100,
  );
  const navigation = await askNavigation(person, { hasCamera: tracker !== 'none', trackerPort });
  const radio = await askRadio(person, [trackerPort, navigation.gpsPort]);
  const killSwitch = await person.confirm({
    flag: '--kill-switch',
    text: 'Is there a kill switch?',
    usual: false,
  });
  return {
    preset,
    board,
    escs,
    pulses,
    hull: { ...hull, max_speed_mps: maxSpeedMps },
    separationM,
    thrustN,
    imu,
    tracker,
    camera,
    trackerPort,
    standoffM,
    navigation,
    radio,
    killSwitch,
  };
}

type Answers = Awaited<ReturnType<typeof askAbout>>;

function thrusterSection({
  preset: { thrusters },
  board,
  escs,
  pulses,
  separationM,
  thrustN,
}: Answers): string[] {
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
      escs === 'reversible' ? 'stop; `twinhelm calibrate neutral` measures it' : 'stop',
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
    setting('max_forward_n', thrustN, 'each'),
    ...(twoWay ?? oneWay),
    ...(escs === 'brake-first'
      ? [setting('brake_s', BRAKE_S, 'brake, then neutral, each this long before reverse')]
      : []),
    setting('expo', thrusters.expo, 'thrust = max * ((1 - expo) * u + expo * u^2) at throttle u'),
    setting('spin_up_s', thrusters.spin_up_s, "the thrust's lag"),
    setting('slew_per_s', thrusters.slew_per_s, 'full throttles per second; a stop is never slewed'),
    setting('pwm_hz', 50, 'every ESC takes 50; 400 answers sooner, if yours take it'),
    setting('arming_s', thrusters.arming_s, 'the stop pulse is held this long before the first thrust'),
  ];
}

function rigText(name: string, answers: Answers): string {
  const { preset, board, imu, tracker, trackerPort, standoffM, navigation, killSwitch } = answers;
  const sections = [
    [setting('format', RIG_FORMAT), setting('name', name)],
    ['[board]', setting('type', board, 'uno, nano, nano-old or mega'), setting('port', 'auto', 'or a path')],
    craftSection(answers.hull),
    thrusterSection(answers),
    [
      '[turret]',
      '# The angle is min_deg at min_us and max_deg at max_us: check that your servos turn that far.',
      '# Pan is positive to the left, tilt upward. `twinhelm calibrate servos` finds direction and centre.',
      'pan = { pin = 5, min_us = 600, max_us = 2400, min_deg = -90, max_deg = 90, speed_dps = 350 }',
      'tilt = { pin = 6, min_us = 1200, max_us = 1950, min_deg = -30, max_deg = 45, speed_dps = 350 }',
    ],
    ['[imu]', setting('type', imu, '`twinhelm calibrate imu` finds how it is mounted')],
    [
      '[tracker]',
      setting('type', tracker, 'camera, pixy2, huskylens, json-lines or none'),
      ...(answers.camera?.tracker ?? []),
      ...(trackerPort === null ? [] : [setting('port', trackerPort)]),
      setting('horizontal_fov_deg', 60, '`twinhelm calibrate camera` measures it'),
    ],
    [
      '[follow]',
      ...(answers.camera?.follow ?? [
        setting('marker_id', 1, 'the signature or id that you taught the camera'),
        setting('marker_size_m', preset.follow.marker_size_m, 'a ball, or a square that faces the craft'),
      ]),
      setting('standoff_m', standoffM, "from the marker to the craft's centre"),
      setting('law', 'steering', 'steering or turn-rate'),
    ],
    ...navigationSections(navigation),
    ...radioSections(answers.radio),
    ['[kill_switch]', setting('pin', 2, 'held to GND; open or cut, the thrusters stop')].map((line) =>
      killSwitch ? line : `# ${line}`,
    ),
    [
      '# [battery]',
      `# ${setting('pin', 'A0')}`,
      `# ${setting('divider', 4.03, '10 k from the battery to the pin, 3.3 k from the pin to GND')}`,
      `# ${setting('low_v', 10.5, '3.5 V a cell')}`,
    ],
    ['# [lock_led]', '# red_pin = 7', '# green_pin = 8'],
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

/** Asks about the craft, and gives the text of its rig file, with its wiring table at the top. */
export async function composeRig(name: string, person: Person, ports: Pick<Ports, 'list'>): Promise<string> {
  const text = rigText(name, await askAbout(person, ports));
  const { control, hardware } = parseRig(text);
  // With neither sensor it can only be driven by hand, and need not stop by itself.
  const problem = (hardware.tracker ?? hardware.position) ? stoppingProblem(control) : null;
  if (problem !== null)
    throw new UserError(
      `${problem} For a craft that is only driven by hand, give --tracker none and no GPS.`,
    );
  const header = [
    'A twinhelm rig file. docs/rig-file.md lists every key.',
    '',
    'The wiring as first planned. Where the settings below differ, they are right.',
    ...wiringTable(hardware).map((line) => `  ${line}`),
  ];
  return `${header.map((line) => `# ${line}`.trimEnd()).join('\n')}\n\n${text}`;
}
