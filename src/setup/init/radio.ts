// The questions about an RC receiver, and its section of the rig file.
import type { Person } from '../person.js';
import { HEADER_UART } from './navigation.js';
import { setting } from './setting.js';

const RADIOS = {
  none: 'you drive with a gamepad or the cockpit',
  crsf: 'ExpressLRS or Crossfire',
  sbus: 'FrSky, Futaba and others; it needs an inverter',
};

/** `takenPorts` are those that other devices have been given. */
export async function askRadio(person: Person, takenPorts: readonly (string | null)[]) {
  const protocol = await person.choose(
    { flag: '--rc', text: 'Is there an RC receiver?', usual: 'none', optional: true },
    RADIOS,
  );
  if (protocol === 'none') return null;
  const usual = [HEADER_UART, '/dev/ttyUSB0', '/dev/ttyUSB1'].find((path) => !takenPorts.includes(path));
  const text = "Which serial port is it on? (on a Pi 5's header pins it is /dev/ttyAMA0)";
  return { protocol, port: await person.text({ flag: '--rc-port', text, usual, optional: true }) };
}

export const radioSections = (radio: Awaited<ReturnType<typeof askRadio>>): string[][] =>
  radio
    ? [
        [
          '[rc]',
          '# Channel 1 turns, 2 is thrust, 5 arms and 6 chooses the mode. `twinhelm calibrate radio` finds yours.',
          setting('protocol', radio.protocol, 'crsf or sbus'),
          setting('port', radio.port, "docs/radio.md says which of the Pi's ports will do"),
        ],
      ]
    : [];
