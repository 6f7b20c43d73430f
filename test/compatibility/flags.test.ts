import { describe, expect, test } from 'vitest';
import { twinhelm } from '../support/cli.js';
import { RELEASES } from './releases.js';
import { usageOf } from './samples.js';

describe.each(RELEASES)('the commands and flags of $version', (release) => {
  test.each(Object.entries(release.json('usage.json')))('%s lists all that it did', async (call, usage) => {
    const today = usageOf((await twinhelm(call.split(' '))).stdout);
    expect(usage.filter((entry) => !today.includes(entry))).toEqual([]);
  });
});
