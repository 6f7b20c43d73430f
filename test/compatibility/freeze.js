// Fills a release's folder from a built checkout of that release:  node test/compatibility/freeze.js CHECKOUT
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { release } from './releases.js';
import { fieldsOf, firstJsonLine, libraryObjects, usageOf } from './samples.js';

const inCheckout = (path) => resolve(process.argv[2], path);
const frozen = release(JSON.parse(readFileSync(inCheckout('package.json'), 'utf8')).version);
const cli = inCheckout('dist/cli/main.js');
const scratch = mkdtempSync(join(tmpdir(), 'twinhelm-'));
const twinhelm = (...args) =>
  execFileSync(process.execPath, [cli, ...args], { cwd: frozen.path(), encoding: 'utf8' });
const save = (name, value) => writeFileSync(frozen.path(name), `${JSON.stringify(value, null, 1)}\n`);
const mapKeys = (keys, valueOf) => Object.fromEntries(keys.map((key) => [key, valueOf(key)]));

for (const folder of ['rigs', 'scenarios', 'examples', 'boards/firmware']) {
  cpSync(inCheckout(folder), frozen.path(folder.replace('boards/', '')), { recursive: true });
}

rmSync(frozen.path('manual.mcap'), { force: true });
twinhelm(
  'sim',
  'scenarios/by-hand.toml',
  '--rig',
  'rigs/no-sensors.toml',
  '--headless',
  '--record',
  'manual.mcap',
);
const { ticks } = JSON.parse(twinhelm('replay', 'manual.mcap', '--json', '--csv', join(scratch, 'log.csv')));
save('log.json', {
  ticks,
  columns: readFileSync(join(scratch, 'log.csv'), 'utf8').split(/\r?\n/)[0].split(','),
});

const commands = usageOf(twinhelm('--help')).filter((entry) => /^[a-z]+$/.test(entry) && entry !== 'help');
save(
  'usage.json',
  mapKeys(['--help', ...commands.map((name) => `${name} --help`)], (call) =>
    usageOf(twinhelm(...call.split(' '))),
  ),
);

const { loadRig } = await import(inCheckout('dist/config/rig.js'));
save(
  'rigs.json',
  mapKeys(frozen.list('rigs'), (name) => loadRig(frozen.path('rigs', name), { driverTypes: 'any' }).control),
);
save(
  'waypoints.json',
  mapKeys(frozen.list('waypoints'), (name) => {
    const { waypoints, origin } = JSON.parse(twinhelm('path', `waypoints/${name}`, '--json'));
    return { waypoints, origin };
  }),
);

const objects = await libraryObjects((await import(inCheckout('dist/sim/index.js'))).launch, frozen);
save(
  'library.json',
  mapKeys(Object.keys(objects), (name) => fieldsOf(objects[name])),
);

// The calls are the keys that the file already has.
cpSync(frozen.path(), scratch, { recursive: true });
const outputs = frozen.json('outputs.json');
for (const call of Object.keys(outputs))
  outputs[call] = fieldsOf(await firstJsonLine(cli, call.split(' '), scratch));
save('outputs.json', outputs);
rmSync(scratch, { recursive: true });
