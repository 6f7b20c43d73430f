import type { WeatherName } from '../weather-names.js';
import type { Scenario } from './load.js';
import type { ScenarioFile } from './schema.js';

type Sections = 'craft' | 'wind' | 'chop' | 'sensors' | 'actuators';

/** Values for the keys that a scenario leaves out, and the least speed of the current. */
type Day = { readonly [Name in Sections]?: Partial<ScenarioFile[Name]> } & { readonly currentMps: number };

// From makers' data sheets, Fossen's model of the Otter and VRX's wind model where those give a size, and
// estimates otherwise. None was measured on water.
const CHEAP_PARTS = {
  craft: { left_to_right: 0.07 },
  sensors: {
    // 1.4 m on each axis.
    gps_wander_m: 1.4 * Math.SQRT2,
    gps_wander_s: 60,
    gps_speed_noise_mps: 0.1,
    gps_delay_s: 0.25,
    imu_scale: 0.03,
    imu_askew_deg: 2.5,
    gyro_drift_dps: 0.5,
    accel_offset_mps2: 0.4,
    vibration_mps2: 2,
    vibration_dps: 3,
    camera_delay_s: 0.08,
    light_slow: 0.07,
    light_fast: 0.03,
    barrel: 0.1,
    blind_every_s: 12,
    reflection: 0.5,
  },
  actuators: {
    servo_gain: 0.1,
    servo_centre_deg: 3,
    servo_backlash_deg: 1.5,
    esc_neutral_us: 12,
    esc_deadband_us: 15,
    esc_start_s: [0.2, 0.4],
    supply_low: 0.08,
    supply_sag: 0.08,
  },
} satisfies Omit<Day, 'currentMps'>;

const day = (windMps: number, height_m: number, period_s: number, currentMps: number): Day => ({
  ...CHEAP_PARTS,
  wind: { speed_mps: windMps },
  chop: { height_m, period_s },
  currentMps,
});

const DAYS: Record<Exclude<WeatherName, 'still'>, Day> = {
  calm: day(1, 0.01, 0.6, 0.02),
  breeze: day(3, 0.05, 0.9, 0.06),
  rough: day(6, 0.1, 1.25, 0.12),
};

/** The scenario on another day. With no name it keeps its own. */
export const withWeather = (scenario: Scenario, weather: WeatherName | undefined): Scenario =>
  weather === undefined ? scenario : { ...scenario, file: { ...scenario.file, weather } };

/** The file with its weather written out as keys. Its own keys win, but a current other than 0 is at least the day's. */
export function spellOutWeather(file: ScenarioFile): ScenarioFile {
  if (file.weather === 'still') return file;
  const { craft, wind, chop, sensors, actuators, currentMps } = DAYS[file.weather];
  const { speed_mps: own = currentMps, toward_deg = [-180, 180] as [number, number] } = file.current ?? {};
  const atLeast = (speedMps: number) => Math.max(speedMps, currentMps);
  return {
    ...file,
    craft: { ...craft, ...file.craft },
    wind: { ...wind, ...file.wind },
    chop: { ...chop, ...file.chop },
    sensors: { ...sensors, ...file.sensors },
    actuators: { ...actuators, ...file.actuators },
    current: {
      speed_mps: typeof own === 'number' ? own && atLeast(own) : [atLeast(own[0]), atLeast(own[1])],
      toward_deg,
    },
  };
}
