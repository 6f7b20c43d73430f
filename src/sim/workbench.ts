import type { Host } from '../hardware/host.js';
import type { Rig } from '../runtime/types.js';
import { BoardSocket, type BoardKind, type FlashImage } from './workbench/board-socket.js';
import { Pins } from './workbench/pins.js';
import { SimPorts, type Cable } from './workbench/ports.js';
import { SimProcess } from './workbench/process.js';
import { SimClock } from './clock.js';
import { fitPictureCameras } from './devices/fit-cameras.js';
import type { SensorFlaws } from './devices/flaws.js';
import { padMappedAs, SimPad } from './devices/pad.js';
import { SimRadio } from './devices/rc/radio.js';
import { createSimSensors, type SimSensors } from './devices/sim-sensors.js';
import { createFaults, type Faults } from './faults.js';
import { Random } from './random.js';
import { markerAt, type WorldSetting } from './world/setting.js';
import { World } from './world/world.js';

export interface WorkbenchOptions extends FlashImage {
  readonly rig: Rig;
  /** The craft as it was really built: its wiring, mounting and values may all differ from the rig file. */
  readonly trueRig?: Rig;
  /** Unless it lists its own markers, there is a still one two standoffs ahead. */
  readonly setting?: WorldSetting;
  readonly flaws?: Partial<SensorFlaws>;
  /** What the gamepad is, and whether it starts plugged in. Without this, it is the pad that the rig file maps. */
  readonly pad?: ConstructorParameters<typeof SimPad>[1];
  readonly seed?: number;
  readonly board?: BoardKind;
}

/** A craft on its water, plugged into a computer on which nothing runs yet. */
export interface Workbench {
  readonly host: Host;
  readonly clock: SimClock;
  readonly world: World;
  readonly ports: SimPorts;
  /** The board's. */
  readonly cable: Cable;
  readonly pins: Pins;
  readonly simSensors: SimSensors;
  readonly pad: SimPad;
  /** Null if the craft has no [rc]. */
  readonly radio: SimRadio | null;
  readonly faults: Faults;
  close(): void;
}

// The Nano is taken to be a clone, with a CH340.
const USB_IDS = { uno: '2341:0043', mega: '2341:0042', nano: '1a86:7523', 'nano-old': '1a86:7523' };

export function createWorkbench(options: WorkbenchOptions): Workbench {
  const { rig, trueRig = rig, seed = 1, flaws, flash, bootAddress } = options;
  const { hardware, control } = trueRig;
  const random = new Random(seed);
  const clock = new SimClock();
  const process = new SimProcess(clock);
  const markers = [markerAt(trueRig, { x: 2 * control.follow.standoffM, y: 0 })];
  const world = new World(clock, trueRig, { markers, ...options.setting }, random.fork('weather'));
  const pins = new Pins(clock);
  const origin = control.position?.origin ?? undefined;
  const simSensors = createSimSensors({
    clock,
    random: random.fork('twins'),
    hardware,
    truth: world,
    flaws,
    origin,
  });
  const pad = new SimPad(clock, {
    path: hardware.gamepad.path ?? undefined,
    ...(options.pad ?? padMappedAs(hardware.gamepad)),
  });

  const ports = new SimPorts(clock, random.fork('ports'), simSensors.serial);
  const { type, port } = hardware.board;
  const { rc } = hardware;
  const usbPath = type.startsWith('nano') ? '/dev/ttyUSB' : '/dev/ttyACM';
  const cable = ports.addCable(port ?? `${usbPath}${rc?.path === `${usbPath}0` ? 9 : 0}`, USB_IDS[type]);
  const radio = rc && new SimRadio(clock, rc, ports.addCable(rc.path));
  const board = new BoardSocket(options.board ?? 'virtual', cable, {
    clock,
    hardware,
    world,
    pins,
    i2c: simSensors.i2c,
    image: { flash, bootAddress },
  });

  return {
    host: process.hostWith(ports, pad, fitPictureCameras(trueRig, world, simSensors, clock)),
    clock,
    world,
    ports,
    cable,
    pins,
    simSensors,
    pad,
    radio,
    faults: createFaults({
      rig: trueRig,
      world,
      board,
      process,
      simSensors,
      pad,
      radio,
      random: random.fork('faults'),
    }),
    close() {
      board.power(false);
      simSensors.close();
      radio?.close();
    },
  };
}
