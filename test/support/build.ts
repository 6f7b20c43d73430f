import { execFileSync } from 'node:child_process';

// Child processes, workers and the cockpit's page run from dist, so it must match the source.
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
