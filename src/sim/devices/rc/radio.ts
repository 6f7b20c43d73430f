import type { Cancel } from '../../../hardware/host.js';
import type { RcConfig, RcStick, RcSwitch } from '../../../hardware/rc/config.js';
import type { SimClock } from '../../clock.js';
import type { Cable } from '../../workbench/ports.js';
import { type HandsetScreen, SimCrsfReceiver } from './crsf.js';
import type { SimReceiver } from './receiver.js';
import { SimSbusReceiver } from './sbus.js';

export type StickName = 'thrust' | 'turn' | 'pan' | 'tilt';

const SWITCH_THROW_US = 512;

/** A transmitter and its receiver. The transmitter starts off, with its sticks at rest and its switches low. */
export class SimRadio {
  /** What the transmitter sends, channel 1 first. */
  readonly channelsUs = new Array<number>(16).fill(1500);
  outOfRange = false;
  failsafe = false;
  private on = false;
  private heardAtS = -Infinity;
  private readonly receiver: SimReceiver;
  private cancel: Cancel | null = null;

  constructor(
    private readonly clock: SimClock,
    /** How the transmitter is really set up. */
    readonly config: RcConfig,
    readonly cable: Cable,
  ) {
    const Receiver = config.protocol === 'crsf' ? SimCrsfReceiver : SimSbusReceiver;
    cable.device = this.receiver = new Receiver(config.baud ?? undefined);
    this.sticks({});
    this.armSwitch(false);
    this.modeSwitch(0);
  }

  get screen(): Readonly<HandsetScreen> {
    return this.receiver instanceof SimCrsfReceiver ? this.receiver.screen : {};
  }

  power(on: boolean): void {
    this.on = on;
    // Both receivers are silent until they have first heard a transmitter.
    if (on) this.cancel ??= this.clock.after(this.receiver.periodS, this.transmit);
  }

  /** From -1 to 1, with ahead, right and up positive. Those that are left out go to rest. */
  sticks(deflections: Partial<Record<StickName, number>>): void {
    for (const name of ['thrust', 'turn', 'pan', 'tilt'] as const) {
      const stick = this.config[name];
      if (stick) this.channelsUs[stick.channel - 1] = stickUs(stick, deflections[name] ?? 0);
    }
  }

  armSwitch(on: boolean): void {
    this.throwSwitch(this.config.arm, on ? 1 : -1);
  }

  /** Low, middle and high are 0, 1 and 2. */
  modeSwitch(position: number): void {
    this.throwSwitch(this.config.mode, position - 1);
  }

  close(): void {
    this.cancel?.();
  }

  private throwSwitch({ channel, reversed }: RcSwitch, way: number): void {
    this.channelsUs[channel - 1] = 1500 + (reversed ? -way : way) * SWITCH_THROW_US;
  }

  private readonly transmit = (): void => {
    const { clock, receiver, failsafe } = this;
    this.cancel = clock.after(receiver.periodS, this.transmit);
    const heard = this.on && !this.outOfRange && !failsafe;
    if (heard) this.heardAtS = clock.nowS();
    const lostForS = clock.nowS() - this.heardAtS;
    const bytes = receiver.output({ channelsUs: heard ? this.channelsUs : null, lostForS, failsafe });
    if (bytes.length > 0) this.cable.toHost(Uint8Array.from(bytes));
  };
}

function stickUs({ minUs, centreUs, maxUs, reversed }: RcStick, deflection: number): number {
  const [backUs, aheadUs] = reversed ? [maxUs, minUs] : [minUs, maxUs];
  const restUs = centreUs ?? backUs;
  return restUs + Math.abs(deflection) * ((deflection > 0 ? aheadUs : backUs) - restUs);
}
