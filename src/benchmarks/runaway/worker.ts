import { serveJobs } from '../../sim/pool.js';
import { runCase } from './run.js';

serveJobs(runCase);
