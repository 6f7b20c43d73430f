import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCHEMAS } from '../../src/recording/schemas.js';
import { launch } from '../../src/run/launch.js';
import { scratchDir } from '../support/cli.js';
import { recordsOf, undeclaredIn } from './support.js';

test("a simulation's log declares every field, its truth and its GPS's too", async () => {
  const record = join(scratchDir(), 'run.mcap');
  const sim = launch({ rig: 'boat', scenario: 'mission', weather: 'breeze', record });
  sim.advance(10.5);
  await sim.close();
  const records = recordsOf(readFileSync(record));
  const used = new Set(records.filter(({ type }) => type === 'Message').map(({ channelId }) => channelId));
  expect(used.size).toBe(Object.keys(SCHEMAS).length);
  expect(undeclaredIn(record)).toEqual([]);
});

test("each field has one type that Foxglove's parser takes, and no list holds lists", () => {
  const check = ({ type, properties, items }) => {
    expect(['object', 'array', 'number', 'integer', 'string', 'boolean']).toContain(type);
    if (type === 'object') Object.values(properties).forEach(check);
    if (type !== 'array') return;
    expect(items.type).not.toBe('array');
    check(items);
  };
  for (const { schema } of Object.values(SCHEMAS)) check(schema);
});
