// What runRig and launch have in common.
import type { CockpitOptions } from '../cockpit/options.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { printable } from '../printable.js';
import { driversRule } from './drivers.js';
import { isWhole, mustBe, type Rules, text, trueOrFalse } from './options.js';
import { listenOptions } from './settings.js';

export interface CommonOptions {
  /** A preset's name, or the path of a rig file. */
  readonly rig: string;
  /** A waypoint file for the path mode. */
  readonly path?: string;
  /** A route file for the mission mode. */
  readonly mission?: string;
  /** A JavaScript or TypeScript file whose default export is a `Behaviour`. It drives in place of `follow`. */
  readonly behaviour?: string;
  /** A joydev node or a FIFO, in place of the first gamepad. */
  readonly joystick?: string;
  /** Your own drivers, by the `type` that the rig file gives. */
  readonly drivers?: Drivers;
  /** Serves the cockpit, on its usual port or on this one. Port 0 is any that is free. */
  readonly cockpit?: boolean | number;
  readonly cockpitPort?: number;
  /** Where the cockpit listens, in place of loopback. '0.0.0.0' lets a phone in, with a token. */
  readonly cockpitHost?: string;
  /** Asks for a token on loopback too. */
  readonly cockpitToken?: boolean;
}

const isPort = (value: unknown): boolean => isWhole(value, 0, 65535);

export const COMMON_RULES: Rules<CommonOptions> = {
  rig: text("the path of a rig file, or a preset such as 'boat'"),
  path: text('the path of a waypoint file'),
  mission: text('the path of a route file'),
  behaviour: text("the path of a file that exports the function, such as 'chase.ts'"),
  joystick: text("a device's path"),
  drivers: driversRule,
  cockpit: mustBe(
    'true, false or a port from 0 to 65535',
    (value) => typeof value === 'boolean' || isPort(value),
  ),
  cockpitPort: mustBe('a port from 0 to 65535', isPort),
  cockpitHost: text("an address, such as '0.0.0.0'"),
  cockpitToken: trueOrFalse,
};

/** A program gets a cockpit only by asking for one, or by saying where it is to listen. */
export function cockpitOf({
  cockpit,
  cockpitPort,
  cockpitHost,
  cockpitToken,
}: CommonOptions): CockpitOptions | null {
  if (cockpit === false || (cockpit ?? cockpitPort ?? cockpitHost) === undefined) return null;
  const port = cockpitPort ?? (typeof cockpit === 'number' ? cockpit : undefined);
  return listenOptions({ cockpitPort: port, cockpitHost, cockpitToken });
}

/** The cockpit's link, the log's name and their warnings go where the commands put them. */
export const say = (line: string): void => console.error(printable(line));
