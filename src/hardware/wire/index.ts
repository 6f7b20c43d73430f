export * from './firmata.js';
export { NONE } from './frame.js';
export * from './from-board.js';
export * from './messages.js';
export * from './to-board.js';
