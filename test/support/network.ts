import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchDir } from './cli.js';
import { findProgram, testNeeding, testUnlessMissing } from './programs.js';

const ip = (command) => execFileSync('ip', command.split(' '));
const uniqueName = (role) => `twinhelm-${role}-${randomBytes(4).toString('hex')}`;

function mayMakeNamespaces() {
  const name = uniqueName('probe');
  return spawnSync('ip', ['netns', 'add', name]).status === 0 && Boolean(ip(`netns delete ${name}`));
}

/** Like `testNeeding`, for a test that makes a network. */
export function testOnNetwork(...programs) {
  return findProgram('ip') && !mayMakeNamespaces()
    ? testUnlessMissing('the right to make a network namespace')
    : testNeeding('ip', ...programs);
}

/** Two network namespaces, joined to each other and to nothing else. The machine's own network is not touched. */
export function makeNetwork() {
  const [craft, phone] = [uniqueName('craft'), uniqueName('phone')];
  for (const name of [craft, phone]) {
    ip(`netns add ${name}`);
    onTestFinished(() => void ip(`netns delete ${name}`));
  }
  ip(`-n ${craft} link add wifi type veth peer name wifi netns ${phone}`);
  // These addresses are reserved for examples.
  const addresses = { [craft]: '192.0.2.1', [phone]: '192.0.2.2' };
  for (const [name, address] of Object.entries(addresses)) {
    ip(`-n ${name} address add ${address}/24 dev wifi`);
    ip(`-n ${name} link set wifi up`);
    ip(`-n ${name} link set lo up`);
  }
  const phoneChromium = join(scratchDir(), 'chromium');
  writeFileSync(phoneChromium, `#!/bin/sh\nexec ip netns exec ${phone} chromium "$@"\n`, { mode: 0o755 });

  return {
    craftAddress: addresses[craft],
    /** Goes before a command, to run it on the craft. */
    onCraft: ['ip', 'netns', 'exec', craft],
    phoneChromium,
    /** Packets vanish, and neither end is told, as when a craft goes out of range. */
    cut: () => ip(`-n ${craft} address delete ${addresses[craft]}/24 dev wifi`),
    restore: () => ip(`-n ${craft} address add ${addresses[craft]}/24 dev wifi`),
  };
}
