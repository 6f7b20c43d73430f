// The questions about a GPS, a compass, home and a fence, and their sections of the rig file.
import type { DEVICE_TYPES } from '../../config/rig-names.js';
import type { Person } from '../person.js';
import { setting } from './setting.js';

export const HEADER_UART = '/dev/serial0';

const COMPASSES: Record<(typeof DEVICE_TYPES.compass)[number], string> = {
  none: 'with a GPS, the craft finds its heading by a short straight run',
  auto: 'the one in a GPS puck: any of the next four',
  qmc5883l: 'QMC5883L',
  qmc5883p: 'QMC5883P',
  hmc5883l: 'HMC5883L',
  ist8310: 'IST8310',
  ak8963: 'the one inside an MPU-9250',
  bno055: 'the one inside a BNO055',
};

interface Camera {
  readonly hasCamera: boolean;
  readonly trackerPort: string | null;
}

async function askGpsPort(person: Person, trackerPort: string | null): Promise<string | null> {
  if (!(await person.confirm({ flag: '--gps', text: 'Is there a GPS?', usual: false, optional: true })))
    return null;
  const usual = trackerPort === HEADER_UART ? '/dev/ttyUSB0' : HEADER_UART;
  const text = "Which serial port is it on? (a Pi 5's header is /dev/ttyAMA0)";
  return person.text({ flag: '--gps-port', text, usual, optional: true });
}

function askHome(person: Person, hasGps: boolean, hasCamera: boolean): Promise<string> {
  return person.choose<string>(
    {
      flag: '--home',
      text: 'Where is home?',
      usual: hasGps ? 'launch' : 'none',
      optional: true,
      advice: 'The launch needs --gps, and a marker needs a camera.',
    },
    {
      ...(hasGps && { launch: 'where it is first armed' }),
      ...(hasCamera && { marker: 'a second marker, with the id 2' }),
      none: 'it never returns by itself',
    },
  );
}

export async function askNavigation(person: Person, { hasCamera, trackerPort }: Camera) {
  const gpsPort = await askGpsPort(person, trackerPort);
  const compass = await person.choose(
    { flag: '--compass', text: 'Which compass?', usual: 'none', optional: true },
    COMPASSES,
  );
  const home = await askHome(person, gpsPort !== null, hasCamera);
  const text = 'How far from the launch may it go, in metres? (0 for no fence)';
  const fenceM =
    gpsPort === null
      ? 0
      : await person.number({ flag: '--fence-m', text, usual: 0, optional: true }, 0, 100_000);
  return { gpsPort, compass, home, fenceM };
}

export function navigationSections({
  gpsPort,
  compass,
  home,
  fenceM,
}: Awaited<ReturnType<typeof askNavigation>>): string[][] {
  const operatorLost =
    home === 'none'
      ? setting('operator_lost', 'hold', 'out of range, it keeps its place; or stop, return or continue')
      : setting('operator_lost', 'return', 'out of range, it drives home; or stop, hold or continue');
  return [
    gpsPort !== null && [
      '[position]',
      setting('type', 'nmea'),
      setting('port', gpsPort, "on a Pi 5 the header's port is /dev/ttyAMA0"),
    ],
    compass !== 'none' && [
      '[compass]',
      setting('type', compass, '`twinhelm calibrate compass` finds its mounting and iron'),
    ],
    home === 'launch' && ['[home]', setting('type', 'arming-position', 'the launch')],
    home === 'marker' && [
      '[home]',
      setting('marker_id', 2, 'teach the camera this marker too, or print this tag'),
    ],
    gpsPort !== null && ['[hold]', setting('radius_m', 2, 'it drifts this far before it drives back')],
    fenceM > 0 && ['[fence]', setting('radius_m', fenceM, 'from the launch')],
    gpsPort !== null && ['[safety]', operatorLost],
  ].filter((section) => section !== false);
}
