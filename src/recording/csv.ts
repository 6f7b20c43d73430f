import type { ControlConfig } from '../control/config.js';
import type { Controls } from '../control/inputs.js';
import type { Status } from '../control/outputs.js';
import { describe } from '../control/status.js';
import { createExportFile } from './export-file.js';
import type { ReplayedTick } from './replay.js';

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
  matches: (tick) => (tick.inStep ? tick.matches : null),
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
  latDeg: (_, { place }) => place?.latDeg,
  lonDeg: (_, { place }) => place?.lonDeg,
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
  const file = createExportFile(path, {
    name: 'csv',
    startBytes: HEADER.length + 1,
    isOurs: beginsLikeExport,
  });
  const columns = Object.values(COLUMNS);
  file.writeLine(HEADER);
  return {
    add(tick, config) {
      const status = describe(config, tick.state);
      file.writeLine(columns.map((column) => toText(column(tick, status))).join(','));
    },
    close: () => file.close(),
  };
}
