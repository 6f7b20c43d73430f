import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setKeys, updateRigFile, type Changes } from '../config/edit.js';
import { loadRig, parseRig } from '../config/rig.js';
import { saveFile } from '../config/save.js';
import { arenaOf } from '../control/modes/tune/arena.js';
import { roomProblem, LONGEST_TUNE_S } from '../control/modes/tune/tune.js';
import { UserError } from '../errors.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { printable } from '../printable.js';
import { loadRigAndDrivers } from '../run/load-drivers.js';
import type { Rig } from '../runtime/types.js';
import { describeFindings, findingsOf } from '../tuning/findings.js';
import { fitCraft } from '../tuning/fit.js';
import { personAtTerminal } from './prompts.js';
import { fromBoard, fromLog, fromSimulator, type TuneSource } from './tune-sources.js';
import type { RunFlags } from './open-run.js';

export interface TuneFlags extends RunFlags {
  readonly rig?: string;
  readonly sim?: boolean;
  readonly seed: number;
  readonly runThrusters?: boolean;
  readonly write?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

const NOTHING_TO_TUNE =
  'Tuning measures a hull and its thrusters, and this rig has neither. `twinhelm calibrate` sets up its turret and camera.';

function checkIsNew(out: string): void {
  if (!existsSync(out)) return;
  throw new UserError(
    `${out} exists already. Name a new file, or update that one with --rig ${out} --write.`,
  );
}

/** Finds what would spoil the end before anything moves. */
function checkCall(log: string | undefined, rig: Rig | null, { sim, write, out, record }: TuneFlags): void {
  if (rig?.control.hasThrusters === false) throw new UserError(NOTHING_TO_TUNE);
  if (log !== undefined && sim) throw new UserError('Give a log or --sim, not both.');
  if (out !== undefined && write !== undefined) {
    throw new UserError('--out writes a new file: leave out --write and --no-write.');
  }
  if (write && !rig?.path) {
    const cause = rig ? 'A preset cannot be changed' : '--write needs the rig file, as --rig FILE';
    throw new UserError(`${cause}. Give --out FILE to write a tuned copy.`);
  }
  if (out !== undefined) checkIsNew(out);
  if (out !== undefined && record !== undefined && resolve(out) === resolve(record)) {
    throw new UserError('--out and --record name the same file. Give each a name of its own.');
  }
  if (out !== undefined && !existsSync(dirname(out))) {
    throw new UserError(`Cannot write ${out}: its folder does not exist. Make it first.`);
  }
}

function briefing({ control }: Rig): string {
  const { startNearM, startFarM } = arenaOf(control);
  const way =
    control.thrusters.kind === 'forward-only'
      ? 'along an arc round the marker'
      : 'toward the marker and away';
  return [
    `The craft will arm itself and weave to and fro, ${way}, for up to ${LONGEST_TUNE_S} s.`,
    `Fix marker ${control.follow.markerId} so that it cannot move, ${startNearM.toFixed(1)} to ` +
      `${startFarM.toFixed(1)} m in front of the craft.`,
    `Clear the space from ${control.follow.standoffM.toFixed(1)} to ${control.tune.maxRangeM.toFixed(1)} m from the marker, and well to either side.`,
    'Move a stick to take over. To stop at once, press B on the gamepad, STOP in the cockpit, or Ctrl-C.',
  ].join('\n');
}

async function fromManoeuvres(rig: Rig | null, drivers: Drivers, flags: TuneFlags): Promise<TuneSource> {
  if (!rig) throw new UserError('Say which craft to tune with --rig, or give a log to tune from.');
  if (!rig.control.hasImu || !rig.control.camera) {
    const fix = rig.control.hasImu
      ? 'Add [tracker] to the rig file, or record a drive and give its log.'
      : 'Add [imu] to the rig file.';
    throw new UserError(`The manoeuvres need an IMU and a camera. ${fix}`);
  }
  const noRoom = roomProblem(rig.control);
  if (noRoom) throw new UserError(noRoom);
  console.error(briefing(rig));
  if (flags.sim) return fromSimulator(rig, drivers, flags.seed);
  const question = { flag: '--run-thrusters', text: 'Is everyone clear, and may the thrusters turn?' };
  const agreed = await personAtTerminal(flags).confirm(question);
  if (!agreed) throw new UserError('Nothing was moved.', 1);
  return fromBoard(rig, drivers, flags);
}

/** Throttles mean the same in two rigs only if they become the same pulses. */
function checkSameEscs(logged: Rig, rig: Rig): void {
  const keys = ['kind', 'minUs', 'stopUs', 'maxUs'] as const;
  if (keys.every((key) => logged.hardware.escs[key] === rig.hardware.escs[key])) return;
  throw new UserError(
    `The log was made on "${logged.name}", whose ESCs are of a different kind or use different pulse ` +
      'widths. Give a log of this craft as it is now, or leave out --rig.',
  );
}

/** Returns the file that was written, if any. */
async function save(rig: Rig, changes: Changes, { write, out, sim }: TuneFlags): Promise<string | null> {
  if (out !== undefined) {
    const { text } = parseRig(setKeys(rig.text, changes), out, { driverTypes: 'any' });
    // Minutes have passed since the first look.
    checkIsNew(out);
    saveFile(out, Buffer.from(text));
    return out;
  }
  const whose = sim ? "the simulated craft's values" : 'these values';
  // With nobody to ask, the values have been shown and that is all.
  const answerable = write !== undefined || (process.stdin.isTTY && process.stderr.isTTY);
  if (rig.path === null || !answerable) return null;
  const question = { flag: '--write', text: `Write ${whose} into ${printable(rig.path)}?` };
  if (!(await personAtTerminal({ write }).confirm(question))) return null;
  updateRigFile(rig.path, changes);
  return rig.path;
}

/** Fitting a log reads no sensor, and so needs no driver. */
async function rigToTune(
  log: string | undefined,
  flags: TuneFlags,
): Promise<{ rig: Rig | null; drivers: Drivers }> {
  if (flags.rig === undefined) return { rig: null, drivers: {} };
  if (log === undefined) return loadRigAndDrivers(flags.rig, flags.drivers);
  return { rig: loadRig(flags.rig, { driverTypes: 'any' }), drivers: {} };
}

export async function runTune(log: string | undefined, flags: TuneFlags): Promise<void> {
  const { rig: given, drivers } = await rigToTune(log, flags);
  checkCall(log, given, flags);
  const source = log === undefined ? await fromManoeuvres(given, drivers, flags) : fromLog(log);
  const rig = given ?? source.rig;
  checkSameEscs(source.rig, rig);

  const findings = findingsOf(fitCraft(source.rig, source.segments), rig, source.trueRig);
  console.error(`\n${describeFindings(findings)}\n`);
  const written = await save(rig, findings.changes, flags);
  const flag = rig.path === null ? '--out FILE' : '--write';
  const again =
    log === undefined && !flags.sim ? `tune from the log of this run, with ${flag}` : `add ${flag}`;
  console.error(
    written === null
      ? `No file was changed. To keep the values, ${again}.`
      : `Wrote ${written}. To try it in the simulator, run: twinhelm sim follow --rig ${written}`,
  );
  if (flags.json) console.log(JSON.stringify({ ...findings, written }));
}
