// Every mode that an operator can choose. A line here is all that a new one needs.

export { follow } from './follow.js';
export { guided } from './guided.js';
export { hold } from './hold.js';
export { manual } from './manual.js';
export { mission } from './mission.js';
export { path } from './path.js';
export { returnHome } from './return.js';
export { seek } from './seek.js';
export { stabilized } from './stabilized.js';
export { tune } from './tune/tune.js';
