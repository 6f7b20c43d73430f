import type { BehaviorSubject } from 'rxjs';

export const LOOP_HZ = { min: 50, usual: 200, max: 400 };

/** The rate at which the IMU is polled, and so the control loop's. A new value takes effect at once. */
export type LoopRate = BehaviorSubject<number>;
