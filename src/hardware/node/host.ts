import type { Host } from '../host.js';
import { nodeClock } from './clock.js';
import { describeComputer } from './computer.js';
import { nodePads } from './pads.js';
import { nodePorts } from './ports.js';

/** This computer's own clock, serial ports and gamepads. */
export const nodeHost = (): Host => ({
  clock: nodeClock(),
  ports: nodePorts(),
  pads: nodePads(),
  computer: describeComputer,
});
