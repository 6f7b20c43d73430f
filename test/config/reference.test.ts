import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { packagePath } from '../../src/package.js';
import { rigReference } from './reference.js';

const PAGE = packagePath('docs/rig-reference.md');
const page = readFileSync(PAGE, 'utf8');
const guide = readFileSync(packagePath('docs/rig-file.md'), 'utf8');
const boat = loadRig('boat').text;

test("the reference page has the schema's keys, limits and defaults", async () => {
  const tables = /(?<=<!-- prettier-ignore-start -->\n)[^]*(?=<!-- prettier-ignore-end -->)/;
  await expect(page.replace(tables, () => `${rigReference()}\n`)).toMatchFileSnapshot(PAGE);
});

test('every key has values, a default and a meaning', () => {
  expect(rigReference()).not.toMatch(/\| +\|/);
});

test("the guide's optional parts load", () => {
  const rig = parseRig(boat + /```toml\n([^]*?)```/.exec(guide)[1]);
  expect(rig.hardware).toMatchObject({
    killSwitch: { pin: 2 },
    battery: { channel: 0, divider: 4.03 },
    lockLed: { redPin: 7, greenPin: 8 },
    position: { type: 'nmea', connection: { kind: 'serial', path: '/dev/serial0', baud: null } },
    tracker: { markers: [1, 2].map((id) => ({ id, sizeM: 0.25 })) },
    gamepad: {
      mapping: { leftY: { kind: 'axis', number: 1, inverted: true }, start: { kind: 'button', number: 9 } },
    },
  });
  expect(rig.control).toMatchObject({
    home: { kind: 'marker', markerId: 2, standoffM: 1.5 },
    fuel: { capacityS: 600, warnBelow: 0.3, returnBelow: 0.2 },
    health: { threshold: 0.3, multiplier: 25 },
    position: { kind: 'gps', fence: { radiusM: 40, centreM: null } },
    path: { speedMps: 0.45, shape: { kind: 'cyclic', y: [{ wave: 'sin', amplitude: 5, numerator: 2 }] } },
  });
});

test("the guide's error is the one that is printed", () => {
  const faulty = boat.replace('mass_kg', 'mass').replace('pin = 6', 'pin = 5');
  expect(() => parseRig(faulty, 'rig.toml')).toThrow(/```text\n([^]*?)\n```/.exec(guide)[1]);
});
