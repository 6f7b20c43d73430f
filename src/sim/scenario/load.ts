import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { matchName, nearestName } from '../../config/names.js';
import { readTextFile } from '../../config/text.js';
import { parseToml } from '../../config/toml.js';
import { UserError } from '../../errors.js';
import { packagePath } from '../../package.js';
import { checkScenario, scenarioSchema, type ScenarioFile } from './schema.js';

/** A scenario file, read and checked. It suits any rig and any seed. */
export interface Scenario {
  readonly name: string;
  readonly description: string;
  /** Names the file in messages. */
  readonly source: string;
  readonly file: ScenarioFile;
}

export function parseScenario(text: string, source = 'scenario'): Scenario {
  const file = parseToml(text, source, scenarioSchema, checkScenario);
  return { name: basename(source).replace(/\.toml$/i, ''), description: file.description, source, file };
}

const readScenario = (path: string) => parseScenario(readTextFile(path, 'scenario file').text, path);

const builtInNames = (): string[] =>
  readdirSync(packagePath('scenarios'))
    .filter((name) => name.endsWith('.toml'))
    .map((name) => basename(name, '.toml'))
    .sort();

/** Loads a built-in scenario by its name, or a scenario file by its path. */
export function loadScenario(nameOrPath: string): Scenario {
  const names = builtInNames();
  const name = matchName(nameOrPath, names);
  if (name) return readScenario(packagePath(`scenarios/${name}.toml`));
  if (/[./\\]/.test(nameOrPath) || existsSync(nameOrPath)) return readScenario(nameOrPath);
  const meant = existsSync(`${nameOrPath}.toml`) ? `${nameOrPath}.toml` : nearestName(nameOrPath, names);
  throw new UserError(
    `"${nameOrPath}" is neither a file nor a built-in scenario. ${meant ? `Did you mean ${meant}? ` : ''}` +
      'Run "twinhelm sim --list" to see them.',
  );
}

export const builtInScenarios = (): Scenario[] => builtInNames().map(loadScenario);
