import five from 'johnny-five';
import type { HardwareConfig } from '../config.js';
import { forgetBoard } from '../link/outputs.js';
import type { Readings } from '../wire/index.js';
import { SpareIo } from './io.js';

/** The johnny-five board of a user's program. It outlives every reconnection, and so do its components. */
export class SpareBoard {
  readonly board: five.Board;
  private readonly io: SpareIo;

  constructor(config: HardwareConfig) {
    this.io = new SpareIo(config);
    const board = (this.board = new five.Board({ io: this.io, repl: false, sigint: false, debug: false }));
    // A program gets its craft from a promise, by when the link may be up already.
    board.on('newListener', (event: string, listener: () => void) => {
      if (event === 'ready' && board.isReady) queueMicrotask(() => listener.call(board));
    });
  }

  get levels(): number {
    return this.io.levels;
  }

  /** Call while the link is up, and outside its parser: the user's listeners run in here. */
  update(readings: Readings | null): void {
    if (readings) this.io.receive(readings);
    if (this.board.isReady) return;
    this.io.emit('connect');
    this.io.emit('ready');
  }

  /** Ends the components' timers, which would keep the process alive. */
  close(): void {
    const { board, io } = this;
    forgetBoard(board);
    for (const component of board.register) component.pause?.();
    // By shape and not by class, since the user's own copy of johnny-five may have made them.
    for (const component of board.register) {
      if (component.isRunning) component.stop?.();
      if (component.disable) component.freq = null;
      // Only a release ends a Button's timer for `hold`.
      if (component.isDown) io.pretend(component.pin, component.upValue ?? 0);
    }
    io.close();
  }
}
