// The only limit on a sample's age. Steering by a backlog would chase where the marker used to be.

/** How much later than its device's own delay a sample may be. Guesses, each several of the device's periods. */
const LEEWAY_S = { imu: 0.4, compass: 0.4, camera: 0.2, overhead: 0.4, gps: 1 };

export const maxSampleAgeS = (device: keyof typeof LEEWAY_S, delayS = 0): number => delayS + LEEWAY_S[device];
