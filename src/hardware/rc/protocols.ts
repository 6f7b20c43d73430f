import type { Framing } from '../host.js';
import type { RcConfig } from './config.js';
import { crsfDecoder } from './crsf.js';
import type { RcDecoder } from './frames.js';
import { sbusDecoder } from './sbus.js';

interface Protocol {
  readonly name: string;
  readonly baud: number;
  readonly framing: Framing;
  readonly decoder: () => RcDecoder;
  /** What to do when bytes come that make no frames. */
  readonly garbageFix: string;
}

export const RC_PROTOCOLS: Record<RcConfig['protocol'], Protocol> = {
  crsf: {
    name: 'CRSF',
    // ExpressLRS's. Crossfire's 416666 is within a UART's tolerance of it.
    baud: 420_000,
    framing: '8N1',
    decoder: crsfDecoder,
    garbageFix:
      "set the receiver's output to CRSF, not inverted, and set rc.baud to its baud rate. " +
      'A CP2102 adapter cannot run at 420000 baud.',
  },
  sbus: {
    name: 'SBUS',
    baud: 100_000,
    framing: '8E2',
    decoder: sbusDecoder,
    garbageFix:
      "SBUS is inverted, so fit an inverter or use the receiver's uninverted output. Fast SBUS needs rc.baud = 200000.",
  },
};
