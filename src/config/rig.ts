import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { MissionEnd } from '../control/paths/route.js';
import { UserError } from '../errors.js';
import { packagePath } from '../package.js';
import type { Rig } from '../runtime/types.js';
import { listOf, matchName, nearestName } from './names.js';
import { checkRig } from './rig-checks.js';
import { type DriverTypes, hasOwnCamera } from './rig-devices.js';
import { controlConfig } from './rig-control.js';
import { withStandIns } from './rig-forms.js';
import { hardwareConfig } from './rig-hardware.js';
import { DEVICE_TYPES } from './rig-names.js';
import { type RigFile, rigSchema } from './rig-schema.js';
import { readTextFile } from './text.js';
import { parseToml } from './toml.js';

/** The three kinds of craft. Every built-in scenario suits each of them. */
export const PRESETS = ['boat', 'air-table', 'hovercraft'] as const;

/** Those, and the rigs that lack a part or are made for one place. */
export const ALL_PRESETS = [...PRESETS, 'fixed-camera', 'desk-turret', 'small-table'] as const;

export interface RigOptions {
  /** The type names of the program's own drivers. A replay needs no driver, and passes `any`. */
  readonly driverTypes?: DriverTypes;
}

export interface LoadedRig extends Rig {
  /** The files that `[path]`, `[mission]` and `[fence]` name. They are not read here, so that the text alone gives the rig. */
  readonly pathFile: string | null;
  readonly missionFile: string | null;
  readonly fenceFile: string | null;
  /** Null leaves the ending to the route file. */
  readonly missionEnd: MissionEnd | null;
  /** What `sim` runs when no scenario is named: a built-in name, or a path. */
  readonly scenario: string;
}

/** A rig file's own keys and values, checked, with the fixed defaults and any stand-ins filled in. */
export function parseRigFile(text: string, source: string, { driverTypes = [] }: RigOptions = {}): RigFile {
  const file = withStandIns(parseToml(text, source, rigSchema, (valid) => checkRig(valid, driverTypes)));
  for (const name of ['imu', 'tracker', 'position', 'compass'] as const) {
    const device = file[name];
    const known = [...DEVICE_TYPES[name], ...(driverTypes === 'any' ? [] : driverTypes)];
    if (device) device.type = matchName(device.type, known) ?? device.type;
  }
  return file;
}

/** Checks a rig file's text. `path` names it in errors; no file is read. */
export function parseRig(text: string, path: string | null = null, options: RigOptions = {}): LoadedRig {
  const file = parseRigFile(text, path ?? 'rig', options);
  const beside = (name?: string) => (name === undefined ? null : resolve(dirname(path ?? '.'), name));
  const { scenario = file.hasThrusters ? 'follow' : 'track' } = file.sim;
  return {
    // A name with a line break in it could pass for a message of ours.
    name: file.name.replace(/[\r\n]+/g, ' ') || 'craft',
    path,
    text,
    control: controlConfig(file),
    hardware: hardwareConfig(file, dirname(path ?? '.'), hasOwnCamera(options.driverTypes ?? [])),
    pathFile: beside(file.path.file),
    missionFile: beside(file.mission.file),
    fenceFile: beside(file.fence?.file),
    missionEnd: file.mission.end ?? null,
    scenario: /\.toml$/i.test(scenario) ? resolve(dirname(path ?? '.'), scenario) : scenario,
  };
}

/** Loads a preset by its name, or a rig file by its path. */
export function loadRig(presetOrPath: string, options: RigOptions = {}): LoadedRig {
  if (typeof presetOrPath !== 'string') {
    throw new UserError(`Give the rig as the path of a rig file, or as a preset: ${listOf(ALL_PRESETS)}.`);
  }
  const preset = matchName(presetOrPath, ALL_PRESETS);
  if (preset) return parseRig(readTextFile(packagePath(`rigs/${preset}.toml`), 'rig file').text);
  if (!/[./\\]/.test(presetOrPath) && !existsSync(presetOrPath)) {
    const meant = existsSync(`${presetOrPath}.toml`)
      ? `${presetOrPath}.toml`
      : nearestName(presetOrPath, ALL_PRESETS);
    const fix = meant ? `Did you mean ${meant}?` : 'Run "twinhelm init" to make a rig file.';
    throw new UserError(`"${presetOrPath}" is neither a file nor a preset (${listOf(ALL_PRESETS)}). ${fix}`);
  }
  return parseRig(readTextFile(presetOrPath, 'rig file').text, presetOrPath, options);
}
