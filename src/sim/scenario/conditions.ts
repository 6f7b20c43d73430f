import { GRAVITY_MPS2, toRad } from '../../control/math/scalar.js';
import { fromAngle, ZERO } from '../../control/math/vector.js';
import type { SensorFlaws } from '../devices/flaws.js';
import type { Random } from '../random.js';
import type { AddedMass } from '../world/hull.js';
import { floats, type ActuatorErrors, type CraftAsBuilt, type WorldSetting } from '../world/setting.js';
import type { Windage } from '../world/wind.js';
import { draw } from './drawn.js';
import type { ScenarioFile } from './schema.js';
import { spellOutWeather } from './weather.js';

/** The air, the water and the quality of the parts, as one seed draws them for one craft. */
export interface Conditions {
  readonly setting: WorldSetting;
  readonly flaws: Partial<SensorFlaws>;
}

// Estimates for the preset boat, from which other craft are scaled. Its inertia over its mass is 0.032 m^2.
const BOAT = { gyrationM2: 0.032, lengthM: 0.6, windAreaM2: [0.03, 0.06] } as const;
// The water that moves with it, as shares of its own mass and inertia.
const ADDED_SHARES = { ahead: 0.08, sideways: 1, yaw: 0.75 };
const WIND_CENTRE_LENGTHS = 0.08;
const USUAL_PERIOD_S = 0.9;

function windageOf({ craft }: ScenarioFile, { control }: CraftAsBuilt, random: Random): Windage {
  const areaFactor = control.craft.inertiaKgm2 / control.craft.massKg / BOAT.gyrationM2;
  const [aheadM2, abeamM2] = craft.wind_area_m2 ?? [
    BOAT.windAreaM2[0] * areaFactor,
    BOAT.windAreaM2[1] * areaFactor,
  ];
  const lengths = draw(craft.wind_centre ?? (random.chance(0.5) ? 1 : -1) * WIND_CENTRE_LENGTHS, random);
  return { aheadM2, abeamM2, centreM: lengths * BOAT.lengthM * Math.sqrt(areaFactor) };
}

function addedMassOf({ craft }: ScenarioFile, { control }: CraftAsBuilt, byDefault: boolean): AddedMass {
  const { massKg, inertiaKgm2 } = byDefault ? control.craft : { massKg: 0, inertiaKgm2: 0 };
  const [aheadKg, sidewaysKg] = craft.added_mass_kg ?? [
    ADDED_SHARES.ahead * massKg,
    ADDED_SHARES.sideways * massKg,
  ];
  return { aheadKg, sidewaysKg, yawKgm2: craft.added_inertia_kgm2 ?? ADDED_SHARES.yaw * inertiaKgm2 };
}

function actuatorErrorsOf({ actuators: keys }: ScenarioFile, random: Random): ActuatorErrors {
  const eitherWay = (size = 0) => (random.chance(0.5) ? size : -size);
  const servo = () => ({
    gain: 1 + eitherWay(keys.servo_gain),
    centreRad: toRad(eitherWay(keys.servo_centre_deg)),
    backlashRad: toRad(keys.servo_backlash_deg ?? 0),
  });
  const esc = () => ({
    neutralUs: random.between(-1, 1) * (keys.esc_neutral_us ?? 0),
    deadbandUs: random.next() * (keys.esc_deadband_us ?? 0),
    startS: draw(keys.esc_start_s ?? 0, random),
  });
  const supply = { lowShare: keys.supply_low ?? 0, sagShare: keys.supply_sag ?? 0 };
  return { pan: servo(), tilt: servo(), left: esc(), right: esc(), supply };
}

function flawsOf({ sensors }: ScenarioFile, onWater: boolean): Partial<SensorFlaws> {
  const radOf = (degrees?: number) => degrees && toRad(degrees);
  const flaws: Partial<SensorFlaws> = {
    cameraDelayS: sensors.camera_delay_s,
    pixelNoisePx: sensors.pixel_noise_px,
    frameDropShare: sensors.dropped_frames,
    lightSlowShare: sensors.light_slow,
    lightFastShare: sensors.light_fast,
    barrel: sensors.barrel,
    blindEveryS: sensors.blind_every_s,
    reflectionShare: onWater ? sensors.reflection : undefined,
    sendsBoxes: sensors.json_boxes,
    gpsWanderM: sensors.gps_wander_m,
    gpsWanderS: sensors.gps_wander_s,
    gpsSpeedNoiseMps: sensors.gps_speed_noise_mps,
    gpsDelayS: sensors.gps_delay_s,
    gpsHz: sensors.gps_hz,
    gpsUblox: sensors.gps_ublox,
    gpsBaud: sensors.gps_baud,
    imuScaleShare: sensors.imu_scale,
    imuAskewRad: radOf(sensors.imu_askew_deg),
    gyroDriftRadps: radOf(sensors.gyro_drift_dps),
    accelOffsetMps2: sensors.accel_offset_mps2,
    vibrationMps2: sensors.vibration_mps2,
    vibrationRadps: radOf(sensors.vibration_dps),
  };
  return Object.fromEntries(Object.entries<unknown>(flaws).filter(([, value]) => value !== undefined));
}

export function conditionsOf(written: ScenarioFile, design: CraftAsBuilt, random: Random): Conditions {
  const file = spellOutWeather(written);
  const { craft, current, wind, chop, table } = file;
  const onWater = floats(design);
  const onPond = onWater && file.weather !== 'still';
  const water = random.fork('current');
  const air = random.fork('wind');
  const downwindRad = toRad(draw(wind.toward_deg, air));
  const windMps = draw(wind.speed_mps ?? 0, air);
  const downhillRad = toRad(draw(table.downhill_deg, random.fork('table')));
  const setting: WorldSetting = {
    afloat: craft.afloat ?? onPond,
    currentMps:
      current && onWater
        ? fromAngle(toRad(draw(current.toward_deg, water)), draw(current.speed_mps, water))
        : ZERO,
    addedMass: addedMassOf(file, design, onPond),
    actuatorErrors: actuatorErrorsOf(file, random.fork('actuators')),
  };
  return {
    flaws: flawsOf(file, onWater),
    setting: {
      ...setting,
      ...(windMps > 0 && {
        wind: {
          speedMps: windMps,
          towardRad: downwindRad,
          gustShare: wind.gusts,
          wanderRad: toRad(wind.wander_deg),
        },
        windage: windageOf(file, design, random.fork('windage')),
      }),
      ...(onWater && chop.height_m
        ? {
            chop: {
              heightM: chop.height_m,
              periodS: chop.period_s ?? USUAL_PERIOD_S,
              towardRad: downwindRad,
              spreadRad: toRad(chop.spread_deg),
            },
          }
        : {}),
      ...(!onWater &&
        table.slope_deg > 0 && {
          downhillMps2: fromAngle(downhillRad, GRAVITY_MPS2 * Math.sin(toRad(table.slope_deg))),
        }),
    },
  };
}
