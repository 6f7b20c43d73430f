// The questions about a GPS, a compass, home and a fence, and their sections of the rig file.
import type { DEVICE_TYPES } from '../../config/rig-names.js';
import type { Person } from '../person.js';
import { setting } from './setting.js';

export const HEADER_UART = '/dev/serial0';

const COMPASSES: Record<(typeof DEVICE_TYPES.compass)[number], string> = {
  none: 'with a GPS, the craft finds its heading by driving straight for a moment',
  auto: 'the compass inside a GPS module: detects any of the next four',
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
  const text = "Which serial port is it on? (on a Pi 5's header pins it is /dev/ttyAMA0)";
  return person.text({ flag: '--gps-port', text, usual, optional: true });
}

function askHome(person: Person, hasGps: boolean, hasCamera: boolean): Promise<string> {
  return person.choose<string>(
    {
      flag: '--home',
      text: 'Where is home?',
      usual: hasGps ? 'launch' : 'none',
      optional: true,
      advice: 'Home at the launch point needs --gps, and a home marker needs a camera.',
    },
    {
      ...(hasGps && { launch: 'where the craft is first armed' }),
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
  const text = 'How far from the launch point may it go, in metres? (0 for no fence)';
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
      ? setting(
          'operator_lost',
          'hold',
          'if it loses contact with you, it holds its position; or stop, return or continue',
        )
      : setting(
          'operator_lost',
          'return',
          'if it loses contact with you, it drives home; or stop, hold or continue',
        );
  return [
    gpsPort !== null && [
      '[position]',
      setting('type', 'nmea'),
      setting('port', gpsPort, 'on a Pi 5, the port on the 40-pin header is /dev/ttyAMA0'),
    ],
    compass !== 'none' && [
      '[compass]',
      setting(
        'type',
        compass,
        '`twinhelm calibrate compass` finds how it is mounted, and corrects for nearby iron',
      ),
    ],
    home === 'launch' && ['[home]', setting('type', 'arming-position', 'the launch point')],
    home === 'marker' && [
      '[home]',
      setting('marker_id', 2, 'teach the camera this marker too, or print this tag'),
    ],
    gpsPort !== null && [
      '[hold]',
      setting('radius_m', 2, 'in hold mode, the craft may drift this far before it drives back'),
    ],
    fenceM > 0 && ['[fence]', setting('radius_m', fenceM, 'how far the craft may go from the launch point')],
    gpsPort !== null && ['[safety]', operatorLost],
  ].filter((section) => section !== false);
}
