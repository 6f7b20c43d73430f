import type { HardwareConfig } from '../../hardware/config.js';
import { createAvrBoard, type AvrBoardOptions } from '../board/avr.js';
import { createVirtualBoard } from '../board/virtual.js';
import type { BoardWiring, I2cDevice, SimBoard } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { World } from '../world/world.js';
import type { Pins } from './pins.js';
import type { Cable } from './ports.js';

/** A model of our firmware, the shipped hex in an emulated chip, or a model of StandardFirmata. */
export type BoardKind = 'virtual' | 'firmware' | 'stock';

/** What an emulated chip runs, in place of the shipped firmware. */
export type FlashImage = Pick<AvrBoardOptions, 'flash' | 'bootAddress'>;

interface Surroundings {
  readonly clock: SimClock;
  readonly hardware: HardwareConfig;
  readonly world: World;
  readonly pins: Pins;
  readonly i2c: readonly I2cDevice[];
  readonly image: FlashImage;
}

/** Where the Arduino sits: its power, and every wire to it. */
export class BoardSocket {
  i2cStuck = false;
  killSwitchOpen = false;
  private board: SimBoard | null = null;
  private readonly wiring: BoardWiring;

  constructor(
    private readonly kind: BoardKind,
    readonly cable: Cable,
    private readonly around: Surroundings,
  ) {
    const { hardware, world, pins, i2c } = around;
    const { killSwitch, battery } = hardware;
    this.wiring = {
      i2c,
      i2cStuck: () => this.i2cStuck,
      inputLevel: (pin) =>
        pin === killSwitch?.pin && !this.killSwitchOpen ? false : (pins.heldLevels.get(pin) ?? null),
      analogV(channel) {
        world.catchUp();
        return channel === battery?.channel
          ? world.battery.volts / battery.divider
          : (pins.heldVolts.get(channel) ?? 0);
      },
      pulse(pin, widthUs) {
        world.pulse(pin, widthUs);
        pins.notePulse(pin, widthUs);
      },
      level: (pin, high) => pins.noteLevel(pin, high),
      transmit: cable.toHost,
    };
    cable.onOpen = () => this.board?.reset('external');
    this.power(true);
  }

  power(on: boolean): void {
    if (on === (this.board !== null)) return;
    this.board?.close();
    this.board = on ? this.createBoard() : null;
    this.cable.device = this.board;
  }

  brownOut(): void {
    this.board?.reset('brown-out');
  }

  private createBoard(): SimBoard {
    const options = { clock: this.around.clock, type: this.around.hardware.board.type, wiring: this.wiring };
    if (this.kind === 'firmware') return createAvrBoard({ ...options, ...this.around.image });
    return createVirtualBoard({ ...options, dialect: this.kind === 'stock' ? 'stock' : 'twinhelm' });
  }
}
