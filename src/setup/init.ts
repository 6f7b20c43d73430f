import { RIG_FORMAT } from '../config/rig-names.js';
import type { RigFile } from '../config/rig-schema.js';
import { loadRig, parseRig, parseRigFile } from '../config/rig.js';
import { stoppingProblem } from '../control/model/stopping.js';
import { UserError } from '../errors.js';
import type { BoardType } from '../hardware/config.js';
import type { Ports } from '../hardware/host.js';
import { BOARD_PROFILES, boardOfUsbId } from '../hardware/profiles.js';
import { askCamera } from './init/camera.js';
import { askDrive, thrusterSection } from './init/drive.js';
import { craftSection } from './init/hull.js';
import { askNavigation, HEADER_UART, navigationSections } from './init/navigation.js';
import { askRadio, radioSections } from './init/radio.js';
import { setting } from './init/setting.js';
import type { Person } from './person.js';
import { wiringTable } from './wiring.js';

const CRAFTS = {
  boat: 'a hull in water',
  hovercraft: 'slides on a cushion of air, with a little drag',
  'air-table': 'a puck on an air table, with almost no drag',
  'small-table': 'a small puck, for an air-hockey table of 2.1 by 1.2 m',
  'fixed-camera': 'a boat with no turret, which turns to look',
  'desk-turret': 'a turret alone, with no thrusters',
};
const BOARDS: Record<BoardType, string> = {
  uno: 'Uno, or a clone',
  nano: 'Nano',
  'nano-old': 'Nano with the old bootloader, as most clones have',
  mega: 'Mega 2560',
};
// A hull is about three times as long as its thrusters are apart, so this leaves most of a length ahead of the bow.
const STANDOFF_WIDTHS = 4;
const IMUS = { mpu6050: 'or a clone or similar chip', bno055: 'Bosch BNO055', none: 'manual driving only' };
const TRACKERS = {
  camera: 'a Pi camera or a USB webcam',
  pixy2: 'Pixy2 or 2.1, on I2C',
  huskylens: 'HuskyLens, on I2C',
  'json-lines': 'an OpenMV or your own script',
  none: 'no marker following',
};

const askStandoff = (
  person: Person,
  { follow, thrusters }: RigFile,
  separationM: number,
): Promise<number> => {
  // A preset for a small space stands off by fewer widths.
  const widths = Math.min(STANDOFF_WIDTHS, follow.standoff_m / thrusters.separation_m);
  return person.number(
    {
      flag: '--standoff-m',
      text: "How far from a marker should the craft's centre stop, in metres?",
      usual: Math.max(follow.standoff_m, Number((widths * separationM).toPrecision(2))),
      optional: true,
    },
    follow.marker_size_m,
    100,
  );
};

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
  const drive = preset.hasThrusters ? await askDrive(person, preset) : null;
  const imu = await person.choose(
    {
      flag: '--imu',
      text: 'Which IMU (the motion sensor, with a gyro)?',
      ...(drive ? { usual: 'mpu6050' } : { usual: 'none', optional: true }),
    },
    drive ? IMUS : { ...IMUS, none: 'a turret that stands still does not need one' },
  );
  const tracker = await person.choose({ flag: '--tracker', text: 'Which camera?', usual: 'pixy2' }, TRACKERS);
  const camera = tracker === 'camera' ? await askCamera(person, preset.follow.marker_size_m) : null;
  const port = { flag: '--tracker-port', text: 'Which serial port or pipe is it on?', usual: HEADER_UART };
  const trackerPort = tracker === 'json-lines' ? await person.text(port) : null;
  const standoffM = drive && (await askStandoff(person, preset, drive.separationM));
  const navigation = drive && (await askNavigation(person, { hasCamera: tracker !== 'none', trackerPort }));
  const radio = await askRadio(person, [trackerPort, navigation?.gpsPort ?? null]);
  const killSwitch =
    drive && (await person.confirm({ flag: '--kill-switch', text: 'Is there a kill switch?', usual: false }));
  return {
    preset,
    board,
    drive,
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

const TURRET_SECTION = [
  '[turret]',
  '# The servo is at min_deg for a pulse of min_us, and at max_deg for max_us. Check that yours turn that far.',
  '# Positive pan is left and positive tilt is up. `twinhelm calibrate servos` finds each direction and centre.',
  'pan = { pin = 5, min_us = 600, max_us = 2400, min_deg = -90, max_deg = 90, speed_dps = 350 }',
  'tilt = { pin = 6, min_us = 1200, max_us = 1950, min_deg = -30, max_deg = 45, speed_dps = 350 }',
];

function boardSection({ preset, board }: Answers): string[] {
  const unusedPins = preset.hasThrusters ? preset.board.unused_pins : BOARD_PROFILES[board].escPins;
  return [
    '[board]',
    setting('type', board, 'uno, nano, nano-old or mega'),
    setting('port', 'auto', "or the port's path, such as /dev/ttyACM0"),
    ...(unusedPins
      ? [
          setting(
            'unused_pins',
            [...unusedPins],
            'leave these unconnected, because the firmware of release 0.1.0 sends pulses on them',
          ),
        ]
      : []),
  ];
}

function rigText(name: string, answers: Answers): string {
  const { preset, board, drive, imu, tracker, trackerPort, standoffM, navigation, killSwitch } = answers;
  const sections = [
    [setting('format', RIG_FORMAT), setting('name', name)],
    boardSection(answers),
    ...(drive ? [craftSection(drive.hull), thrusterSection(preset, board, drive)] : []),
    ...(preset.hasTurret ? [TURRET_SECTION] : []),
    ['[imu]', setting('type', imu, '`twinhelm calibrate imu` finds how it is mounted')],
    [
      '[tracker]',
      setting('type', tracker, 'camera, pixy2, huskylens, json-lines or none'),
      ...(answers.camera?.tracker ?? []),
      ...(trackerPort === null ? [] : [setting('port', trackerPort)]),
      setting('horizontal_fov_deg', 60, 'the field of view; `twinhelm calibrate camera` measures it'),
      ...(preset.hasTurret ? [] : [setting('tilt_deg', 0, "the camera's angle above level")]),
    ],
    [
      '[follow]',
      ...(answers.camera?.follow ?? [
        setting('marker_id', 1, 'the signature or id that you taught the camera'),
        setting(
          'marker_size_m',
          preset.follow.marker_size_m,
          'the width of a ball, or of a square that faces the craft',
        ),
      ]),
      ...(standoffM === null
        ? [
            setting(
              'search_s',
              preset.follow.search_s,
              'how long the turret searches for a marker that it cannot see',
            ),
          ]
        : [
            setting('standoff_m', standoffM, "the craft's centre stops this far from the marker"),
            setting('law', 'steering', 'how it steers to the marker: steering or turn-rate'),
          ]),
    ],
    ...(navigation
      ? navigationSections(navigation)
      : [
          [
            '[safety]',
            setting(
              'unattended_s',
              preset.safety.unattended_s,
              'follow mode ends after this long with no sign of an operator',
            ),
          ],
        ]),
    ...(preset.sim.scenario
      ? [['[sim]', setting('scenario', preset.sim.scenario, 'the scenario that `twinhelm sim` runs')]]
      : []),
    ...radioSections(answers.radio),
    [
      '[kill_switch]',
      setting('pin', 2, 'the switch joins this pin to GND; if it opens or a wire breaks, the thrusters stop'),
    ].map((line) => (killSwitch ? line : `# ${line}`)),
    [
      '# [battery]',
      `# ${setting('pin', 'A0')}`,
      `# ${setting('divider', 4.03, 'resistors: 10 k from the battery to the pin, 3.3 k from the pin to GND')}`,
      `# ${setting('low_v', 10.5, '3.5 V for each cell')}`,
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
    'A twinhelm rig file. docs/rig-reference.md lists every key.',
    '',
    'This is the wiring that `twinhelm init` planned. If the settings below differ, trust the settings.',
    ...wiringTable(hardware).map((line) => `  ${line}`),
  ];
  return `${header.map((line) => `# ${line}`.trimEnd()).join('\n')}\n\n${text}`;
}
