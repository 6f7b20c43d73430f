import * as z from 'zod';
import { choice, type Problem, type ValidPart } from '../../config/toml.js';
import { DRIVING_MODES } from '../../control/inputs.js';
import { amountProblem, FAULT_NAMES } from '../faults.js';
import { WEATHER_NAMES } from '../weather-names.js';
import { between, drawn } from './drawn.js';
import { MARKER_MEASURES, MEASURE_NAMES } from './measures.js';

// Every key of a scenario file, as docs/simulator-reference.md lists them. A key once released stays for good.

const SCENARIO_FORMAT = 1;

const table = z.strictObject;
const list = <Item extends z.ZodType>(item: Item, max: number) => z.array(item).max(max).default([]);

const FARTHEST = 10_000;
const seconds = between(0, 86_400);
const size = z.number().positive().max(FARTHEST);
const point = z.tuple([between(-FARTHEST, FARTHEST), between(-FARTHEST, FARTHEST)]);
const angle = drawn(-360, 360);
const speed = { speed_share: between(0.01, 10).optional(), speed_mps: between(0.001, 20).optional() };
const swing = table({ amplitude_deg: between(0, 180), hz: between(0.01, 5) }).optional();
const markerNumber = z.int().min(1);

const craft = table({
  at: point.default([0, 0]),
  heading_deg: angle.default(0),
  differs_by: between(0, 0.9).default(0.2),
  left_to_right: between(0, 1).optional(),
  held: z.boolean().default(false),
  roll: swing,
  pitch: swing,
  yaw: swing,
  afloat: z.boolean().optional(),
  wind_area_m2: z.tuple([between(0, 100), between(0, 100)]).optional(),
  wind_centre: drawn(-0.5, 0.5).optional(),
  added_mass_kg: z.tuple([between(0, 10_000), between(0, 10_000)]).optional(),
  added_inertia_kgm2: between(0, 10_000).optional(),
});

// Here and below, a key with no default takes its value from the weather.
const wind = table({
  speed_mps: drawn(0, 30).optional(),
  toward_deg: angle.default([-180, 180]),
  gusts: between(0, 1).default(0.25),
  wander_deg: between(0, 180).default(15),
});

const chop = table({
  height_m: between(0, 2).optional(),
  period_s: between(0.2, 20).optional(),
  spread_deg: between(0, 180).default(35),
});

const actuators = table({
  servo_gain: between(0, 0.5).optional(),
  servo_centre_deg: between(0, 45).optional(),
  servo_backlash_deg: between(0, 20).optional(),
  esc_neutral_us: between(0, 100).optional(),
  esc_deadband_us: between(0, 100).optional(),
  esc_start_s: drawn(0, 5).optional(),
  supply_low: between(0, 0.5).optional(),
  supply_sag: between(0, 0.5).optional(),
});

const sensors = table({
  camera_delay_s: between(0, 1).optional(),
  pixel_noise_px: between(0, 50).optional(),
  dropped_frames: between(0, 1).optional(),
  light_slow: between(0, 0.5).optional(),
  light_fast: between(0, 0.5).optional(),
  barrel: between(0, 0.5).optional(),
  blind_every_s: seconds.optional(),
  reflection: between(0, 2).optional(),
  json_boxes: z.boolean().optional(),
  gps_wander_m: between(0, 50).optional(),
  gps_wander_s: between(0.1, 86_400).optional(),
  gps_speed_noise_mps: between(0, 5).optional(),
  gps_delay_s: between(0, 5).optional(),
  // At 9600 baud there is no room for more.
  gps_hz: between(0.2, 5).optional(),
  gps_ublox: z.enum(['m8', 'm10']).optional(),
  gps_baud: z.int().min(4800).max(921_600).optional(),
  imu_scale: between(0, 0.5).optional(),
  imu_askew_deg: between(0, 45).optional(),
  gyro_drift_dps: between(0, 20).optional(),
  accel_offset_mps2: between(0, 5).optional(),
  vibration_mps2: between(0, 50).optional(),
  vibration_dps: between(0, 100).optional(),
});

const marker = table({
  id: z
    .union([z.int().min(0).max(65535), choice(['follow', 'seek', 'home', 'other'])], {
      error: 'must be a whole number, or "follow", "seek", "home" or "other".',
    })
    .default('follow'),
  at: point.optional(),
  range: drawn(0, FARTHEST).optional(),
  bearing_deg: angle.optional(),
  height: drawn(-100, 100).optional(),
  size_factor: between(0.01, 100).default(1),
  motion: choice(['still', 'figure-eight', 'wander', 'loop']).default('still'),
  reach: size.optional(),
  box: z.tuple([size, size]).optional(),
  through: z.array(point).min(2).max(10_000).optional(),
  ...speed,
});

const step = table({
  at_s: seconds.default(0),
  for_s: seconds.optional(),
  press: choice(['arm', 'stop']).optional(),
  mode: choice(DRIVING_MODES).optional(),
  thrust: between(-1, 1).optional(),
  turn: between(-1, 1).optional(),
  keys: choice(['left', 'right', 'both', 'none']).optional(),
  fly_through: z.array(point).min(1).max(10_000).optional(),
  fault: choice(FAULT_NAMES).optional(),
  amount: z.number().optional(),
  marker: markerNumber.optional(),
  move_to: point.optional(),
  ...speed,
});

const check = table({
  measure: choice(MEASURE_NAMES),
  name: z.string().trim().min(1).max(100).optional(),
  at_least: z.number().optional(),
  at_most: z.number().optional(),
  from_s: seconds.default(0),
  to_s: seconds.optional(),
  marker: markerNumber.default(1),
  mode: choice(['disarmed', ...DRIVING_MODES]).optional(),
  as_gps_sees: z.boolean().default(false),
});

export const scenarioSchema = table({
  format: z
    .int()
    .min(1)
    .max(SCENARIO_FORMAT, 'says that this file is for a newer twinhelm. Update twinhelm to read it.')
    .default(1),
  description: z.string().trim().max(300).default(''),
  distances: choice(['metres', 'meters', 'standoffs']).default('metres'),
  duration_s: seconds.default(60),
  laps: between(0, 100).default(0),
  ends_after: choice([...DRIVING_MODES, 'flight']).optional(),
  rig: z.record(z.string(), z.unknown()).default({}),
  craft: craft.prefault({}),
  current: table({ speed_mps: drawn(0, 10), toward_deg: angle.default([-180, 180]) }).optional(),
  weather: choice(WEATHER_NAMES).default('still'),
  wind: wind.prefault({}),
  chop: chop.prefault({}),
  table: table({
    size_m: z.tuple([size, size]).optional(),
    slope_deg: between(0, 10).default(0),
    downhill_deg: angle.default([-180, 180]),
  }).prefault({}),
  sensors: sensors.prefault({}),
  actuators: actuators.prefault({}),
  marker: list(marker, 100),
  wall: list(table({ through: z.array(point).min(2).max(1000) }), 100),
  obstacle: list(table({ at: point, radius: size }), 1000),
  step: list(step, 10_000),
  check: list(check, 100),
});

export type ScenarioFile = z.output<typeof scenarioSchema>;
export type MarkerEntry = ScenarioFile['marker'][number];
export type StepEntry = ScenarioFile['step'][number];
export type CheckEntry = ScenarioFile['check'][number];

type ReportProblem = (key: string | null, message: string) => void;

function checkMarker(entry: MarkerEntry, complain: ReportProblem): void {
  if (!entry.at && entry.range === undefined)
    complain(null, 'has no position. Give it at = [x, y], or a range.');
  for (const key of ['range', 'bearing_deg'] as const) {
    if (entry.at && entry[key] !== undefined) complain(key, 'cannot be given as well as at. Remove one.');
  }
  const needs = { 'figure-eight': 'reach', wander: 'box', loop: 'through' } as const;
  for (const [motion, key] of Object.entries(needs)) {
    if (entry.motion === motion && !entry[key]) complain('motion', `is "${motion}", which needs ${key}.`);
    if (entry.motion !== motion && entry[key]) complain(key, `does nothing without motion = "${motion}".`);
  }
}

function checkStep(entry: StepEntry, complain: ReportProblem): void {
  const { press, mode, thrust, turn, keys, fly_through, fault, move_to } = entry;
  if ([press, mode, thrust, turn, keys, fly_through, fault, move_to].every((value) => value === undefined)) {
    complain(null, 'does nothing. Give it press, mode, thrust, turn, keys, fly_through, fault or move_to.');
  }
  if (entry.amount !== undefined && !fault) complain('amount', 'does nothing without a fault.');
  const problem = fault && entry.amount !== undefined && amountProblem(fault, entry.amount);
  if (problem) complain('amount', problem);
}

function checkCheck(
  { measure, mode, at_least, at_most, from_s, to_s }: CheckEntry,
  complain: ReportProblem,
): void {
  if (measure === 'time-in-mode' && !mode) complain('measure', 'is "time-in-mode", which needs a mode.');
  if ((at_least ?? -Infinity) > (at_most ?? Infinity)) complain('at_least', 'is above at_most. Swap them.');
  if (from_s > (to_s ?? Infinity)) complain('from_s', 'is after to_s. Swap them.');
}

/** The rules between keys. */
export function checkScenario(file: ValidPart<ScenarioFile>): Problem[] {
  const problems: Problem[] = [];
  const about =
    (section: string, index: number): ReportProblem =>
    (key, message) =>
      problems.push({ path: key === null ? [section, index] : [section, index, key], message });
  const markers = file.marker?.length ?? Infinity;

  if (
    [file.marker, file.step, file.check, file.wall, file.obstacle].every((entries) => entries?.length === 0)
  ) {
    problems.push({
      path: [],
      message: 'has nothing in it to run. Add a [[marker]], a [[step]] or a [[check]].',
    });
  }
  file.marker?.forEach((entry, index) => checkMarker(entry, about('marker', index)));
  file.step?.forEach((entry, index) => checkStep(entry, about('step', index)));
  file.check?.forEach((entry, index) => checkCheck(entry, about('check', index)));
  for (const section of ['marker', 'step'] as const) {
    file[section]?.forEach((entry, index) => {
      if (!entry.speed_mps || !entry.speed_share) return;
      about(section, index)('speed_mps', 'cannot be given as well as speed_share. Remove one.');
    });
  }
  const needsMarker = (section: string, index: number, number: number) => {
    if (number <= markers) return;
    about(section, index)(null, `is about marker ${number}, but the file has ${markers}. Add a [[marker]].`);
  };
  file.step?.forEach((entry, index) => needsMarker('step', index, entry.move_to ? (entry.marker ?? 1) : 0));
  file.check?.forEach((entry, index) => {
    if (entry.measure in MARKER_MEASURES) needsMarker('check', index, entry.marker);
  });
  return problems;
}
