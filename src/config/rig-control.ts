import type { ControlConfig, HomeConfig, PathShape, ServoConfig, Term } from '../control/config.js';
import { clamp, toRad } from '../control/math/scalar.js';
import type { Vec2 } from '../control/math/vector.js';
import type { Place } from '../control/paths/route.js';
import { compassControl } from './rig-compass.js';
import type { RigFile } from './rig-schema.js';
import { vec3 } from './sections/fields.js';

type Servo = RigFile['turret']['pan'];

const vec2 = ([x, y]: readonly [number, number]): Vec2 => ({ x, y });

/** A trimmed pulse still keeps to min_us and max_us, so the trim takes that much off one end of the travel. */
function reachDeg({ min_deg: min, max_deg: max, min_us, max_us, trim_us, reversed }: Servo) {
  const shiftDeg = ((reversed ? -trim_us : trim_us) * (max - min)) / (max_us - min_us);
  return { min: min + Math.max(-shiftDeg, 0), max: max - Math.max(shiftDeg, 0) };
}

export const parkRad = (servo: Servo): number =>
  toRad(clamp(servo.park_deg ?? 0, reachDeg(servo).min, reachDeg(servo).max));
export const stopUs = (thrusters: RigFile['thrusters']): number => thrusters.neutral_us ?? thrusters.min_us;
const positionKind = (position: NonNullable<RigFile['position']>) =>
  position.kind ?? (position.type === 'nmea' ? 'gps' : 'overhead');

export const positionDelayS = (position: NonNullable<RigFile['position']>): number =>
  position.delay_s ?? (positionKind(position) === 'gps' ? 0.1 : 0.03);

const servoConfig = (servo: Servo): ServoConfig => ({
  minRad: toRad(reachDeg(servo).min),
  maxRad: toRad(reachDeg(servo).max),
  parkRad: parkRad(servo),
  speedRadps: toRad(servo.speed_dps),
  lagS: servo.lag_s,
  deadbandRad: toRad(servo.deadband_deg),
});

function cameraConfig({ tracker }: RigFile): ControlConfig['camera'] {
  if (tracker.type === 'none') return null;
  const horizontalFovRad = toRad(tracker.horizontal_fov_deg);
  // A Pixy2's picture is 316 by 208 pixels; a HuskyLens's, like most others, is 4 by 3.
  const [widthPx, heightPx] = tracker.type === 'camera' ? tracker.picture_px : [4, 3];
  const heightPerWidth = tracker.type === 'pixy2' ? 208 / 316 : heightPx / widthPx;
  const verticalFovRad =
    tracker.vertical_fov_deg === undefined
      ? 2 * Math.atan(Math.tan(horizontalFovRad / 2) * heightPerWidth)
      : toRad(tracker.vertical_fov_deg);
  const countsFrames = tracker.type === 'pixy2' || tracker.type === 'huskylens';
  return {
    horizontalFovRad,
    verticalFovRad,
    offsetM: vec3(tracker.offset_m),
    delayS: tracker.delay_s,
    countsFrames,
  };
}

function homeConfig({ home, follow, position, safety }: RigFile): HomeConfig | null {
  // Asking a craft to come back is as good as naming the launch as its home.
  const comesBack = safety.operator_lost === 'return' || safety.operator_lost === 'continue';
  if (!home) return comesBack && position ? { kind: 'arming-position' } : null;
  if (home.marker_id === undefined) return { kind: 'arming-position' };
  return { kind: 'marker', markerId: home.marker_id, standoffM: home.standoff_m ?? follow.standoff_m };
}

const place = ([xM, yM]: readonly [number, number]): Place => ({ xM, yM });

/** Empty for a file's corners, which arrive as an action. */
const polygonConfig = ({ file, corners_m, corners_deg }: NonNullable<RigFile['fence']>): Place[] | null =>
  corners_m?.map(place) ?? corners_deg?.map(([latDeg, lonDeg]) => ({ latDeg, lonDeg })) ?? (file ? [] : null);

function positionConfig({ position, fence }: RigFile): ControlConfig['position'] {
  if (!position) return null;
  const kind = positionKind(position);
  const { origin } = position;
  return {
    kind,
    noiseM: position.noise_m ?? (kind === 'gps' ? 0.5 : 0.01),
    delayS: positionDelayS(position),
    origin: origin ? { latRad: toRad(origin.lat_deg), lonRad: toRad(origin.lon_deg) } : null,
    fence: fence?.radius_m
      ? { radiusM: fence.radius_m, centreM: fence.centre_m ? vec2(fence.centre_m) : null }
      : null,
    polygon: fence ? polygonConfig(fence) : null,
  };
}

export function pathShape(path: Omit<RigFile['path'], 'max_distance_m'>): PathShape | null {
  if (path.waypoints_m) return { kind: 'waypoints', waypoints: path.waypoints_m.map(vec2), origin: null };
  if (!path.x_terms && !path.y_terms) return null;
  const terms = (written: typeof path.x_terms = []): Term[] =>
    written.map(({ wave, amplitude_m, numerator, denominator, phase_deg }) => ({
      wave,
      amplitude: amplitude_m,
      numerator,
      denominator,
      phase: toRad(phase_deg),
    }));
  return { kind: 'cyclic', x: terms(path.x_terms), y: terms(path.y_terms), offset: vec2(path.offset_m) };
}

/** What control knows of a checked rig file. */
export function controlConfig(file: RigFile): ControlConfig {
  const { craft, thrusters, follow, seek, mission, fuel, battery, safety, gains } = file;
  const seekDistanceM = seek.max_distance_m ?? 10 * follow.standoff_m;
  return {
    craft: {
      massKg: craft.mass_kg,
      inertiaKgm2: craft.inertia_kgm2,
      surgeDrag: craft.surge_drag,
      swayDrag: craft.sway_drag,
      yawDrag: craft.yaw_drag,
      maxSpeedMps: craft.max_speed_mps,
    },
    thrusters: {
      kind: thrusters.kind,
      separationM: thrusters.separation_m,
      maxForwardN: thrusters.max_forward_n,
      maxReverseN: thrusters.max_reverse_n ?? 0,
      balance: thrusters.balance,
      expo: thrusters.expo,
      deadband: thrusters.deadband_us / (thrusters.max_us - stopUs(thrusters)),
      spinUpS: thrusters.spin_up_s,
      slewPerS: thrusters.slew_per_s,
      pulseHz: thrusters.pwm_hz,
      armingS: thrusters.arming_s,
      brakeS: thrusters.brake_s,
    },
    turret: { pan: servoConfig(file.turret.pan), tilt: servoConfig(file.turret.tilt) },
    camera: cameraConfig(file),
    hasTurret: file.hasTurret,
    hasThrusters: file.hasThrusters,
    hasImu: file.imu.type !== 'none',
    compass: compassControl(file),
    follow: {
      markerId: follow.marker_id,
      standoffM: follow.standoff_m,
      law: follow.law,
      speedMps: follow.speed_mps ?? null,
      steerForceMps2: follow.steer_force_mps2 ?? null,
      rotateSpeedRadps: follow.rotate_speed_dps === undefined ? null : toRad(follow.rotate_speed_dps),
      plain: false,
      searchS: follow.search_s,
    },
    hold: { radiusM: file.hold.radius_m },
    seek: {
      markerId: seek.marker_id ?? follow.marker_id,
      maxDistanceM: seekDistanceM,
      maxTimeS: seek.max_time_s ?? 60 + (2 * seekDistanceM) / craft.max_speed_mps,
    },
    home: homeConfig(file),
    position: positionConfig(file),
    path: {
      shape: pathShape(file.path),
      speedMps: file.path.speed_mps ?? craft.max_speed_mps / 2,
      maxDistanceM: file.path.max_distance_m,
    },
    mission: {
      route: mission.waypoints_m
        ? { waypoints: mission.waypoints_m.map(place), end: mission.end ?? 'hold' }
        : null,
      speedMps: mission.speed_mps ?? craft.max_speed_mps / 2,
      maxDistanceM: mission.max_distance_m,
    },
    tune: { maxRangeM: file.tune.max_range_m ?? 5 * follow.standoff_m },
    fuel: fuel
      ? {
          capacityS: fuel.capacity_s,
          warnBelow: fuel.warn_below_percent / 100,
          returnBelow: fuel.return_below_percent / 100,
        }
      : null,
    health: file.health ?? null,
    // 0.94 takes a lithium cell from 3.5 V, which is low, to 3.3 V, which is empty.
    battery: battery ? { lowV: battery.low_v, criticalV: battery.critical_v ?? 0.94 * battery.low_v } : null,
    safety: {
      heldSilenceS: safety.held_silence_s,
      unattendedS: safety.unattended_s,
      operatorLost: safety.operator_lost,
      disarmAtHomeS: safety.disarm_at_home_s,
      capsizeRad: toRad(safety.capsize_deg),
      stuckS: safety.stuck_s,
    },
    gains: { yawRate: gains.yaw_rate, heading: gains.heading, position: gains.position },
  };
}
