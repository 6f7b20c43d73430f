import type { Drivers } from '../../hardware/devices/driver.js';
import type { Host } from '../../hardware/host.js';
import type { Rig } from '../../runtime/types.js';
import * as board from './board-checks.js';
import type { CheckVerdict } from './check.js';
import { checkComputer } from './computer-check.js';
import * as devices from './device-checks.js';
import { examine } from './examine.js';
import { checkLoop } from './loop-check.js';
import { checkRadio } from './radio-check.js';

export interface DoctorReport {
  /** False if any check failed. Warnings do not count. */
  readonly passed: boolean;
  readonly checks: readonly (CheckVerdict & { readonly name: string })[];
}

interface DoctorOptions {
  readonly allowStockFirmata?: boolean;
  /** How long the user has waited already. */
  readonly spentS?: number;
  readonly drivers?: Drivers;
}

// The promise is 15 s. A computer that is slow to start still gets the time that one port's verdict takes.
const WITHIN_S = 13;
const MIN_S = 7;

/** Checks each part of the rig, in the order in which one depends on another. It never arms. */
export async function doctor(
  rig: Rig,
  host: Host,
  { allowStockFirmata = false, spentS = 0, drivers }: DoctorOptions = {},
): Promise<DoctorReport> {
  const observations = await examine(rig, host, Math.max(WITHIN_S - spentS, MIN_S), drivers);
  const compass = devices.checkCompass(observations, rig);
  const { rc } = rig.hardware;
  const radio = rc && observations.radio && checkRadio(observations.radio, rc);
  const verdicts: Record<string, CheckVerdict> = {
    port: board.checkPort(observations),
    permission: board.checkPermission(observations),
    firmware: board.checkFirmware(observations, allowStockFirmata, rig.control.hasThrusters),
    link: board.checkLink(observations),
    latency: board.checkLatency(observations),
    i2c: board.checkI2c(observations, rig),
    imu: devices.checkImu(observations),
    loop: checkLoop(observations.loop, observations.sensors.imu?.problem ?? null, rig),
    camera: devices.checkCamera(observations, rig),
    position: devices.checkPosition(observations),
    ...(compass && { compass }),
    gamepad: devices.checkGamepad(observations, rig),
    ...(radio && { radio }),
    battery: board.checkBattery(observations, rig),
    'kill-switch': board.checkKillSwitch(observations, rig),
    ...(host.computer && {
      computer: checkComputer(observations, rig.hardware, host.ports, host.computer()),
    }),
  };
  const checks = Object.entries(verdicts).map(([name, verdict]) => ({ name, ...verdict }));
  return { passed: checks.every(({ verdict }) => verdict !== 'fail'), checks };
}

const LABELS = { ok: 'ok', warning: 'WARN', fail: 'FAIL', skip: '-' };

export function formatReport({ checks }: DoctorReport): string {
  const lines = checks.flatMap(({ name, verdict, detail, fix }) => [
    `${LABELS[verdict].padEnd(6)}${name.padEnd(13)}${detail}`,
    ...(fix === null ? [] : [`${' '.repeat(19)}Fix: ${fix}`]),
  ]);
  const count = (wanted: CheckVerdict['verdict']) =>
    checks.filter(({ verdict }) => verdict === wanted).length;
  const warnings = count('warning') === 1 ? '1 warning' : `${count('warning') || 'no'} warnings`;
  return `${lines.join('\n')}\n\n${count('fail') || 'Nothing'} failed, with ${warnings}.`;
}
