import { readFileSync } from 'node:fs';
import { blankFlash, createAvrBoard } from '../../sim/board/avr.js';
import { loadHex } from '../../sim/board/avr/hex.js';
import type { BoardWiring, I2cDevice } from '../../sim/board/wiring.js';
import { SimClock } from '../../sim/clock.js';
import type { StartEmulator } from './emulator.js';

const nothing = (): void => undefined;
/** Only the bus's load matters here, so one device answers at every address. */
const ANY_SENSOR: I2cDevice = { start: () => true, write: nothing, read: () => 0x55, stop: nothing };

export const onAvr8js: StartEmulator = (hexPath, listener) => {
  const clock = new SimClock();
  const wiring: BoardWiring = {
    i2c: [ANY_SENSOR],
    i2cStuck: () => false,
    inputLevel: () => null,
    analogV: () => 2.5,
    pulse: (pin, widthUs) => listener.pulse(pin, widthUs, clock.nowS() * 1e6),
    level: (pin) => listener.level?.(pin),
    transmit: (bytes) => listener.bytes(bytes),
  };
  const flash = loadHex(readFileSync(hexPath, 'utf8'), blankFlash('uno'));
  const board = createAvrBoard({ clock, type: 'uno', wiring, flash });
  return {
    send: (bytes) => board.receive(bytes),
    run: (durationUs) => clock.advance(durationUs / 1e6),
    settle: () => Promise.resolve(),
    overruns: () => Promise.resolve(board.overruns),
    close: () => board.close(),
  };
};
