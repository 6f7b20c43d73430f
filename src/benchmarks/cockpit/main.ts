// Usage: node dist/benchmarks/cockpit/main.js [SECONDS]
import { underStrain, type Strain } from './strain.js';

const CALM: Strain = { pages: 0, disk: 'healthy', killsCockpit: false };
const STRAINS: Record<string, Strain> = {
  None: CALM,
  '20 pages, one never reading': { ...CALM, pages: 20 },
  'Disk full': { ...CALM, disk: 'full' },
  'Disk stalled': { ...CALM, disk: 'stalled' },
  'Process killed every 10 s': { ...CALM, pages: 1, killsCockpit: true },
};

const durationS = Number(process.argv[2] ?? 120);
const sizes = (megabytes: readonly number[]) => `${megabytes.map((each) => each.toFixed(0)).join(', ')} MB`;

console.log(
  '| Strain | Stop pulses | Longest loop | Control | Cockpit | Warnings | Ticks replayed | Mismatches |',
);
console.log('| --- | --- | --- | --- | --- | --- | --- | --- |');
for (const [name, strain] of Object.entries(STRAINS)) {
  const { pulses, stopPulses, longestLoopMs, controlMb, cockpitMb, diskWarnings, logs } = await underStrain(
    strain,
    durationS,
  );
  const ticks = logs.reduce((sum, log) => sum + log.ticks - log.uncheckedTicks, 0);
  const mismatches = logs.reduce((sum, log) => sum + log.mismatches, 0);
  const loop = `${longestLoopMs.toFixed(0)} ms`;
  const cells = [
    name,
    `${stopPulses} of ${pulses}`,
    loop,
    sizes(controlMb),
    sizes(cockpitMb),
    diskWarnings,
    ticks,
    mismatches,
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (stopPulses + mismatches > 0) process.exitCode = 1;
}
