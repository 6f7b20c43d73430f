// What `twinhelm sim` does. It is a bundle of its own, since calls within one file are quicker to compile.
import { UserError } from '../errors.js';
import { builtInScenarios } from '../sim/scenario/load.js';
import { runHeadless } from './sim/headless.js';
import { loadJob, type SimFlags } from './sim/job.js';

export async function simulate(named: string | undefined, flags: SimFlags): Promise<void> {
  if (flags.list) {
    list(flags);
    return;
  }
  if (flags.record !== undefined && (flags.runs ?? 1) > 1) {
    throw new UserError(
      '--record can only log a single run. Leave out --runs, and choose the run with --seed.',
    );
  }
  if (flags.plot !== undefined && flags.compare === undefined)
    throw new UserError('--plot draws a comparison. Add --compare, with a second rig or behaviour.');
  if (flags.plain && flags.behaviour !== undefined) {
    throw new UserError(
      '--plain changes the built-in laws, which a behaviour replaces. To run both, use --plain --compare with its file.',
    );
  }
  const scenario = named ?? (flags.mission === undefined ? undefined : 'mission');
  const job = await loadJob(flags.rig, scenario, flags);
  const passed =
    flags.compare !== undefined
      ? await (await import('./sim/compare/compare.js')).runComparison(job, flags, flags.compare)
      : flags.headless || flags.runs !== undefined
        ? await runHeadless(job, flags)
        : await (await import('./sim/live.js')).runLive(job, flags);
  if (!passed) process.exitCode = 1;
}

function list({ json }: SimFlags): void {
  const scenarios = builtInScenarios();
  const width = Math.max(...scenarios.map(({ name }) => name.length));
  for (const { name, description } of scenarios) {
    console.log(json ? JSON.stringify({ name, description }) : `${name.padEnd(width)}  ${description}`);
  }
}
