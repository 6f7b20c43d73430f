/** The ways in which each simulated sensor can fail. Each lasts until the sensor is restored. */
export const SENSOR_FAULTS = {
  imu: [
    'absent', // No power: it does not answer, and starts afresh when restored.
    'brown-out', // It restarts once, at once, and has lost its settings.
    'frozen', // Its last reading, for ever.
    'zeros',
    'garbage', // The data line floats high.
  ],
  camera: [
    'absent',
    'stopped', // It answers, but has no new frame.
    'late-burst', // A serial camera's bytes are held, then all come at once. On I2C it is as if stopped.
    'empty', // Filler in place of each answer.
    'garbage',
    'cut-off',
    'bad-checksum',
    'blind', // It works, and sees nothing.
    'halved', // Every marker looks half its size.
  ],
  position: ['absent', 'brown-out', 'stopped', 'late-burst', 'garbage', 'no-fix'],
  compass: ['absent', 'brown-out', 'frozen', 'zeros', 'garbage'],
} as const;

export type SensorKind = keyof typeof SENSOR_FAULTS;

export type SensorFault<Name extends SensorKind = SensorKind> = (typeof SENSOR_FAULTS)[Name][number];

/** A simulated sensor, as the fault switches see it. */
export interface SimSensor {
  setFault(fault: SensorFault | null): void;
  close?(): void;
}
