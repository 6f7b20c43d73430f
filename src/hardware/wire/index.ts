export * from './firmata.js';
export { type FrameParser, NONE } from './frame.js';
export * from './from-board.js';
export * from './messages.js';
export * from './to-board.js';
