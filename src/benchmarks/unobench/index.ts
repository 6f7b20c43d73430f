export * from './unobench.js';
export * from './files.js';
