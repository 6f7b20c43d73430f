import { LINK_BAUD, STOCK_BAUD } from '../../hardware/wire/index.js';
import { Power } from './virtual/power.js';
import type { Program } from './virtual/program.js';
import { SerialLine } from './virtual/serial-line.js';
import { StockProgram } from './virtual/stock.js';
import { TwinhelmProgram } from './virtual/twinhelm.js';
import type { BoardOptions, SimBoard } from './wiring.js';

export interface VirtualBoardOptions extends BoardOptions {
  readonly dialect: 'twinhelm' | 'stock';
  /** The bootloader's wait after an external reset: none unless given, about 1.4 s on a real Uno. */
  readonly bootloaderS?: number;
}

/** StandardFirmata blinks its version on D13 for this long before it listens. */
const STOCK_BLINK_S = 2.125;

/** A model of a board's program: the same bytes and pulses as the real one, and far quicker to run. */
export function createVirtualBoard(options: VirtualBoardOptions): SimBoard {
  const { clock, dialect, bootloaderS = 0 } = options;
  const baud = dialect === 'stock' ? STOCK_BAUD : LINK_BAUD;
  let power = new Power(clock);
  let program: Program | null = null;
  let boots = 0;
  const cable = new Power(clock);
  const fromHost = new SerialLine(cable, baud, (bytes) => program?.receive(bytes));

  function stop(): void {
    power.cut();
    program?.releasePins();
    program = null;
  }

  function boot(cause: 'power-on' | 'external' | 'brown-out'): void {
    const waitS = (cause === 'external' ? bootloaderS : 0) + (dialect === 'stock' ? STOCK_BLINK_S : 0);
    power = new Power(clock);
    const toHost = new SerialLine(power, baud, (bytes) => options.wiring.transmit(bytes));
    const board = { type: options.type, wiring: options.wiring, power, toHost };
    boots++;
    const start = () => {
      program = dialect === 'stock' ? new StockProgram(board) : new TwinhelmProgram(board, cause, boots);
    };
    power.at(clock.nowS() + waitS, start);
  }

  boot('power-on');
  return {
    baud,
    receive(bytes) {
      // In pieces, so that the start of a long write is acted on before its end arrives.
      const piece = dialect === 'stock' ? 8 : 64;
      for (let at = 0; at < bytes.length; at += piece) {
        fromHost.send(bytes.length <= piece ? bytes : bytes.subarray(at, at + piece));
      }
    },
    reset(cause) {
      if (!cable.on) return;
      stop();
      boot(cause);
    },
    close() {
      stop();
      cable.cut();
    },
  };
}
