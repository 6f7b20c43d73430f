// What is sampled from a release when it is frozen, and from today's build to compare with it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** The first line of JSON that a command prints. The command is then ended, as `run` never ends by itself. */
export async function firstJsonLine(cli, args, cwd) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (args[0] === 'run') child.kill();
  await closed;
  if (!line) throw new Error(`twinhelm ${args.join(' ')} printed no JSON:\n${stderr}`);
  return JSON.parse(line);
}

/** What a program sees of a craft that has every part and is following a marker, so that few fields are null. */
export async function libraryObjects(launch, release) {
  const run = launch({ rig: release.path('rigs/every-key.toml') });
  let event;
  run.craft.events$.subscribe((latest) => (event = latest));
  run.operator.arm();
  run.operator.choose('follow');
  run.until('locked on', () => run.craft.telemetry().marker !== null, { withinS: 5, forS: 1 });
  const objects = { telemetry: run.craft.telemetry(), event, truth: run.truth(), result: run.result() };
  await run.close();
  return objects;
}

/** Each field with its type, as `checks[].passed: boolean`. Null stands for any type, and is left out. */
export function fieldsOf(value, path = '') {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => fieldsOf(item, `${path}[]`)))];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => {
    const field = path ? `${path}.${key}` : key;
    return item === null || item?.length === 0 ? [field] : fieldsOf(item, field);
  });
}

/** A field that was null or empty is kept if it is there with any type. */
export const lostFields = (fields, value) => {
  const found = fieldsOf(value);
  const names = (field) => [': ', '.', '[]'].map((next) => field + next);
  const isKept = (field) =>
    found.some((other) => other === field || names(field).some((start) => other.startsWith(start)));
  return fields.filter((field) => !isKept(field));
};

/** Each argument, flag and choice that a help page lists, as `--seed <>` or `--board virtual`. */
export function usageOf(help) {
  const [, command, ...operands] = /^Usage: (.*)/.exec(help)[1].split(' ');
  const unnamed = (text) => text.replace(/(?<=[<[])[\w-]+/g, '');
  const entries = help.split(/\n(?= {2}\S)/).slice(1);
  const listed = entries.flatMap((entry) => {
    const spellings = unnamed(entry.trim().split(/\s{2,}/)[0]).split(', ');
    const name = spellings.at(-1).split(' ')[0];
    const choices = /\(choices:([^]*?)(default:|\))/.exec(entry)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
    const flags = name.startsWith('-') ? spellings : [name];
    return [...flags, ...choices.map((choice) => `${name} ${choice}`)];
  });
  return [...listed, ...operands.slice(1).map((operand, at) => `${command} ${at}: ${unnamed(operand)}`)];
}
