import { describe, expect, test } from 'vitest';
import { inProcess } from '../support/in-process.js';
import { RELEASES } from './releases.js';
import { usageOf } from './samples.js';

describe.each(RELEASES)('the commands and flags of $version', (release) => {
  test.each(Object.entries(release.json('usage.json')))('%s lists all that it did', async (call, usage) => {
    const today = usageOf((await inProcess(call.split(' '))).stdout);
    expect(usage.filter((entry) => !today.includes(entry))).toEqual([]);
  });
});
