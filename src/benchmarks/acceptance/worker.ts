import { serveJobs } from '../../sim/pool.js';
import { runTrial } from './run.js';

serveJobs(runTrial);
