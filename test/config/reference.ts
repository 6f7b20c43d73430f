import { z } from 'zod';
import { formatValue, type TomlValue } from '../../src/config/edit.js';
import { rigSchema } from '../../src/config/rig-schema.js';

/** The part of JSON Schema that the rig file uses, with the notes that rig-schema.ts adds. */
interface Described {
  readonly type?: string;
  readonly description?: string;
  readonly default?: TomlValue;
  readonly fallback?: string;
  readonly form?: string;
  readonly names?: readonly string[];
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly exclusiveMinimum?: number;
  readonly maximum?: number;
  readonly properties?: Readonly<Record<string, Described>>;
  readonly required?: readonly string[];
  readonly items?: Described;
  readonly prefixItems?: readonly Described[];
}

function valuesOf(key: Described): string {
  const names = key.names ?? key.enum;
  if (key.form) return key.form;
  if (names) return names.map((name) => `\`"${name}"\``).join(', ');
  const rowLength = key.prefixItems?.[0]?.prefixItems?.length;
  if (rowLength) return `${key.prefixItems?.length} lists of ${rowLength} numbers`;
  if (key.prefixItems) return `a list of ${key.prefixItems.length} numbers`;
  if (key.maximum === undefined) {
    return (
      { string: 'text', boolean: 'true, false', array: 'a list', object: 'a table' }[key.type ?? ''] ?? ''
    );
  }
  const min = key.minimum === undefined ? `above ${key.exclusiveMinimum ?? 0}, up` : String(key.minimum);
  return `${min} to ${key.maximum}${key.type === 'integer' ? ', whole' : ''}`;
}

const row = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
const HEAD = [row(['Key', 'Values', 'Default', 'Meaning']), row(['---', '---', '---', '---'])];

/** Tables of the same shape, such as the two servos, share their rows. */
function rowsOf(table: Described, prefix = ''): string[] {
  const keys = Object.entries(table.properties ?? {});
  const fieldsOf = (key: Described) => (key.form ? undefined : (key.properties ?? key.items?.properties));
  const shapeOf = (key: Described) => JSON.stringify(fieldsOf(key));
  return keys.flatMap(([name, key]) => {
    const fallback =
      key.default === undefined ? (key.fallback ?? 'required') : `\`${formatValue(key.default)}\``;
    const own = row([
      `${prefix}\`${name}\``,
      valuesOf(key),
      fallback,
      (key.description ?? '').replaceAll('*', '×'),
    ]);
    const lastOfShape = keys.findLast(([, other]) => shapeOf(other) === shapeOf(key))?.[0] === name;
    return fieldsOf(key) && lastOfShape ? [own, ...rowsOf({ properties: fieldsOf(key) }, '↳ ')] : [own];
  });
}

/** The key tables of docs/rig-reference.md. */
export function rigReference(): string {
  const root = z.toJSONSchema(rigSchema) as Described;
  const required = z.toJSONSchema(rigSchema, { io: 'input' }).required ?? [];
  const keys = Object.entries(root.properties ?? {});
  const top = Object.fromEntries(keys.filter(([, key]) => !key.properties));
  const sections = keys
    .filter(([, key]) => key.properties)
    .flatMap(([name, section]) => [
      '',
      `### \`[${name}]\``,
      '',
      `${required.includes(name) ? 'Required' : 'Optional'}. ${section.description ?? ''}.`,
      '',
      ...HEAD,
      ...rowsOf(section),
    ]);
  return ['### Top level', '', ...HEAD, ...rowsOf({ properties: top }), ...sections].join('\n');
}
