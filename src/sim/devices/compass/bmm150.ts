import type { SimClock } from '../../clock.js';
import type { SensorFault, SimSensor } from '../faults.js';
import type { Magnetometer } from './magnetometer.js';

const RATES_HZ = [2, 6, 8, 10, 15, 20, 25, 30];

/** The magnetometer inside a BNO055, which can fail while the gyro beside it works. */
export class SimBmm150 implements SimSensor {
  private fault: SensorFault | null = null;
  private steps = [0, 0, 0];
  private period = -1;

  constructor(
    private readonly clock: SimClock,
    private readonly magnetometer: Magnetometer,
  ) {}

  /** Sixteen to a microtesla, at the rate that the BNO055's MAG_CONFIG register sets. */
  read(config: number): readonly number[] {
    if (this.fault === 'absent' || this.fault === 'zeros') return [0, 0, 0];
    if (this.fault === 'garbage') return [-1, -1, -1];
    const period = Math.floor(this.clock.nowS() * (RATES_HZ[config & 7] ?? 0));
    if (period !== this.period && this.fault !== 'frozen')
      this.steps = this.magnetometer.measure().map((ut) => 16 * ut);
    this.period = period;
    return this.steps;
  }

  setFault(fault: SensorFault | null): void {
    this.fault = fault;
  }
}
