import { packagePath } from '../../package.js';
import { cached } from '../unobench/files.js';

const COMMIT = '14279f3';

export const OUR_CLI = packagePath('dist/cli/main.js');

/** The command of release 0.1.0, built from this repository's history with today's libraries. */
export function releasedCli(): string {
  const folder = cached('release-0.1.0', 'It needs a git clone with its whole history.', (run) => {
    run('git', 'clone', '--no-checkout', packagePath('.'), 'release');
    run('git', '-C', 'release', 'checkout', COMMIT);
    run('ln', '-s', packagePath('node_modules'), 'release/node_modules');
    run('env', '-C', 'release', process.execPath, 'scripts/build.js');
    return 'release';
  });
  return `${folder}/dist/cli/main.js`;
}
