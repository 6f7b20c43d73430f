import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { ControlConfig } from '../control/config.js';
import type { Controls } from '../control/inputs.js';
import type { Status } from '../control/outputs.js';
import { describe } from '../control/status.js';
import { UserError } from '../errors.js';
import { explainDiskError } from './disk-error.js';
import { holdsOtherData } from './replaceable.js';
import type { ReplayedTick } from './replay.js';
import { matches } from './report.js';

const ROWS_PER_WRITE = 500;

type Cell = string | number | boolean | null | undefined;

const controlsOf = ({ logged: { inputs } }: ReplayedTick): Controls | null =>
  inputs.operator.present ? inputs.operator.controls : null;

/** Scripts may count columns, so new ones go at the end. */
const COLUMNS: Record<string, (tick: ReplayedTick, status: Status) => Cell> = {
  tick: ({ logged }) => logged.index,
  timeS: ({ logged }) => logged.inputs.timeS,
  mode: (_, status) => status.mode,
  armed: ({ logged }) => logged.command.armed,
  left: ({ logged }) => logged.command.left,
  right: ({ logged }) => logged.command.right,
  panRad: ({ logged }) => logged.command.panRad,
  tiltRad: ({ logged }) => logged.command.tiltRad,
  replayedLeft: ({ command }) => command.left,
  replayedRight: ({ command }) => command.right,
  replayedPanRad: ({ command }) => command.panRad,
  replayedTiltRad: ({ command }) => command.tiltRad,
  matches: (tick) => (tick.inStep ? matches(tick) : null),
  stickThrust: (tick) => controlsOf(tick)?.thrust,
  stickTurn: (tick) => controlsOf(tick)?.turn,
  leftKey: (tick) => controlsOf(tick)?.leftKey,
  rightKey: (tick) => controlsOf(tick)?.rightKey,
  gyroZRadps: ({ logged }) => logged.inputs.imu.samples.at(-1)?.gyroRadps.z,
  yawRateRadps: (_, { estimate }) => estimate.yawRateRadps,
  wantedYawRateRadps: (_, { estimate }) => estimate.wantedYawRateRadps,
  headingRad: (_, { estimate }) => estimate.headingRad,
  xM: (_, { estimate }) => estimate.positionM.x,
  yM: (_, { estimate }) => estimate.positionM.y,
  rangeM: (_, { marker }) => marker?.rangeM,
  bearingRad: (_, { marker }) => marker?.bearingRad,
  fuel: (_, status) => status.fuel,
  health: (_, status) => status.health,
  batteryV: (_, status) => status.batteryV,
  events: ({ logged }) => logged.events.map((event) => event.text).join(' '),
};

function toText(cell: Cell): string {
  if (typeof cell !== 'string') return String(typeof cell === 'boolean' ? Number(cell) : (cell ?? ''));
  // A spreadsheet would run text that begins like a formula.
  const text = cell.replace(/^[=+\-@]/, "'$&");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export interface CsvExport {
  add(tick: ReplayedTick, config: ControlConfig): void;
  close(): void;
}

const HEADER = Object.keys(COLUMNS).join(',');
/** Every release's header begins with these. */
const FIRST_COLUMNS = 'tick,timeS,mode,armed,left,right,';

/** An earlier release wrote fewer columns. A table to which the user has added some is theirs. */
function beginsLikeExport(start: Buffer): boolean {
  const [header = ''] = start.toString('latin1').split('\n', 1);
  return header.startsWith(FIRST_COLUMNS) && HEADER.startsWith(header);
}

/** One row for each tick. It replaces an earlier export, and no other file. */
export function exportCsv(path: string): CsvExport {
  const attempt = <Result>(exitStatus: 1 | 2, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw new UserError(`${path} cannot be written: ${explainDiskError(error)}`, exitStatus);
    }
  };
  if (/\.mcap$/i.test(path) || holdsOtherData(path, HEADER.length + 1, beginsLikeExport)) {
    throw new UserError(
      `--csv ${path} would overwrite a log or another file that is not an earlier export. Give a new name that ends in .csv.`,
    );
  }
  const fd = attempt(2, () => openSync(path, 'w'));
  const columns = Object.values(COLUMNS);
  const rows = [`${HEADER}\n`];
  const flush = () => attempt(1, () => writeFileSync(fd, rows.splice(0).join('')));
  return {
    add(tick, config) {
      const status = describe(config, tick.state);
      rows.push(`${columns.map((column) => toText(column(tick, status))).join(',')}\n`);
      if (rows.length >= ROWS_PER_WRITE) flush();
    },
    close() {
      flush();
      closeSync(fd);
    },
  };
}
