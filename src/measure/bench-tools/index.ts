export * from './bench.js';
export * from './files.js';
