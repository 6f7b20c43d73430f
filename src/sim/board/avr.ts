import { readFileSync } from 'node:fs';
import { BOARD_PROFILES } from '../../hardware/profiles.js';
import { LINK_BAUD } from '../../hardware/wire/index.js';
import { packagePath } from '../../package.js';
import { attachAdc } from './avr/adc.js';
import { CHIP_LAYOUTS, CPU_HZ, RESET_FLAG } from './avr/chips.js';
import { Core } from './avr/core.js';
import { loadHex } from './avr/hex.js';
import { GpioPorts } from './avr/ports.js';
import { attachTimers } from './avr/timer.js';
import { Twi } from './avr/twi.js';
import { Uart } from './avr/uart.js';
import { attachWatchdog } from './avr/watchdog.js';
import type { BoardOptions, SimBoard } from './wiring.js';

export interface AvrBoardOptions extends BoardOptions {
  /** The whole of program memory, which the chip may rewrite. Without it, the shipped firmware runs. */
  readonly flash?: Uint8Array;
  /** Where a reset starts, for a flash that holds a bootloader. */
  readonly bootAddress?: number;
}

export interface AvrBoard extends SimBoard {
  /** The running chip, to look into or to sabotage. Each reset replaces it. */
  readonly core: Core;
  /** True while a byte is on its way in or out. */
  readonly serialBusy: boolean;
  /** Bytes that the UART has lost since the last reset. */
  readonly overruns: number;
}

/** While awake, the chip runs this far ahead of the clock at most, so the host's bytes can be this late. */
const SLICE_CYCLES = CPU_HZ / 10_000;

export const blankFlash = (type: BoardOptions['type']): Uint8Array =>
  new Uint8Array(CHIP_LAYOUTS[BOARD_PROFILES[type].chip].flashBytes).fill(0xff);

/** Real machine code on avr8js's processor, in lockstep with the clock. */
export function createAvrBoard(options: AvrBoardOptions): AvrBoard {
  const { clock, type, wiring, bootAddress = 0 } = options;
  const profile = BOARD_PROFILES[type];
  const layout = CHIP_LAYOUTS[profile.chip];
  const flash =
    options.flash ?? loadHex(readFileSync(packagePath(profile.hexFile), 'utf8'), blankFlash(type));
  let chip = powerUp(RESET_FLAG.powerOn, null);
  let closed = false;
  /** Rises with each plan, so that the timer of an older one does nothing. */
  let plans = 0;

  function powerUp(resetFlag: number, before: Core | null) {
    const core = new Core(layout, flash, bootAddress, resetFlag, before);
    const ports = new GpioPorts(core, profile, wiring);
    attachTimers(core, ports);
    attachAdc(core, wiring);
    attachWatchdog(core, () => reset(RESET_FLAG.watchdog));
    return { core, ports, twi: new Twi(core, wiring), uart: new Uart(core, wiring), startS: clock.nowS() };
  }

  function stop(): void {
    chip.core.halt();
    chip.ports.release();
    chip.twi.abort();
    plans++;
  }

  function reset(resetFlag: number): void {
    if (closed) return;
    stop();
    chip = powerUp(resetFlag, chip.core);
    plan();
  }

  // Whatever the chip's peripherals do to the outside happens at its true time on the clock.
  function plan(): void {
    const mine = ++plans;
    const { core, startS } = chip;
    const cycle = core.nextActiveCycle();
    clock.at(startS + cycle / CPU_HZ, () => {
      if (mine !== plans) return;
      core.run(cycle, SLICE_CYCLES);
      if (!core.halted) plan();
    });
  }

  plan();
  return {
    get baud() {
      return chip.uart.baud ?? LINK_BAUD;
    },
    get core() {
      return chip.core;
    },
    get serialBusy() {
      return chip.uart.busy;
    },
    get overruns() {
      return chip.uart.overruns;
    },
    receive(bytes) {
      if (closed) return;
      chip.uart.receive(bytes, Math.round((clock.nowS() - chip.startS) * CPU_HZ));
      plan();
    },
    reset: (cause) => reset(cause === 'external' ? RESET_FLAG.external : RESET_FLAG.brownOut),
    close() {
      closed = true;
      stop();
    },
  };
}
