// The built command over a real pty. At the far end is the virtual StandardFirmata, which has no deadline:
// whatever stops its thrusters was written by the host.
import { spawn } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { packagePath } from '../../src/package.js';
import { createWorkbench } from '../../src/sim/workbench.js';
import { aheadThen } from '../support/behaviour.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { eventually } from '../support/waiting.js';
import { drive, LEFT, RIGHT, steerUntil } from './support.js';

const testOnPty = testNeeding('socat', 'mkfifo');

/** The boat, without the two seconds of real time for which it would wait for its ESCs. */
function quickBoat() {
  const path = join(scratchDir(), 'boat.toml');
  writeFileSync(path, setKeys(loadRig('boat').text, { 'thrusters.arming_s': 0.2 }));
  return path;
}

function boardOnPty(board, port = join(scratchDir(), 'tty')) {
  const { cable, clock, pins } = createWorkbench({ rig: loadRig('boat'), board });
  const socat = spawn('socat', ['-', `pty,raw,echo=0,link=${port}`], { stdio: ['pipe', 'pipe', 'ignore'] });
  socat.stdin.on('error', () => undefined);
  const listener = { opened() {}, failed() {}, data: (bytes) => socat.stdin.write(Uint8Array.from(bytes)) };
  const wire = cable.open(cable.device.baud, listener);
  socat.stdout.on('data', (bytes) => wire.write(bytes));
  clock.advance(3);
  const startMs = performance.now() - 3000;
  const timer = setInterval(() => clock.advanceTo((performance.now() - startMs) / 1e3), 2);
  const unplug = () => {
    clearInterval(timer);
    socat.kill();
  };
  onTestFinished(unplug);
  const pulses = pins.record(LEFT, RIGHT);
  const widthsUs = () => [LEFT, RIGHT].map((pin) => pulses.findLast((pulse) => pulse.pin === pin)?.widthUs);
  return { port, unplug, widthsUs };
}

const isTurning = (board) => board.widthsUs()[0] - board.widthsUs()[1] > 200;
const turn = (run, board) => steerUntil(run, 'turning', { leftX: 1 }, () => isTurning(board));
/** Waits for bytes that are still in the pty. The cause of the stop is never repeated. */
const stopped = (board) => eventually(() => expect(board.widthsUs()).toEqual([1500, 1500]));

for (const [ending, status] of [
  ['SIGINT', 0],
  ['SIGHUP', 0],
  ['SIGQUIT', 0],
  ['an uncaught error', 1],
]) {
  testOnPty(`${ending} in a turn stops both thrusters before the process exits`, async () => {
    const board = boardOnPty('stock');
    const bug = 'data:text/javascript,process.on("SIGUSR2", () => { throw new Error("a bug") })';
    const run = drive(
      ['--rig', quickBoat(), '--port', board.port, '--allow-stock-firmata'],
      ['--import', bug],
    );
    await turn(run, board);
    run.child.kill(ending.startsWith('SIG') ? ending : 'SIGUSR2');
    expect(await run.exited).toBe(status);
    await stopped(board);
    expect(run.stderr).not.toMatch(/^\s+at /m);
  });
}

testOnPty(
  "an error inside the serial port's own callback stops both thrusters, and is explained",
  async () => {
    const board = boardOnPty('stock');
    // The command is a bundle, so the bug goes into a function of Node's that the callback uses.
    const bug = `
    const from = Buffer.from.bind(Buffer);
    process.on('SIGUSR2', () => (Buffer.from = (...args) => {
      if (new Error().stack.split(' at ')[2].includes('onReadable')) throw new Error('a bug');
      return from(...args);
    }));`;
    const run = drive(
      ['--rig', quickBoat(), '--port', board.port, '--allow-stock-firmata'],
      ['--import', `data:text/javascript,${encodeURIComponent(bug)}`],
    );
    await turn(run, board);
    run.child.kill('SIGUSR2');
    expect(await run.exited).toBe(1);
    await stopped(board);
    expect(run.stderr).toMatch(/twinhelm failed unexpectedly: a bug/);
    expect(run.stderr).not.toMatch(/^\s+at /m);
  },
);

testOnPty("a user's own program gets the same stop, and dies of its signal as usual", async () => {
  const board = boardOnPty('stock');
  const program = `
    import { runRig } from '${pathToFileURL(packagePath('dist/index.js'))}';
    const craft = await runRig({ rig: '${quickBoat()}', port: '${board.port}', allowStockFirmata: true });
    const me = craft.addOperator('program');
    craft.telemetry$.subscribe(({ ready, armed }) => {
      me.move(armed ? { turn: -1 } : {});
      if (ready) me.act({ kind: 'arm' });
    });`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', program], { stdio: 'inherit' });
  onTestFinished(() => child.kill('SIGKILL'));
  await eventually(() => expect(isTurning(board)).toBe(true));
  child.kill('SIGTERM');
  expect(await new Promise((resolve) => child.once('close', (_status, signal) => resolve(signal)))).toBe(
    'SIGTERM',
  );
  await stopped(board);
});

testOnPty('waits for an absent board, rides out an unplugging, and leaves a log that replays', async () => {
  const port = join(scratchDir(), 'tty');
  const run = drive(['--rig', quickBoat(), '--port', port]);
  await run.until('waiting for the port', ({ link, reason }) => link === 'down' && reason.includes(port));
  const first = boardOnPty('virtual', port);
  await turn(run, first);
  first.unplug();
  await run.until('disarmed', ({ link, armed }) => link === 'down' && !armed);
  run.axis('leftX', 0);
  const second = boardOnPty('virtual', port);
  await run.until('ready again', ({ ready, armed }) => ready && !armed);
  await stopped(second);

  run.child.kill('SIGTERM');
  expect(await run.exited).toBe(0);
  const [log] = readdirSync(run.logDir).filter((name) => name.endsWith('.mcap'));
  const replay = JSON.parse((await twinhelm(['replay', join(run.logDir, log), '--json'])).stdout);
  expect(replay.ticks).toBeGreaterThan(run.statuses.length);
  expect(replay.mismatches).toBe(0);
});

testOnPty('Ctrl-Z stops both thrusters before the process is suspended', async () => {
  const board = boardOnPty('stock');
  const run = drive(['--rig', quickBoat(), '--port', board.port, '--allow-stock-firmata']);
  await turn(run, board);
  run.child.kill('SIGTSTP');
  await stopped(board);
});

test('a wrong call or file is told its cause, with status 2 and no stack trace', async () => {
  const broken = join(scratchDir(), 'rig.toml');
  writeFileSync(broken, loadRig('boat').text.replace('mass_kg = 2.5', 'mass_kg = nan'));
  for (const [args, cause] of [
    [['run'], /--rig/],
    [['run', '--rig', 'baot'], /Did you mean boat/],
    [['run', '--rig', broken], /mass_kg/],
    [['run', '--rig', 'boat', '--path', 'nowhere.csv'], /nowhere\.csv/],
    [['fly'], /unknown command/],
  ]) {
    const { status, stdout, stderr } = await twinhelm(args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

testOnPty("a behaviour's endless loop ends thrust, while the controller runs on", async () => {
  const board = boardOnPty('stock');
  const flags = ['--rig', quickBoat(), '--port', board.port, '--allow-stock-firmata'];
  const run = drive([...flags, '--behaviour', aheadThen('for (;;);')]);
  await steerUntil(
    run,
    'guided',
    { follow: true },
    ({ mode }) => mode === 'guided' && board.widthsUs()[0] > 1550,
  );
  await eventually(() =>
    expect(run.stderr).toMatch(/manual: The behaviour mine\.mjs gave no answer in 0\.5 s/),
  );
  await stopped(board);
  run.child.kill('SIGINT');
  expect(await run.exited).toBe(0);
});
