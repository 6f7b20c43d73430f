import { serveJobs } from '../../../sim/pool.js';
import { runTraced } from './traced-run.js';

serveJobs(runTraced);
