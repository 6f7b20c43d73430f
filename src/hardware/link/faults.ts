import { type HardwareConfig, hasThrusters, hasTurret } from '../config.js';
import type { StreamProblem } from '../host.js';

export type LinkFaultKind =
  | StreamProblem['kind']
  /** Not a verdict yet: the board may still be starting. */
  | 'connecting'
  | 'silent'
  | 'wrong-baud'
  | 'other-sketch'
  | 'stock-firmata'
  | 'wrong-version'
  | 'wrong-board'
  | 'settings-refused'
  | 'fell-silent'
  | 'reset';

/** Why the link is down, in one sentence that names the fix. */
export interface LinkFault {
  readonly kind: LinkFaultKind;
  readonly reason: string;
}

const FLASH = '`twinhelm flash`';
/** Arduino's Wire library starts at this, and StandardFirmata never changes it. */
const STOCK_I2C_KHZ = 100;

export const NO_BOARD: LinkFault = {
  kind: 'missing',
  reason:
    'Waiting for a board: none is on USB, so plug it in with a data cable, or name its port with --port.',
};

export const connecting = (path: string): LinkFault => ({
  kind: 'connecting',
  reason: `Waiting for the board on ${path} to answer.`,
});

export function portFault(path: string, { kind, detail }: StreamProblem): LinkFault {
  const reasons: Record<StreamProblem['kind'], string> = {
    missing: `Waiting for the board: the port ${path} does not exist, so plug the board in or correct the port's name.`,
    busy: `The port ${path} is busy: close the serial monitor, or the other twinhelm, that has it open.`,
    forbidden: `You have no permission to open ${path}: run \`sudo usermod -aG dialout $USER\`, then log in again.`,
    unplugged: `The board on ${path} was unplugged: check the USB cable, and that the servos have their own power.`,
    other: `The port ${path} cannot be opened (${detail}): check that it is the board's serial port.`,
  };
  return { kind, reason: reasons[kind] };
}

export const silent = (path: string): LinkFault => ({
  kind: 'silent',
  reason:
    `The port ${path} opens but is silent: ` +
    `check that it is the board's port, then load the firmware with ${FLASH}.`,
});

export const wrongBaud = (path: string): LinkFault => ({
  kind: 'wrong-baud',
  reason: `The board on ${path} sends unreadable bytes, so it is at the wrong baud rate: load the firmware with ${FLASH}.`,
});

export const otherSketch = (path: string, name: string | null): LinkFault => ({
  kind: 'other-sketch',
  reason: `The board on ${path} runs another sketch${name ? ` (${name})` : ''}: replace it with ${FLASH}.`,
});

/** Null when stock Firmata may be used. */
export function stockRefusal(path: string, config: HardwareConfig, allowed: boolean): LinkFault | null {
  if (config.sparePins.length > 0) {
    return {
      kind: 'stock-firmata',
      reason:
        `The board on ${path} runs stock StandardFirmata, which cannot switch a pin off when the ` +
        'link is lost, so it is always refused for a rig with [spare_pins]: ' +
        `load our firmware with ${FLASH}.`,
    };
  }
  const forwardOnly = config.escs.kind === 'forward-only';
  // With no thrusters there is nothing that a deadline would stop.
  if ((allowed || !hasThrusters(config)) && !forwardOnly) return stockClockRefusal(path, config);
  const why = forwardOnly
    ? 'which would start a forward-only ESC at half throttle and cannot stop the thrusters if this ' +
      `computer crashes, so it is always refused with such ESCs: load our firmware with ${FLASH}.`
    : 'which cannot stop the thrusters if this computer crashes: ' +
      `load our firmware with ${FLASH}, or accept that risk with --allow-stock-firmata.`;
  return { kind: 'stock-firmata', reason: `The board on ${path} runs stock StandardFirmata, ${why}` };
}

function stockClockRefusal(path: string, { board }: HardwareConfig): LinkFault | null {
  // The rig's clock is the most that its devices can take, so a slower bus does no harm.
  if (board.i2cKhz === undefined || board.i2cKhz >= STOCK_I2C_KHZ) return null;
  return {
    kind: 'stock-firmata',
    reason:
      `The board on ${path} runs stock StandardFirmata, whose I2C clock is fixed at ${STOCK_I2C_KHZ} kHz, ` +
      `but board.i2c_khz is ${board.i2cKhz}: load our firmware with ${FLASH}.`,
  };
}

/** Null when this revision of our firmware can do all that the rig asks of it. */
export function revisionRefusal(path: string, config: HardwareConfig, revision: number): LinkFault | null {
  if (revision > 0) return null;
  const tooOld = (what: string, otherwise = ''): LinkFault => ({
    kind: 'wrong-version',
    reason: `The firmware on ${path} is too old for ${what}: update it with ${FLASH}${otherwise}.`,
  });
  if (config.sparePins.length > 0) return tooOld("the rig file's [spare_pins]");
  if ((hasTurret(config) && hasThrusters(config)) || config.board.unusedPins) return null;
  const lacks = hasTurret(config) ? 'thrusters' : 'turret';
  return tooOld(
    `a rig with no ${lacks}`,
    ', or list two unconnected pins as board.unused_pins in the rig file',
  );
}

export const FELL_SILENT: LinkFault = {
  kind: 'fell-silent',
  reason: 'The link to the board fell silent: check the USB cable, and that the servos have their own power.',
};

export const WAS_RESET: LinkFault = {
  kind: 'reset',
  reason:
    'The board was reset, most often by a dip in its power supply: check that the servos have their own power.',
};
