import type { CameraFrame, CompassSample, ImuSample } from '../../control/inputs.js';
import { moveToward } from '../../control/math/scalar.js';
import { UserError } from '../../errors.js';
import type { CompassConfig, HardwareConfig, ServoWiring } from '../../hardware/config.js';
import type { Cancel, Host } from '../../hardware/host.js';
import { connectHardware, type Hardware, type HardwareOptions } from '../../hardware/index.js';
import { servoPulseUs } from '../../hardware/link/pulses.js';
import { linkVerdict } from '../connect.js';
import { every, pollUntil } from '../waiting.js';

type SensorName = 'imu' | 'camera' | 'compass';
export type ServoName = 'pan' | 'tilt';
export type CalibrationBenchOptions = Pick<HardwareOptions, 'host' | 'allowStockFirmata' | 'drivers'> & {
  readonly signal?: AbortSignal;
};

const TICK_S = 0.02;
const KEPT_S = 8;
// About 90 degrees a second on a common servo: slow enough to follow by eye.
const SERVO_US_PER_S = 900;
// A throttle lapses this long after it was last asked for, so that a step that hangs cannot hold one.
const THROTTLE_LAPSES_S = 0.1;
const SENSOR_START_S = 5;

/** With these values an "angle" is a pulse width, so that a new trim needs no new connection. */
const inPulses = (servo: ServoWiring): ServoWiring => ({
  ...servo,
  minRad: servo.minUs,
  maxRad: servo.maxUs,
  parkRad: servoPulseUs(servo, servo.parkRad),
  reversed: false,
  trimUs: 0,
});

const RAW_COMPASS = {
  forward: '+x',
  up: '+z',
  yawRad: 0,
  mirrored: false,
  hardIronUt: { x: 0, y: 0, z: 0 },
  softIron: [
    { x: 1, y: 0, z: 0 },
    { x: 0, y: 1, z: 0 },
    { x: 0, y: 0, z: 1 },
  ],
} satisfies Partial<CompassConfig>;

function keepRecent<Sample extends { capturedAtS: number }>(
  kept: Sample[],
  fresh: readonly Sample[],
  nowS: number,
) {
  kept.push(...fresh);
  while (kept[0] && kept[0].capturedAtS < nowS - KEPT_S) kept.shift();
}

/** The board and its sensors with no controller, for the steps of a calibration to work by hand. */
export class CalibrationBench {
  private readonly host: Host;
  private readonly hardware: Hardware;
  private readonly imuSamples: ImuSample[] = [];
  private readonly frames: CameraFrame[] = [];
  private readonly compassSamples: CompassSample[] = [];
  private readonly servosUs: Record<ServoName, { now: number; wanted: number }>;
  private readonly stopTicking: Cancel;
  private throttle = { left: 0, right: 0, untilS: -Infinity };
  private pulsesSinceS = Infinity;
  private killSwitchOpen = false;
  private armed = false;
  private halted: string | null = null;

  constructor(
    private readonly config: HardwareConfig,
    private readonly options: CalibrationBenchOptions,
  ) {
    const [pan, tilt] = [inPulses(config.pan), inPulses(config.tilt)];
    const imu =
      config.imu &&
      ({ ...config.imu, forward: '+x', up: '+z', gyroBiasRadps: { x: 0, y: 0, z: 0 } } as const);
    const compass = config.compass && { ...config.compass, ...RAW_COMPASS };
    this.host = options.host;
    this.hardware = connectHardware({ ...config, pan, tilt, imu, compass }, options);
    this.servosUs = {
      pan: { now: pan.parkRad, wanted: pan.parkRad },
      tilt: { now: tilt.parkRad, wanted: tilt.parkRad },
    };
    this.stopTicking = every(this.host.clock, TICK_S, () => this.tick());
    options.signal?.addEventListener('abort', this.onAbort);
  }

  async connect(): Promise<void> {
    const state = await linkVerdict(this.hardware, this.config, this.host);
    if (state.link === 'down') throw new UserError(state.reason, 1);
    this.hardware.link.state$.subscribe((next) => {
      if (next.link === 'down') this.halt(next.reason);
    });
  }

  nowS(): number {
    return this.host.clock.nowS();
  }

  /** In the chip's own axes, with its bias still in. */
  imuSince(timeS: number): ImuSample[] {
    return this.imuSamples.filter(({ capturedAtS }) => capturedAtS >= timeS);
  }

  /** In the chip's own axes, with no calibration. */
  compassSince(timeS: number): CompassSample[] {
    return this.compassSamples.filter(({ capturedAtS }) => capturedAtS >= timeS);
  }

  framesSince(timeS: number): CameraFrame[] {
    return this.frames.filter(({ capturedAtS }) => capturedAtS >= timeS);
  }

  /** Null while the sensor works, or if the rig has none. */
  problemOf(sensor: SensorName): string | null {
    return this.hardware.sensors.describe()[sensor]?.problem ?? null;
  }

  async needSensor(sensor: SensorName): Promise<void> {
    await this.until(SENSOR_START_S, () => this.problemOf(sensor) === null);
    const problem = this.problemOf(sensor);
    if (problem !== null) throw new UserError(problem, 1);
  }

  /** Like `pollUntil`, but throws as soon as the calibration has been stopped. */
  until<Found>(withinS: number, look: () => Found | false | null | undefined): Promise<Found | null> {
    return pollUntil(this.host.clock, withinS, () => {
      if (this.halted !== null) throw new UserError(this.halted, 1);
      return look();
    });
  }

  async wait(durationS: number): Promise<void> {
    await this.until(durationS, () => false);
  }

  /** Turns a servo gently, and waits until it has settled. */
  async point(name: ServoName, wiring: ServoWiring, angleRad: number): Promise<void> {
    const servo = this.servosUs[name];
    servo.wanted = servoPulseUs(wiring, angleRad);
    if (servo.now !== servo.wanted)
      await this.wait(Math.abs(servo.wanted - servo.now) / SERVO_US_PER_S + 0.2);
  }

  /** Refuses unless the board can stop the motors by itself, then waits out the ESCs' arming time. */
  async readyMotors(armingS: number): Promise<void> {
    const { state } = this.hardware.link;
    if (state.link === 'up' && state.dialect === 'stock') {
      const fix = 'Load our firmware with `twinhelm flash`.';
      throw new UserError(
        `Stock Firmata cannot stop the motors if this computer crashes, so no motor is tested on it. ${fix}`,
        1,
      );
    }
    await this.until(armingS + 1, () => this.nowS() >= this.pulsesSinceS + armingS);
    if (this.killSwitchOpen) throw new UserError('The kill switch is open: close it, and run this again.', 1);
  }

  /** Holds the throttles that `demand` gives, until it gives null or the time is up. Then both stop. */
  async drive(maxS: number, demand: () => readonly [left: number, right: number] | null): Promise<void> {
    try {
      await this.until(maxS, () => {
        const throttles = demand();
        if (!throttles) return true;
        this.throttle = { left: throttles[0], right: throttles[1], untilS: this.nowS() + THROTTLE_LAPSES_S };
        return false;
      });
    } finally {
      this.throttle.untilS = -Infinity;
      this.hardware.stop();
      this.send();
    }
  }

  /** Stops the motors now and for good. The step under way ends with this reason. */
  halt(reason: string): void {
    this.halted ??= reason;
    this.hardware.stop();
  }

  close(): Promise<void> {
    this.options.signal?.removeEventListener('abort', this.onAbort);
    this.stopTicking();
    return this.hardware.close();
  }

  private readonly onAbort = (): void => this.halt('Stopped at your request.');

  private tick(): void {
    const nowS = this.nowS();
    const { board, imu, camera, compass } = this.hardware.drain();
    keepRecent(this.imuSamples, imu.samples, nowS);
    keepRecent(this.frames, camera.samples, nowS);
    keepRecent(this.compassSamples, compass?.samples ?? [], nowS);
    if (board.link === 'down') return;
    this.pulsesSinceS = board.pulsesSinceS;
    this.killSwitchOpen = board.killSwitchOpen;
    if (this.armed && board.trip !== null) this.halt(board.trip);
    // After a stall the board has tripped, and arming again would hide that.
    if (this.armed && nowS >= this.throttle.untilS)
      this.halt('This computer stalled, so the motors were stopped.');
    for (const servo of Object.values(this.servosUs)) {
      servo.now = moveToward(servo.now, servo.wanted, SERVO_US_PER_S * TICK_S);
    }
    this.send();
  }

  private send(): void {
    const { left, right, untilS } = this.throttle;
    const { pan, tilt } = this.servosUs;
    this.armed = this.halted === null && this.nowS() < untilS;
    this.hardware.send({ armed: this.armed, left, right, panRad: pan.now, tiltRad: tilt.now, lock: 'off' });
  }
}
