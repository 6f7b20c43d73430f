import { processCameras } from '../../camera/process.js';
import type { Host } from '../host.js';
import { nodeClock } from './clock.js';
import { describeComputer } from './computer.js';
import { nodePads } from './pads.js';
import { nodePorts } from './ports.js';

/** This computer's own clock, serial ports, gamepads and cameras. */
export function nodeHost(): Host {
  const clock = nodeClock();
  return {
    clock,
    ports: nodePorts(),
    pads: nodePads(),
    cameras: processCameras(clock),
    computer: describeComputer,
  };
}
