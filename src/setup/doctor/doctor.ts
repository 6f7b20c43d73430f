import type { Host } from '../../hardware/host.js';
import type { Rig } from '../../runtime/types.js';
import * as board from './board-checks.js';
import type { Verdict } from './check.js';
import * as devices from './device-checks.js';
import { examine } from './examine.js';

export interface Report {
  /** False if any check failed. Warnings do not count. */
  readonly passed: boolean;
  readonly checks: readonly (Verdict & { readonly name: string })[];
}

// The promise is 15 s. A computer that is slow to start still gets the time that one port's verdict takes.
const WITHIN_S = 13;
const MIN_S = 7;

/**
 * Checks each part of the rig, in the order in which one depends on another. It never arms.
 * `spentS` is how long the user has waited already.
 */
export async function doctor(
  rig: Rig,
  host: Host,
  { allowStockFirmata = false, spentS = 0 } = {},
): Promise<Report> {
  const findings = await examine(rig.hardware, host, Math.max(WITHIN_S - spentS, MIN_S));
  const verdicts: Record<string, Verdict> = {
    port: board.checkPort(findings),
    permission: board.checkPermission(findings),
    firmware: board.checkFirmware(findings, allowStockFirmata),
    link: board.checkLink(findings),
    latency: board.checkLatency(findings),
    i2c: board.checkI2c(findings, rig),
    imu: devices.checkImu(findings),
    camera: devices.checkCamera(findings, rig),
    position: devices.checkPosition(findings),
    gamepad: devices.checkGamepad(findings, rig),
    battery: board.checkBattery(findings, rig),
    'kill-switch': board.checkKillSwitch(findings, rig),
  };
  const checks = Object.entries(verdicts).map(([name, verdict]) => ({ name, ...verdict }));
  return { passed: checks.every(({ verdict }) => verdict !== 'fail'), checks };
}

const LABELS = { ok: 'ok', warning: 'WARN', fail: 'FAIL', skip: '-' };

export function formatReport({ checks }: Report): string {
  const lines = checks.flatMap(({ name, verdict, detail, fix }) => [
    `${LABELS[verdict].padEnd(6)}${name.padEnd(13)}${detail}`,
    ...(fix === null ? [] : [`${' '.repeat(19)}Fix: ${fix}`]),
  ]);
  const count = (wanted: Verdict['verdict']) => checks.filter(({ verdict }) => verdict === wanted).length;
  const warnings = count('warning') === 1 ? '1 warning' : `${count('warning') || 'no'} warnings`;
  return `${lines.join('\n')}\n\n${count('fail') || 'Nothing'} failed, with ${warnings}.`;
}
