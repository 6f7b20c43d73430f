import { toRad } from '../../control/math/scalar.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { HardwareConfig } from '../../hardware/config.js';
import type { Random } from '../random.js';

export type UbloxModel = 'm8' | 'm10';

/** How the simulated sensors fall short of the truth. Each noise is one standard deviation of one sample. */
export interface SensorFlaws {
  /** In the chip's axes. */
  readonly gyroBiasRadps: Vec3;
  readonly gyroNoiseRadps: number;
  readonly accelBiasMps2: Vec3;
  readonly accelNoiseMps2: number;
  /** Each axis reads this share too high or too low. */
  readonly imuScaleShare: number;
  readonly imuAskewRad: number;
  /** On each axis, once the chip is warm. */
  readonly gyroDriftRadps: number;
  /** On top of the bias. */
  readonly accelOffsetMps2: number;
  /** The root mean square on each axis, with both motors at full speed. */
  readonly vibrationMps2: number;
  readonly vibrationRadps: number;
  /** What an MPU answers when asked who it is. */
  readonly imuIdentity: number;
  /** From exposure until the frame can be read. */
  readonly cameraDelayS: number;
  /** How long a HuskyLens is busy after each choice of algorithm. A real one can take a second. */
  readonly algorithmLoadS: number;
  readonly pixelNoisePx: number;
  readonly frameDropShare: number;
  /** How much a blob's size wanders with the light, over seconds and from moment to moment. */
  readonly lightSlowShare: number;
  readonly lightFastShare: number;
  /** A point at r focal lengths from the picture's centre is drawn in by about this times r cubed. */
  readonly barrel: number;
  /** Zero is never. */
  readonly blindEveryS: number;
  /** The mean length of a ball's reflection, as a share of its height. */
  readonly reflectionShare: number;
  /** A JSON tracker sends its boxes, and leaves the ranges to the driver. */
  readonly sendsBoxes: boolean;
  /** The root mean square of a GPS's distance from the truth. */
  readonly gpsWanderM: number;
  readonly gpsWanderS: number;
  readonly gpsSpeedNoiseMps: number;
  /** Null is as the rig file says. */
  readonly gpsDelayS: number | null;
  readonly gpsHz: number;
  /** A u-blox as it leaves the factory. Null is a receiver that takes no commands. */
  readonly gpsUblox: UbloxModel | null;
  /** Null is the u-blox's own, or else as the rig file says. */
  readonly gpsBaud: number | null;
  readonly poseNoiseM: number;
  readonly poseNoiseRad: number;
  /** An overhead tracker that follows a plain blob gives no heading. */
  readonly poseHasHeading: boolean;
  readonly compassNoiseUt: number;
  /** Hard iron beyond what the rig file knows of, in the chip's axes. */
  readonly compassOffsetUt: Vec3;
  /** What the motors' wires add at full throttle. */
  readonly compassMotorUt: number;
}

export function usualFlaws(
  { imu, tracker }: Pick<HardwareConfig, 'imu' | 'tracker'>,
  random: Random,
): SensorFlaws {
  const near = (centre: Vec3, max: number): Vec3 => ({
    x: centre.x + random.between(-max, max),
    y: centre.y + random.between(-max, max),
    z: centre.z + random.between(-max, max),
  });
  const none = { x: 0, y: 0, z: 0 };
  return {
    // A guess at what warming up adds to a bias that was measured cold.
    gyroBiasRadps: near(imu?.gyroBiasRadps ?? none, toRad(1)),
    // The MPU-6050's datasheet gives these two at a 100 Hz bandwidth, and allows an offset of 0.5 m/s^2.
    gyroNoiseRadps: toRad(0.05),
    accelNoiseMps2: 0.04,
    accelBiasMps2: near(none, 0.1),
    imuScaleShare: 0,
    imuAskewRad: 0,
    gyroDriftRadps: 0,
    accelOffsetMps2: 0,
    vibrationMps2: 0,
    vibrationRadps: 0,
    imuIdentity: imu?.compass === 'inside' ? 0x71 : 0x68,
    cameraDelayS: tracker?.delayS ?? 0.03,
    algorithmLoadS: 0,
    pixelNoisePx: 0.7,
    frameDropShare: 0.05,
    lightSlowShare: 0,
    lightFastShare: 0,
    barrel: 0,
    blindEveryS: 0,
    reflectionShare: 0,
    sendsBoxes: false,
    gpsWanderM: 0.5,
    // A guess: the error comes from the sky and from reflections, and both change over tens of seconds.
    gpsWanderS: 30,
    // Speed comes from the Doppler shift, and does not wander. u-blox gives 0.05 m/s for its M8 receivers.
    gpsSpeedNoiseMps: 0.05,
    gpsDelayS: null,
    gpsHz: 5,
    gpsUblox: null,
    gpsBaud: null,
    // A guess at a webcam that reads a printed tag from the ceiling.
    poseNoiseM: 0.01,
    poseNoiseRad: toRad(1),
    poseHasHeading: true,
    // The datasheets give 0.2 to 0.6. The others are guesses at a fair calibration, and a compass on a short mast.
    compassNoiseUt: 0.3,
    compassOffsetUt: near(none, 0.5),
    compassMotorUt: 1,
  };
}
