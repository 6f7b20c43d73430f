import type { SensorKind } from '../../control/sensing/sensors.js';
import type { CameraFrame, CompassSample, ImuSample, Inputs } from '../../control/inputs.js';
import { clamp } from '../../control/math/scalar.js';
import type { HardwareConfig } from '../../hardware/config.js';
import { CAMERA_STARTING } from '../../hardware/devices/camera-sensor.js';
import type { Drivers, SensorDescription } from '../../hardware/devices/sensors.js';
import type { Clock, Host, PortInfo } from '../../hardware/host.js';
import type { I2cBus, I2cReply } from '../../hardware/i2c.js';
import { connectHardware, type Hardware } from '../../hardware/index.js';
import type { LinkState } from '../../hardware/link/link.js';
import { restCommand } from '../../hardware/link/outputs.js';
import type { SessionHealth } from '../../hardware/link/session.js';
import { usbPortAt } from '../../hardware/port-names.js';
import type { Rig } from '../../runtime/types.js';
import { linkVerdict } from '../connect.js';
import { PadListener } from '../pad-listener.js';
import { RadioListener } from '../radio-listener.js';
import { every, sleep, pollUntil } from '../waiting.js';
import { type LoopTrial, TrialLoop } from './loop-check.js';

export type SensorName = SensorKind | 'compass';

export interface Scan {
  readonly answering: readonly number[];
  readonly outcome: 'done' | 'stuck' | 'unfinished';
}

/** All that was seen, before any judgement. */
export interface Observations {
  readonly link: LinkState;
  readonly port: PortInfo | null;
  /** Why the link fell after it had come up. */
  readonly dropped: string | null;
  readonly health: SessionHealth;
  readonly roundTripS: number | null;
  readonly board: Inputs['board'];
  readonly scan: Scan | null;
  readonly sensors: Record<SensorName, (SensorDescription & { readonly hz: number }) | null>;
  readonly imuSamples: readonly ImuSample[];
  readonly frames: readonly CameraFrame[];
  readonly compassSamples: readonly CompassSample[];
  readonly pad: PadListener;
  readonly radio: RadioListener | null;
  /** Null if it was not tried. */
  readonly loop: LoopTrial | null;
}

const SENSORS_START_S = 3.5;
// The built-in camera starts a process, which starts a program, which starts the sensor.
const CAMERA_START_S = 4;
const WATCH_S = 1.2;
const SCAN_S = 1.5;
const PROBE_S = 0.5;
const TICK_S = 0.02;

/** What usually answers at each address. */
export const USUAL_DEVICES = new Map<number, { section: 'imu' | 'tracker' | 'compass'; type: string }>([
  [0x68, { section: 'imu', type: 'mpu6050' }],
  [0x69, { section: 'imu', type: 'mpu6050' }],
  [0x28, { section: 'imu', type: 'bno055' }],
  [0x29, { section: 'imu', type: 'bno055' }],
  [0x54, { section: 'tracker', type: 'pixy2' }],
  [0x32, { section: 'tracker', type: 'huskylens' }],
  [0x0d, { section: 'compass', type: 'qmc5883l' }],
  [0x2c, { section: 'compass', type: 'qmc5883p' }],
  [0x1e, { section: 'compass', type: 'hmc5883l' }],
  [0x0e, { section: 'compass', type: 'ist8310' }],
]);
// The usual ones go first, in case time runs out. I2C reserves the eight at each end.
const ADDRESSES = [
  ...new Set([...USUAL_DEVICES.keys(), ...Array.from({ length: 0x70 }, (_, i) => 0x08 + i)]),
];

/** Addresses in `known` are not probed, since on stock Firmata that would take a byte from their driver. */
async function scanBus(bus: I2cBus, clock: Clock, known: readonly number[], endS: number): Promise<Scan> {
  const answering = [...known];
  // Stock Firmata's link is too slow to try them all.
  const addresses = bus.slow ? [...USUAL_DEVICES.keys()] : ADDRESSES;
  for (const address of addresses.filter((candidate) => !known.includes(candidate))) {
    // A bus that closes answers nothing more.
    const reply = await new Promise<I2cReply | null>((resolve) => {
      const cancel = clock.after(clamp(endS - clock.nowS(), 0, PROBE_S), () => resolve(null));
      bus.transfer({ address, write: [], readLength: 0 }, (answer) => {
        cancel();
        resolve(answer);
      });
    });
    if (!reply) return { answering, outcome: 'unfinished' };
    if (reply.ok) answering.push(address);
    else if (reply.problem === 'bus-stuck') return { answering, outcome: 'stuck' };
  }
  return { answering: answering.sort((a, b) => a - b), outcome: 'done' };
}

async function observe(
  hardware: Hardware,
  config: HardwareConfig,
  host: Host,
  { pad, radio }: Pick<Observations, 'pad' | 'radio'>,
  withinS: number,
): Promise<Omit<Observations, 'loop'>> {
  const { clock } = host;
  const endS = clock.nowS() + withinS;
  const link = await linkVerdict(hardware, config, host, withinS - WATCH_S);
  const seen = { bus: null as I2cBus | null, dropped: null as string | null, board: hardware.drain().board };
  const imuSamples: ImuSample[] = [];
  const frames: CameraFrame[] = [];
  const compassSamples: CompassSample[] = [];
  const roundTripsS: number[] = [];
  hardware.link.bus$.subscribe((bus) => (seen.bus = bus));
  hardware.link.state$.subscribe((state) => {
    if (link.link === 'up' && state.link === 'down') seen.dropped ??= state.reason;
  });
  const stopTicking = every(clock, TICK_S, () => {
    const { board, imu, camera, compass } = hardware.drain();
    const { roundTripS } = hardware.link.health();
    seen.board = board;
    imuSamples.push(...imu.samples);
    frames.push(...camera.samples);
    compassSamples.push(...(compass?.samples ?? []));
    if (roundTripS !== null) roundTripsS.push(roundTripS);
    // Always disarmed: these frames only test the way to the board.
    hardware.send(restCommand(config));
  });

  const sensors = () => Object.values(hardware.sensors.describe()).filter((sensor) => sensor !== null);
  const reachable = () => sensors().filter(({ path }) => link.link === 'up' || path !== null);
  const startS = Math.min(SENSORS_START_S, endS - WATCH_S - clock.nowS());
  await pollUntil(clock, startS, () => reachable().every(({ problem }) => problem === null));
  const cameraS = Math.min(CAMERA_START_S, endS - WATCH_S - clock.nowS());
  await pollUntil(clock, cameraS, () => sensors().every(({ problem }) => problem !== CAMERA_STARTING));

  // A GPS's baud may still be being searched for.
  const isUnheard = () =>
    config.position?.type === 'nmea' && hardware.sensors.describe().position?.name === null;
  await pollUntil(clock, endS - WATCH_S - SCAN_S - clock.nowS(), () => !isUnheard());

  const before = { atS: clock.nowS(), sensors: hardware.sensors.describe() };
  await sleep(clock, reachable().length > 0 || link.link === 'up' || radio ? WATCH_S : WATCH_S / 4);
  const withRate = (name: SensorName) => {
    const now = hardware.sensors.describe()[name];
    const count = (now?.sampleCount ?? 0) - (before.sensors[name]?.sampleCount ?? 0);
    return now && { ...now, hz: count / (clock.nowS() - before.atS) };
  };
  const rated = {
    imu: withRate('imu'),
    camera: withRate('camera'),
    position: withRate('position'),
    compass: withRate('compass'),
  };
  const known = [...new Set(sensors().flatMap(({ address }) => address ?? []))];
  const scan = link.link === 'up' && seen.bus ? await scanBus(seen.bus, clock, known, endS) : null;
  stopTicking();

  return {
    link,
    port: link.path === null ? null : (usbPortAt(host.ports, link.path) ?? null),
    dropped: seen.dropped,
    health: hardware.link.health(),
    // The least, because a busy computer adds to some trips and the adapter adds to all.
    roundTripS: roundTripsS.length > 0 ? Math.min(...roundTripsS) : null,
    board: seen.board,
    scan,
    sensors: rated,
    imuSamples,
    frames,
    compassSamples,
    pad,
    radio,
  };
}

/**
 * Looks at everything, and never arms. Stock Firmata is let through so that the sensors can be checked; the link
 * still refuses it with forward-only ESCs, to which its first pulse would mean half throttle.
 */
export async function examine(
  rig: Rig,
  host: Host,
  withinS: number,
  drivers?: Drivers,
): Promise<Observations> {
  const config = rig.hardware;
  const endS = host.clock.nowS() + withinS;
  const trial = new TrialLoop(rig, host.clock);
  const { onImuSample } = trial;
  const hardware = connectHardware(config, { host, drivers, onImuSample, allowStockFirmata: true });
  const pad = new PadListener(config.gamepad, host);
  const radio = config.rc && new RadioListener(config.rc, host);
  try {
    const seen = await observe(hardware, config, host, { pad, radio }, withinS);
    // This comes last, so that the rest is seen at the rig's own rate.
    return {
      ...seen,
      loop: seen.sensors.imu?.problem === null ? await trial.findRate(hardware, endS) : null,
    };
  } finally {
    pad.close();
    radio?.close();
    await hardware.close();
  }
}
