import { busDevicesOf, usualI2cKhz } from '../../bus-budget.js';
import { type HardwareConfig, hasTurret, type ServoWiring } from '../../config.js';
import { BOARD_PROFILES } from '../../profiles.js';
import {
  type BoardSetup,
  type BoardStatus,
  PROTOCOL_VERSION,
  type Trip,
  type ConfigureVerdict,
  type Welcome,
} from '../../wire/index.js';
import { type LinkFault, WAS_RESET } from '../faults.js';
import type { PinFrame } from '../outputs.js';

// What we tell our firmware about the rig, and what its answers mean to a user.

/** The first firmware must pulse four pins, so the pair that the rig lacks goes on two that have nothing on them. */
export function withUnusedPins(config: HardwareConfig): HardwareConfig {
  const { board, escs, pan, tilt } = config;
  if (!board.unusedPins) return config;
  const [first, second] = board.unusedPins;
  return hasTurret(config)
    ? {
        ...config,
        escs: { ...escs, left: { ...escs.left, pin: first }, right: { ...escs.right, pin: second } },
      }
    : { ...config, pan: { ...pan, pin: first }, tilt: { ...tilt, pin: second } };
}

export function boardSetup(config: HardwareConfig, rest: PinFrame): BoardSetup {
  const { left, right, minUs, stopUs, maxUs, pulseHz } = config.escs;
  const servo = ({ pin, minUs, maxUs }: ServoWiring, parkUs: number) => ({ pin, minUs, parkUs, maxUs });
  return {
    escs: { leftPin: left.pin, rightPin: right.pin, minUs, stopUs, maxUs, pulseHz },
    pan: servo(config.pan, rest.panUs),
    tilt: servo(config.tilt, rest.tiltUs),
    killPin: config.killSwitch?.pin ?? null,
    indicatorPins: [config.lockLed?.redPin ?? null, config.lockLed?.greenPin ?? null],
    analogChannels: config.battery ? [config.battery.channel] : [],
    i2cKhz: config.board.i2cKhz ?? usualI2cKhz(busDevicesOf(config)),
    watchdogMayReset: BOARD_PROFILES[config.board.type].survivesWatchdogReset,
  };
}

export function welcomeFault(
  path: string,
  config: HardwareConfig,
  { protocol, chip }: Welcome,
): LinkFault | null {
  if (protocol !== PROTOCOL_VERSION) {
    return {
      kind: 'wrong-version',
      reason:
        `The firmware on ${path} speaks protocol ${protocol}, but this twinhelm speaks ` +
        `${PROTOCOL_VERSION}: load the matching firmware with \`twinhelm flash\`.`,
    };
  }
  if (chip === BOARD_PROFILES[config.board.type].chip) return null;
  const found = chip === 'atmega2560' ? 'a Mega' : 'an Uno or a Nano';
  return {
    kind: 'wrong-board',
    reason: `The board on ${path} is ${found}, but the rig file says "${config.board.type}": correct its board type and pins.`,
  };
}

export const refusedFault = (verdict: ConfigureVerdict): LinkFault => ({
  kind: 'settings-refused',
  reason: `The board refused the rig's settings (${verdict}): check ${verdict === 'bad-i2c-rate' ? 'board.i2c_khz' : 'the pins and pulse widths'} in the rig file.`,
});

export const resetFault = ({ resetCause, trip }: BoardStatus): LinkFault =>
  resetCause === 'watchdog' || trip === 'watchdog'
    ? {
        kind: 'reset',
        reason: 'The board hung and its watchdog restarted it: check its power and the I2C wiring.',
      }
    : WAS_RESET;

export const TRIP_REASONS: Readonly<Record<Trip, string | null>> = {
  none: null,
  deadline:
    'The board stopped the thrusters because commands came too late: ' +
    'check the USB cable, and whether this computer is overloaded.',
  'kill-switch': 'The kill switch stopped the thrusters.',
  watchdog: 'The board hung and its watchdog stopped the thrusters: check its power and the I2C wiring.',
  'new-session': 'The board stopped the thrusters because the connection was restarted.',
};
