import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { UserError } from '../errors.js';
import { MEGABYTE } from './text.js';

export type KeyPath = readonly (string | number)[];

export interface TomlDocument {
  readonly ast: AST.TOMLProgram;
  /** Keys are in lower case. */
  readonly data: Record<string, unknown>;
  /** The line of a key, or else of the nearest table around it; null when none of it is in the file. */
  lineOf(path: KeyPath): number | null;
}

// No file of ours nests a quarter as deep, and the parser recurses.
const MAX_DEPTH = 32;
// The parser takes about a kilobyte for each key, value and comment. A path of 10,000 waypoints has 60,000 such marks.
const MAX_MARKS = 80_000;

export const keyNames = (key: AST.TOMLKey): string[] =>
  key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value).toLowerCase());

export const tablePath = (table: AST.TOMLTable): KeyPath =>
  table.resolvedKey.map((part) => (typeof part === 'string' ? part.toLowerCase() : part));

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Slips that people make, known by the look of the line that the parser stopped at. */
const SYNTAX_ADVICE: readonly (readonly [RegExp, string])[] = [
  [/[“”‘’„]/, 'Use straight quotes ("), not curly ones.'],
  [/[−–]\d/, 'Use a plain minus sign (-).'],
  [/^```/, 'Remove this line: it was copied from a web page along with the settings.'],
  [/^\s*(\/\/|;)/, 'Start a comment with #.'],
  [/=\s*-?\d+,\d/, 'Write decimals with a point, such as 2.5.'],
  [/=\s*-?\.\d/, 'Put a zero before the point, such as 0.5.'],
  [/=\s*(yes|no|on|off)\b/i, 'Write true or false.'],
  [/=\s*-?\d[\d.]* ?[a-zA-Z°%]/, "Write the number alone: its unit is in the key's name."],
  [/"[^"]*\\/, "Put text that has a backslash in single quotes, such as 'C:\\boat'."],
  [/=\s*[a-zA-Z/+]/, 'Put text in quotes, such as type = "uno".'],
  [/^\s*\w+\s*:/, 'Write key = value, with an equals sign.'],
];

function syntaxError(text: string, source: string, error: ParseError): UserError {
  const line = (text.split('\n', error.lineNumber).at(-1) ?? '').slice(0, 160).trim();
  const code = line.replace(/\s#.*/, '');
  const advice = error.message.includes('multiple times')
    ? 'Keep one of the two.'
    : (SYNTAX_ADVICE.find(([look]) => look.test(code))?.[1] ??
      'Each line must be a [section] or key = value.');
  const shown = line.replace(/\p{Cc}/gu, ' ');
  return new UserError(`${source}:${error.lineNumber}: ${error.message}, in: ${shown}\n  ${advice}`);
}

function parseSyntax(text: string, source: string): AST.TOMLProgram {
  if (text.length > MEGABYTE) throw new UserError(`${source} is over 1 MB. Check that it is the right file.`);
  const marks = /"[^"\n]*"|'[^'\n]*'|#.*|[,.=[{]/g;
  for (let count = 1; marks.test(text); count++) {
    if (count > MAX_MARKS)
      throw new UserError(`${source} has too many values. Check that it is the right file.`);
  }
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (error instanceof ParseError) throw syntaxError(text, source, error);
    if (error instanceof RangeError)
      throw new UserError(`${source} has a value too long or too deeply nested.`);
    throw error;
  }
}

/** Fixes what TOML forbids but can mean only one thing. Every character keeps its place, for the editor's sake. */
const tidy = (text: string): string =>
  text
    .replace(/[\uFEFF\u00a0]/g, ' ')
    .replace(/\r(?!\n)/g, '\n')
    .replace(/=[ \t]*(true|false)\b/gi, (flag) => flag.toLowerCase());

/** Parses TOML into plain data, remembering where each key was. */
export function parseDocument(text: string, source: string): TomlDocument {
  const ast = parseSyntax(tidy(text), source);
  // With no prototype, a key named __proto__ is only a key.
  const newTable = () => Object.create(null) as Record<string | number, unknown>;
  const lines = new Map<unknown, Map<string | number, number>>();
  const refuse = (line: number, why: string) => new UserError(`${source}:${line}: ${why}`);

  function put(table: Record<string | number, unknown>, key: string | number, value: unknown, line: number) {
    table[key] = value;
    lines.set(table, (lines.get(table) ?? new Map<string | number, number>()).set(key, line));
  }

  function descend(from: Record<string | number, unknown>, path: KeyPath, line: number) {
    if (path.length > MAX_DEPTH) throw refuse(line, 'This key is nested too deeply.');
    return path.reduce((table, key, index) => {
      if (!(key in table)) put(table, key, typeof path[index + 1] === 'number' ? [] : newTable(), line);
      if (typeof table[key] !== 'object') throw refuse(line, `${key} is given twice. Keep one of the two.`);
      return table[key] as Record<string | number, unknown>;
    }, from);
  }

  function assign(table: Record<string | number, unknown>, pair: AST.TOMLKeyValue, depth: number) {
    const { line } = pair.loc.start;
    const path = keyNames(pair.key);
    const key = path.pop() ?? '';
    const owner = descend(table, path, line);
    if (key in owner) throw refuse(line, `${key} is given twice. Keep one of the two.`);
    put(owner, key, valueOf(pair.value, depth + 1), line);
  }

  function valueOf(node: AST.TOMLContentNode, depth: number): unknown {
    if (depth > MAX_DEPTH) throw refuse(node.loc.start.line, 'This value is nested too deeply.');
    if (node.type === 'TOMLValue') return node.value;
    if (node.type === 'TOMLArray') {
      const list = node.elements.map((element) => valueOf(element, depth + 1));
      lines.set(list, new Map(node.elements.map((element, index) => [index, element.loc.start.line])));
      return list;
    }
    const table = newTable();
    for (const pair of node.body) assign(table, pair, depth);
    return table;
  }

  const data = newTable();
  for (const node of ast.body[0].body) {
    if (node.type === 'TOMLKeyValue') {
      assign(data, node, 0);
    } else {
      const table = descend(data, tablePath(node), node.loc.start.line);
      for (const pair of node.body) assign(table, pair, 0);
    }
  }

  function lineOf(path: KeyPath): number | null {
    let line: number | null = null;
    let owner: unknown = data;
    for (const key of path) {
      const found = lines.get(owner)?.get(key);
      if (found === undefined) break;
      line = found;
      owner = (owner as Record<string | number, unknown>)[key];
    }
    return line;
  }

  return { ast, data, lineOf };
}
