import { spawnSync } from 'node:child_process';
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
import { CLI, scratchDir } from '../support/cli.js';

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
  const utf16le = (text) => Buffer.from(text, 'utf16le');
  const windows1252 = (text) => Buffer.from(text.replace('’', '\x92'), 'latin1');

  test.each([
    ['UTF-8', '# 船', (text) => Buffer.from(text)],
    ['UTF-8 with a mark', '\uFEFF# 船', (text) => Buffer.from(text)],
    ['UTF-16 LE with a mark', '\uFEFF# 船', utf16le],
    ['UTF-16 BE with a mark', '\uFEFF# 船', (text) => utf16le(text).swap16()],
    // The low byte of this character is zero, as the high byte of a letter is.
    ['UTF-16 LE', `# ${'─'.repeat(78)}`, utf16le],
    ['UTF-16 BE', `# ${'─'.repeat(78)}`, (text) => utf16le(text).swap16()],
    ['Windows-1252', '# 90°', windows1252],
    ['another code page, with bytes that Windows-1252 leaves unused', '# \x81\x8d\x8f\x90\x9d', windows1252],
  ])('changes only the value in a file in %s', (_name, firstLine, encode) => {
    const path = join(scratchDir(), 'rig.toml');
    const text = `${firstLine}\n${boat.replace('"boat"', '"Zoë’s"')}`.replaceAll('\n', '\r\n');
    writeFileSync(path, encode(text));
    const rig = updateRigFile(path, { 'craft.mass_kg': 3.1 });
    expect(rig).toMatchObject({ name: 'Zoë’s', control: { craft: { massKg: 3.1 } } });
    expect(readFileSync(path)).toEqual(encode(text.replace('mass_kg = 2.5', 'mass_kg = 3.1')));
  });

  test('does not take a file with a stray zero byte for UTF-16', () => {
    const path = join(scratchDir(), 'rig.toml');
    writeFileSync(path, `# \0\n${boat}`);
    expect(() => updateRigFile(path, { 'craft.mass_kg': 3.1 })).toThrow('is not a text file');
  });

  test('leaves the old file whole when there is room for only part of the new one', () => {
    const dir = scratchDir();
    writeFileSync(join(dir, 'rig.toml'), boat);
    const init = [process.execPath, CLI, 'init', 'rig.toml', '--sim', '--yes', '--force'];
    const limited = ['-c', 'ulimit -f 1 && exec "$@"', 'sh', ...init];
    const { status, stderr } = spawnSync('sh', limited, { cwd: dir, encoding: 'utf8' });
    expect({ status, stderr }).toMatchObject({ status: 1, stderr: expect.stringMatching(/Cannot write/) });
    expect(readFileSync(join(dir, 'rig.toml'), 'utf8')).toBe(boat);
    expect(readdirSync(dir)).toEqual(['rig.toml']);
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
