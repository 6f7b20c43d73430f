import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { setKeys, updateRigFile } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { encodeText } from '../../src/config/text.js';
import { scratchDir } from '../support/cli.js';

const boat = loadRig('boat').text;

describe('setKeys', () => {
  test.each([
    ['a value, keeping the comment in its column', 'a = 1     # why\n', { a: 2.25 }, 'a = 2.25  # why\n'],
    ['a value too long for the column', 'a = 1  # why\n', { a: 'longer' }, 'a = "longer" # why\n'],
    ['inside an inline table', '[t]\nl = { p = 9 } # c\n', { 't.l.p': 10 }, '[t]\nl = { p = 10 } # c\n'],
    ['a new key of an inline table', 'l = { p = 9 }\n', { 'l.r': true }, 'l = { p = 9, r = true }\n'],
    ['the first key of an inline table', 'l = {}\n', { 'l.r': [1, 2] }, 'l = { r = [1, 2] }\n'],
    [
      'a new key, before the next comment',
      '[a]\nx = 1 # x\n\n# b\n[b]\n',
      { 'a.y': 2 },
      '[a]\nx = 1 # x\ny = 2\n\n# b\n[b]\n',
    ],
    ['the first key of a section', '[a] # c\n[b]\n', { 'a.y': 2 }, '[a] # c\ny = 2\n[b]\n'],
    [
      'a missing section',
      'n = 1',
      { 'a.b.c': { d: 1 }, 'a.b.e': 2 },
      'n = 1\n\n[a.b]\nc = { d = 1 }\ne = 2\n',
    ],
    ['the first top-level key', '[a]\n', { n: 1 }, 'n = 1\n[a]\n'],
    ['among dotted keys', '[t]\nl.p = 9\n', { 't.l.p': 8, 't.l.r': true }, '[t]\nl.p = 8\nl.r = true\n'],
    ['a key written in capitals', '[T]\nPin = 9\n', { 't.pin': 8 }, '[T]\nPin = 8\n'],
    [
      'with CRLF',
      '[a]\r\nx = 1\r\n',
      { 'a.y': 2, 'b.z': 3 },
      '[a]\r\nx = 1\r\ny = 2\r\n\r\n[b]\r\nz = 3\r\n',
    ],
    ['a table over a section', '[m]\n[m.a]\nx = 1\n', { 'm.a': { y: 2 } }, '[m]\na = { y = 2 }\n'],
    [
      'nothing in place of a key, keeping its comment',
      'a = 1 # why\nb = 2\nc = 3',
      { a: null, b: null },
      '# why\nc = 3',
    ],
    [
      'nothing in place of inline keys',
      'l = { a = 1, b = 2, c = 3 }',
      { 'l.a': null, 'l.c': null },
      'l = { b = 2 }',
    ],
    ['nothing in place of a section', '[a]\nx = 1\n[a.b]\ny = 1\n[c]\n', { a: null, gone: null }, '[c]\n'],
  ])('sets %s', (_name, before, changes, after) => {
    expect(setKeys(before, changes)).toBe(after);
  });

  test('refuses a figure that is not finite', () => {
    expect(() => setKeys('a = 1', { a: NaN })).toThrow('NaN');
  });
});

describe('updateRigFile', () => {
  test.each([
    ['utf-8', false],
    ['utf-8', true],
    ['utf-16le', true],
    ['utf-16be', true],
    ['windows-1252', false],
  ])('changes only the value in a %s file (mark: %s)', (encoding, byteOrderMark) => {
    const path = join(scratchDir(), 'rig.toml');
    const text = `# Zoë’s boat, 90°\n${boat}`.replaceAll('\n', '\r\n');
    writeFileSync(path, encodeText({ text, encoding, byteOrderMark }));
    expect(updateRigFile(path, { 'craft.mass_kg': 3.1 }).control.craft.massKg).toBe(3.1);
    const changed = text.replace('mass_kg = 2.5', 'mass_kg = 3.1');
    expect(readFileSync(path)).toEqual(encodeText({ text: changed, encoding, byteOrderMark }));
  });

  test('writes through a link, keeps the mode and leaves no other file', () => {
    const dir = scratchDir();
    writeFileSync(join(dir, 'real.toml'), boat);
    chmodSync(join(dir, 'real.toml'), 0o640);
    symlinkSync('real.toml', join(dir, 'link.toml'));
    updateRigFile(join(dir, 'link.toml'), { 'imu.up': '-z' });
    expect(lstatSync(join(dir, 'link.toml')).isSymbolicLink()).toBe(true);
    expect(loadRig(join(dir, 'real.toml')).hardware.imu.up).toBe('-z');
    expect(statSync(join(dir, 'real.toml')).mode & 0o777).toBe(0o640);
    expect(readdirSync(dir).sort()).toEqual(['link.toml', 'real.toml']);
  });

  test('writes nothing that would not load, and shows the values so that they are not lost', () => {
    const path = join(scratchDir(), 'rig.toml');
    writeFileSync(path, boat);
    expect(() => updateRigFile(path, { 'craft.mass_kg': -1 })).toThrow(/unchanged[^]*craft.mass_kg = -1/);
    expect(readFileSync(path, 'utf8')).toBe(boat);
  });
});
