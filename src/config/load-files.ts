import type { RigAction } from '../control/inputs.js';
import { strayWarning } from './path-stray.js';
import type { RigFiles } from './rig-files.js';

/**
 * As `fileActions`, for a command: it warns of a path that strays, whether that is in a file or in the rig.
 * The readers are loaded only if there is a file, because they are large and most runs have none.
 */
export async function loadFileActions(files: RigFiles, say: (text: string) => void): Promise<RigAction[]> {
  const hasFiles = (files.path ?? files.mission ?? files.fence) !== null;
  const actions = hasFiles ? (await import('./file-actions.js')).fileActions(files, say) : [];
  const stray = strayWarning(
    actions.find((action) => action.kind === 'path')?.shape ?? files.control.path.shape,
  );
  if (stray) say(`warning: ${stray}`);
  return actions;
}
