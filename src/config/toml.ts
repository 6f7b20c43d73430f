import * as z from 'zod';
import { UserError } from '../errors.js';
import { adviseChoice, listOf, matchName, nearestName } from './names.js';
import { isTable, type KeyPath, parseDocument, type TomlDocument } from './toml-document.js';

export interface Problem {
  readonly path: KeyPath;
  /** Follows the key's name: "is 3, but must be 9 or 10." */
  readonly message: string;
}

/** A file's data with every faulty or missing value left out. */
export type ValidPart<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { readonly [Key in keyof T]?: ValidPart<T[Key]> }
    : T;

export const problem = (key: string, message: string): Problem => ({ path: key.split('.'), message });

const MAX_LISTED = 50;
// A schema is used once or twice, so compiling a parser for it would cost more than it saves.
const ONCE = { jitless: true };

/** One of a few names, in any letter case and with or without its hyphens. */
export const choice = <const Names extends readonly [string, ...string[]]>(names: Names) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? (matchName(value, names) ?? value) : value),
    z.enum(names),
  );

const shorten = (text: string) => (text.length > 60 ? `${text.slice(0, 57)}...` : text);

export function showValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(shorten(value));
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (value instanceof Date) return 'a date';
  return isTable(value) ? 'a table' : String(value);
}

const showPath = (path: KeyPath): string =>
  path
    .map((key) =>
      typeof key === 'number' ? `[${key + 1}]` : `.${/^[\w-]{1,60}$/.test(key) ? key : showValue(key)}`,
    )
    .join('')
    .slice(1);

/** The schema inside any optional, default or preprocessing wrapper. */
function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe)
    return unwrap(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  const { def } = schema._zod;
  return 'innerType' in def ? unwrap(def.innerType as z.core.$ZodType) : schema;
}

function shapeOf(schema: z.core.$ZodType | undefined): Record<string, z.ZodType> {
  const inner = schema && unwrap(schema);
  return inner instanceof z.ZodObject ? inner.shape : {};
}

const schemaAt = (root: z.ZodType, path: KeyPath) =>
  path.reduce<z.ZodType | undefined>((schema, key) => shapeOf(schema)[key], root);

function describeType(expected: string, input: unknown): string {
  const quoted = typeof input === 'string' ? ', without quotes' : '';
  const wanted: Partial<Record<string, string>> = {
    number: `a number${quoted}`,
    int: 'a whole number',
    boolean: `true or false${quoted}`,
    string: 'text in quotes',
    array: 'a list in [ ]',
    tuple: 'a list in [ ]',
    object: 'a [section] or a { table }',
  };
  return wanted[expected] ?? expected;
}

function describeLimit(
  issue: z.core.$ZodRawIssue<z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall>,
): string {
  const small = issue.code === 'too_small';
  const limit = String(small ? issue.minimum : issue.maximum);
  const bound = `${small ? 'at least' : 'at most'} ${limit}`;
  if (issue.origin === 'array') return `must have ${bound} items.`;
  if (issue.origin === 'string') return small ? 'must not be empty.' : `must have ${bound} characters.`;
  return `must be ${issue.inclusive ? bound : `${small ? 'above' : 'below'} ${limit}`}.`;
}

/** Zod's own messages are for programmers. An unknown key's message only carries the known ones onward. */
function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') return Object.keys(shapeOf(issue.inst as z.ZodType)).join(' ');
  if (issue.input === undefined) return 'is missing.';
  const is = `is ${showValue(issue.input)}, but`;
  switch (issue.code) {
    case 'invalid_type':
      return `${is} must be ${describeType(issue.expected, issue.input)}.`;
    case 'too_big':
    case 'too_small':
      return `${is} ${describeLimit(issue)}`;
    case 'invalid_value':
      return `${is} ${adviseChoice(issue.input, issue.values.map(String))}`;
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? adviseChoice(undefined, issue.options.map(String))
        : `is ${showValue(issue.input)}, which is not a form that this setting accepts.`;
    default:
      return undefined;
  }
}

function adviseUnknown(
  root: z.ZodType,
  key: string,
  known: readonly string[],
): { text: string; meant?: string } {
  const homes = Object.entries(shapeOf(root)).filter(([, section]) => Object.hasOwn(shapeOf(section), key));
  const meant = nearestName(key, known);
  if (meant) return { text: `Did you mean ${meant}?`, meant };
  if (homes.length > 0) return { text: `It belongs under ${listOf(homes.map(([name]) => `[${name}]`))}.` };
  if (Object.hasOwn(shapeOf(root), key)) return { text: 'It belongs at the top level of the file.' };
  return { text: `The keys here are ${listOf(known, 'and')}.` };
}

/** `faultyKeys` has each key that is faulty or misspelt, and the tables around it. */
function problemsOf(root: z.ZodType, issues: readonly z.core.$ZodIssue[]) {
  const unknown: Problem[] = [];
  const others: Problem[] = [];
  const misspelt: KeyPath[] = [];
  for (const issue of issues) {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    if (issue.code !== 'unrecognized_keys') {
      const about = issue.message.endsWith('?') ? undefined : schemaAt(root, path)?.description;
      others.push({ path, message: about ? `${issue.message} (${about})` : issue.message });
      continue;
    }
    for (const key of issue.keys) {
      const advice = unknown.length < MAX_LISTED ? adviseUnknown(root, key, issue.message.split(' ')) : null;
      if (advice?.meant) misspelt.push([...path, advice.meant]);
      unknown.push({ path: [...path, key], message: `is not a known key. ${advice?.text ?? ''}` });
    }
  }
  // A misspelt key is one mistake, not an unknown key and a missing one.
  const meant = new Set(misspelt.map(showPath));
  const real = others.filter(
    ({ path, message }) => !(message.startsWith('is missing') && meant.has(showPath(path))),
  );
  const faulty = [...misspelt, ...real.slice(0, MAX_LISTED).map(({ path }) => path)];
  return {
    problems: [...unknown, ...real],
    faultyKeys: new Set(faulty.flatMap((path) => path.map((_, index) => showPath(path.slice(0, index + 1))))),
  };
}

/** Takes the quotes off "1.5" and "true" where the schema wants a number or a flag. */
function unquote(schema: z.core.$ZodType, value: unknown): unknown {
  const wanted = unwrap(schema);
  if (wanted instanceof z.ZodUnion && !wanted.safeParse(value, ONCE).success) {
    return wanted.options.reduce((tried, option) => unquote(option, tried), value);
  }
  if (typeof value === 'string') {
    if (wanted instanceof z.ZodNumber && /^[+-]?\d+(\.\d+)?$/.test(value)) return Number(value);
    if (wanted instanceof z.ZodBoolean && /^(true|false)$/i.test(value))
      return value.toLowerCase() === 'true';
  } else if (Array.isArray(value)) {
    const items = wanted instanceof z.ZodTuple ? wanted.def.items : [];
    for (const [index, item] of value.entries()) {
      const itemSchema = wanted instanceof z.ZodArray ? wanted.element : items[index];
      if (itemSchema) value[index] = unquote(itemSchema, item);
    }
  } else if (isTable(value)) {
    for (const [key, field] of Object.entries(shapeOf(wanted))) {
      if (key in value) value[key] = unquote(field, value[key]);
    }
  }
  return value;
}

function validPart(schema: z.ZodType, value: unknown): unknown {
  const fields = Object.entries(shapeOf(schema));
  if (fields.length === 0 || !isTable(value)) return schema.safeParse(value).data;
  return Object.fromEntries(fields.map(([key, field]) => [key, validPart(field, value[key])]));
}

function report(document: TomlDocument, source: string, problems: readonly Problem[]): UserError {
  const lines = problems
    .map((problem) => ({ ...problem, line: document.lineOf(problem.path) ?? 1 }))
    .slice(0, MAX_LISTED)
    .sort((a, b) => a.line - b.line)
    .map(({ line, path, message }) => `${source}:${line}: ${showPath(path) || 'The file'} ${message}`);
  if (problems.length > MAX_LISTED) lines.push(`... and ${problems.length - MAX_LISTED} more.`);
  if (problems.length > 1) lines.unshift(`${source} has ${problems.length} problems:`);
  return new UserError(lines.join('\n'));
}

/**
 * Parses TOML and checks it, listing every problem at once with its line. Use `z.strictObject`, so that unknown
 * keys are found. `crossCheck` is for rules between keys: it runs even when other values are faulty.
 */
export function parseToml<Schema extends z.ZodType>(
  text: string,
  source: string,
  schema: Schema,
  crossCheck: (data: ValidPart<z.output<Schema>>) => readonly Problem[] = () => [],
): z.output<Schema> {
  if (text.trim() === '') throw new UserError(`${source} is empty. Check that it was saved.`);
  const document = parseDocument(text, source);
  const result = schema.safeParse(unquote(schema, document.data), { ...ONCE, error: describeIssue });
  const valid = result.success ? result.data : (validPart(schema, document.data) ?? {});
  const { problems, faultyKeys } = problemsOf(schema, result.error?.issues ?? []);
  // A faulty value looks absent to the cross-check, which must not then call it missing as well.
  const between = crossCheck(valid as ValidPart<z.output<Schema>>).filter(
    ({ path }) => !faultyKeys.has(showPath(path)),
  );
  if (result.success && between.length === 0) return result.data;
  throw report(document, source, [...problems, ...between]);
}
