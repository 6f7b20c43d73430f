import { analogReading } from '../virtual/program.js';
import type { BoardWiring } from '../wiring.js';
import type { Core } from './core.js';

const [ADC, ADCSRA, ADCSRB, ADMUX] = [0x78, 0x7a, 0x7b, 0x7c];
const START = 0x40;
/** In ADCSRB, where it selects the Mega's channels 8 to 15. */
const MUX5 = 8;
const CLOCKS_PER_CONVERSION = 13;

/** Single conversions against the supply, with no interrupt. */
export function attachAdc(core: Core, wiring: BoardWiring): void {
  const { cpu } = core;
  const done = core.alarm(() => {
    const channel = (core.read(ADMUX) & 7) + (core.read(ADCSRB) & MUX5);
    cpu.dataView.setUint16(ADC, analogReading(wiring, channel), true);
    cpu.data[ADCSRA] = core.read(ADCSRA) & ~START;
  });
  core.onWrite(ADCSRA, (value) => {
    cpu.data[ADCSRA] = value;
    if (value & START) core.set(done, cpu.cycles + (CLOCKS_PER_CONVERSION << (value & 7)));
  });
}
