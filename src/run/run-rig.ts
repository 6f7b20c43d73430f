import { driverTypesOf } from '../config/driver-types.js';
import { loadRig } from '../config/rig.js';
import type { Craft } from '../runtime/types.js';
import { checkOptions, isText, isWhole, mustBe, type Rules, text, trueOrFalse } from './options.js';
import { cockpitOf, COMMON_RULES, type CommonOptions, say } from './program.js';
import { startRun } from './run.js';
import { logOptions, MAX_CAP_MB, MIN_CAP_MB } from './settings.js';

export interface RunOptions extends CommonOptions {
  /** The board's serial port, in place of the rig file's. */
  readonly port?: string;
  /** Accepts StandardFirmata, which cannot stop the craft if this computer dies. */
  readonly allowStockFirmata?: boolean;
  /** Keeps a log: in this file, or with `true` in the folder of logs. */
  readonly record?: string | boolean;
  /** Keeps a log in this folder, in place of the usual one. */
  readonly logDir?: string;
  /** The folder's oldest logs are removed beyond this total. */
  readonly logCapMb?: number;
}

const RULES: Rules<RunOptions> = {
  ...COMMON_RULES,
  port: text("the board's serial port, such as '/dev/ttyACM0'. The cockpit's port is cockpitPort"),
  allowStockFirmata: trueOrFalse,
  record: mustBe("true, false or a file's path", (value) => typeof value === 'boolean' || isText(value)),
  logDir: text("a folder's path. For the usual folder, give record: true"),
  logCapMb: mustBe(`a whole number from ${MIN_CAP_MB} to ${MAX_CAP_MB}`, (value) =>
    isWhole(value, MIN_CAP_MB, MAX_CAP_MB),
  ),
};

// Released programs may pass one object to both calls, so these of launch's cannot be refused.
const IGNORED = ['trueRig', 'scenario', 'seed', 'board'];

/**
 * Runs a rig on real hardware. The craft starts disarmed and waits for devices that are absent.
 * Its thrusters stop when this process ends, whether by a signal, an uncaught error or `process.exit`.
 */
export async function runRig(options: RunOptions): Promise<Craft> {
  const given = checkOptions('runRig', "{ rig: 'boat' }", options, RULES, IGNORED);
  const { record, logDir, logCapMb } = given;
  const file = typeof record === 'string' ? record : undefined;
  const log = (record ?? logDir) ? logOptions({ record: file, logDir, logCapMb }) : null;
  const cockpit = cockpitOf(given);
  const rig = loadRig(given.rig, { driverTypes: driverTypesOf(given.drivers) });
  const run = await startRun({
    ...given,
    rig,
    cockpit,
    log,
    say: (cockpit ?? log) ? say : undefined,
    waitsForCockpit: true,
  });
  return run.craft;
}
