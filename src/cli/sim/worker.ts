import { serveJobs } from '../../sim/pool.js';
import { runToEnd } from './headless.js';

serveJobs(runToEnd);
