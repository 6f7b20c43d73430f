import type { Readings, SpareSetup } from '../../../hardware/wire/index.js';
import type { BoardWiring } from '../wiring.js';
import { analogReading, OutputPins } from './program.js';

/** The spare pins of one session, as boards/src/spare.c has them. */
export class VirtualSparePins {
  private readonly outputs: OutputPins;

  constructor(
    private readonly wiring: BoardWiring,
    private readonly pins: readonly SpareSetup[],
  ) {
    this.outputs = new OutputPins(wiring);
  }

  write(levels: number): void {
    this.pins.forEach(({ pin, mode }, bit) => {
      if (mode === 'output') this.outputs.set(pin, ((levels >> bit) & 1) === 1);
    });
  }

  read(): Pick<Readings, 'levels' | 'analog'> {
    const analog: number[] = [];
    let levels = 0;
    this.pins.forEach(({ pin, mode }, bit) => {
      if (mode === 'analog') analog.push(analogReading(this.wiring, pin));
      else if (mode !== 'output' && (this.wiring.inputLevel(pin) ?? mode === 'pull-up')) levels |= 1 << bit;
    });
    return { levels, analog };
  }
}
