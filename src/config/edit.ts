import type { AST } from 'toml-eslint-parser';
import { messageOf, UserError } from '../errors.js';
import { type LoadedRig, parseRig } from './rig.js';
import { saveFile } from './save.js';
import { encodeText, readTextFile } from './text.js';
import { isTable, keyNames, parseDocument, tablePath } from './toml-document.js';

export type TomlValue =
  string | number | boolean | readonly TomlValue[] | { readonly [key: string]: TomlValue };

/** New values by dotted key, as `{ 'thrusters.left.reversed': true }`. Null removes a key or a whole section. */
export type Changes = Readonly<Record<string, TomlValue | null>>;

type Container = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
type Path = readonly string[];

export function formatValue(value: TomlValue): string {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new RangeError(`${value} cannot be stored.`);
  if (typeof value !== 'object') return JSON.stringify(value);
  if (Array.isArray(value)) return `[${(value as TomlValue[]).map(formatValue).join(', ')}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${key} = ${formatValue(item)}`);
  return pairs.length === 0 ? '{}' : `{ ${pairs.join(', ')} }`;
}

const startsWith = (path: readonly unknown[], start: readonly unknown[]) =>
  start.every((key, index) => path[index] === key);
const splice = (text: string, from: number, to: number, added = '') =>
  text.slice(0, from) + added + text.slice(to);
const newlineOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
const pairsOf = (container: Container) => [...container.body].filter((node) => node.type === 'TOMLKeyValue');

function lineEnd(text: string, from: number): number {
  const found = text.slice(from).search(/[\r\n]/);
  return found < 0 ? text.length : from + found;
}

function sectionsOf(text: string) {
  const [top] = parseDocument(text, 'rig').ast.body;
  const tables = top.body.filter((node) => node.type === 'TOMLTable');
  return [{ node: top, path: [] }, ...tables.map((node) => ({ node, path: tablePath(node) }))];
}

/** Keeps a comment that follows the value in its column, where there is room. */
function replaceValue(text: string, [from, to]: AST.Range, written: string): string {
  const gap = /^ {2,}(?=#)/.exec(text.slice(to, lineEnd(text, to)))?.[0].length ?? 0;
  return splice(text, from, to + gap, gap ? `${written} `.padEnd(to + gap - from) : written);
}

function addPair(text: string, container: Container, path: Path, value: TomlValue): string {
  const pair = `${path.join('.')} = ${formatValue(value)}`;
  const last = pairsOf(container).at(-1);
  if (container.type === 'TOMLInlineTable') {
    return last
      ? splice(text, last.range[1], last.range[1], `, ${pair}`)
      : splice(text, ...container.range, `{ ${pair} }`);
  }
  const after = last ?? (container.type === 'TOMLTable' ? container.key : null);
  const start = text.startsWith('\uFEFF') ? 1 : 0;
  if (!after) return splice(text, start, start, pair + newlineOf(text));
  const end = lineEnd(text, after.range[1]);
  return splice(text, end, end, newlineOf(text) + pair);
}

function addSection(text: string, path: Path, value: TomlValue): string {
  const newline = newlineOf(text);
  const lines = [`[${path.slice(0, -1).join('.')}]`, `${path.at(-1) ?? ''} = ${formatValue(value)}`];
  const gap = text === '' ? '' : text.endsWith(newline) ? newline : newline + newline;
  return text + gap + lines.join(newline) + newline;
}

function setIn(text: string, container: Container, path: Path, value: TomlValue): string {
  for (const pair of pairsOf(container)) {
    const keys = keyNames(pair.key);
    if (!startsWith(path, keys)) continue;
    const rest = path.slice(keys.length);
    if (rest.length > 0 && pair.value.type === 'TOMLInlineTable') return setIn(text, pair.value, rest, value);
    const nested = rest.reduceRight<TomlValue>((inner, key) => ({ [key]: inner }), value);
    return replaceValue(text, pair.value.range, formatValue(nested));
  }
  const opened = path.length === 1 || pairsOf(container).some((pair) => keyNames(pair.key)[0] === path[0]);
  return opened || container.type === 'TOMLInlineTable'
    ? addPair(text, container, path, value)
    : addSection(text, [...(container.type === 'TOMLTable' ? keyNames(container.key) : []), ...path], value);
}

/** Takes out what starts a line, and the line too unless it has a comment. */
function removeFromLine(text: string, [from, to]: AST.Range): string {
  const end = lineEnd(text, to);
  const rest = text.slice(to, end).trimStart();
  return rest ? splice(text, from, end, rest) : splice(text, from, end + newlineOf(text.slice(end)).length);
}

/** Removes one pair at or under the path; null when there is none. */
function removeOne(text: string, container: Container, path: Path): string | null {
  const pairs = pairsOf(container);
  for (const [index, pair] of pairs.entries()) {
    const keys = keyNames(pair.key);
    if (startsWith(keys, path)) {
      if (container.type !== 'TOMLInlineTable') return removeFromLine(text, pair.range);
      const [before, next] = [pairs[index - 1], pairs[index + 1]];
      if (next) return splice(text, pair.range[0], next.range[0]);
      return before ? splice(text, before.range[1], pair.range[1]) : splice(text, ...container.range, '{}');
    }
    if (startsWith(path, keys) && pair.value.type === 'TOMLInlineTable') {
      return removeOne(text, pair.value, path.slice(keys.length));
    }
  }
  return null;
}

function remove(text: string, path: Path): string {
  for (const section of sectionsOf(text)) {
    const inside = section.node.type === 'TOMLTable' && startsWith(section.path, path);
    if (!inside && !startsWith(path, section.path)) continue;
    const shorter =
      removeOne(text, section.node, path.slice(section.path.length)) ??
      (inside ? removeFromLine(text, section.node.range) : null);
    if (shorter !== null) return remove(shorter, path);
  }
  return text;
}

function set(text: string, path: Path, value: TomlValue): string {
  const owners = sectionsOf(text).filter(({ path: at }) => at.length < path.length && startsWith(path, at));
  const owner = owners.reduce((deepest, section) =>
    section.path.length > deepest.path.length ? section : deepest,
  );
  return setIn(text, owner.node, path.slice(owner.path.length), value);
}

/** Whether the file writes this table as a section or as dotted keys, which one value cannot replace. */
const isSpreadOut = (text: string, path: Path): boolean =>
  sectionsOf(text).some(
    (section) =>
      startsWith(section.path, path) ||
      pairsOf(section.node).some((pair) => {
        const keys = [...section.path, ...keyNames(pair.key)];
        return keys.length > path.length && startsWith(keys, path);
      }),
  );

/** Sets keys in TOML text, adding any that are missing. Comments, order and line endings stay as they were. */
export function setKeys(text: string, changes: Changes, source = 'rig'): string {
  parseDocument(text, source);
  return Object.entries(changes).reduce((edited, [key, value]) => {
    const path = key.split('.');
    if (value === null) return remove(edited, path);
    const replaced = (isTable(value) || Array.isArray(value)) && isSpreadOut(edited, path);
    return set(replaced ? remove(edited, path) : edited, path, value);
  }, text);
}

/**
 * Changes a rig file on disk, in one step and in the encoding that it had. The file is read afresh, so edits made
 * since it was loaded are kept, and nothing is written unless the result passes every check.
 */
export function updateRigFile(path: string, changes: Changes): LoadedRig {
  const file = readTextFile(path, 'rig file');
  let rig: LoadedRig;
  try {
    rig = parseRig(setKeys(file.text, changes, path), path, { driverTypes: 'any' });
  } catch (error) {
    const values = Object.entries(changes).flatMap(([key, value]) =>
      value === null ? [] : [`\n  ${key} = ${JSON.stringify(value)}`],
    );
    const message = `${path} is unchanged, because the new values would have made it invalid:\n${messageOf(error)}`;
    throw new UserError(`${message}\nThe new values were:${values.join('')}`, 1);
  }
  if (rig.text !== file.text) saveFile(path, encodeText({ ...file, text: rig.text }));
  return rig;
}
