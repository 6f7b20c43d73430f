import { serveJobs } from '../../sim/pool.js';
import { runSeed } from './run.js';

serveJobs(runSeed);
