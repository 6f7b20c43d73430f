// The built command between a receiver on a real pty or pipe and the shipped firmware, judged by the board's pins.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { SimCrsfReceiver } from '../../src/sim/devices/rc/crsf.js';
import { SimSbusReceiver } from '../../src/sim/devices/rc/sbus.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { rigWith } from '../support/rigs.js';
import { eventually } from '../support/waiting.js';
import { comesToStop, drive, expectStopped, isStop, LEFT, onBench, RIGHT, widthUsOn } from './support.js';

const testOnBench = testNeeding(...UNOBENCH_NEEDS, 'socat', 'mkfifo');
const [TURN, THRUST, ARM] = [0, 1, 4];
const [LOW, CENTRE, HIGH] = [988, 1500, 2012];

/** A receiver in real time. Out of range, a CRSF one sends only statistics, and an SBUS one flags its old values. */
function transmitter(receiver) {
  const radio = {
    channelsUs: Array.from({ length: 16 }, (_, i) => (i < ARM ? CENTRE : LOW)),
    inRange: true,
    write: () => undefined,
    bytes: () =>
      Uint8Array.from(
        receiver.output({
          channelsUs: radio.inRange ? radio.channelsUs : null,
          lostForS: 0,
          failsafe: false,
        }),
      ),
  };
  const timer = setInterval(() => radio.write(radio.bytes()), receiver.periodS * 1e3);
  onTestFinished(() => clearInterval(timer));
  return radio;
}

function onPty(port, radio, receiver) {
  const socat = spawn('socat', ['-', `pty,raw,echo=0,link=${port}`], { stdio: ['pipe', 'pipe', 'ignore'] });
  socat.stdin.on('error', () => undefined);
  socat.stdout.on('data', (bytes) => receiver.receive(bytes));
  radio.write = (bytes) => socat.stdin.write(bytes);
  onTestFinished(() => socat.kill());
  return () => socat.kill();
}

async function runWith(protocol, port, changes = {}) {
  const bench = await onBench();
  const rig = join(scratchDir(), 'boat.toml');
  writeFileSync(rig, rigWith({ 'thrusters.arming_s': 0.2, rc: { protocol, port }, ...changes }).text);
  return { bench, run: drive(['--rig', rig, '--port', bench.port, '--joystick', `${rig}.no-pad`]) };
}

const isAhead = (bench) => [LEFT, RIGHT].every((pin) => widthUsOn(bench, pin) > 1800);

/** A machine that stalls rightly disarms the craft, so this set-up, and nothing after it, is tried until it works. */
async function steer(radio, run, sticks, reached) {
  for (const endMs = Date.now() + 30_000; Date.now() < endMs;) {
    Object.assign(radio.channelsUs, { [TURN]: CENTRE, [THRUST]: CENTRE, [ARM]: LOW });
    await sleep(100);
    await run.until('ready', ({ ready, operator }) => ready && operator === 'radio');
    radio.channelsUs[ARM] = HIGH;
    await sleep(200);
    Object.assign(radio.channelsUs, sticks);
    await sleep(700);
    if (reached() && run.statuses.at(-1).armed) return;
  }
  throw new Error(`The radio never drove the craft.\n${run.stderr}`);
}

const underWay = (radio, run, bench) => steer(radio, run, { [THRUST]: HIGH }, () => isAhead(bench));

/** The time from the last channel frame until both ESCs have had a whole stop pulse. */
async function loseRange(radio, bench) {
  const lastFrameMs = await bench.send();
  radio.write(radio.bytes());
  radio.inRange = false;
  // On a busy machine the board's clock falls behind, so the wall clock's figure is shown beside it.
  const startMs = performance.now();
  const wall = bench.nextPulse((pulse) => pulse.pin === RIGHT && isStop(pulse)).then(() => performance.now());
  const boardMs = (await comesToStop(bench)) - lastFrameMs;
  const wallMs = (await wall) - startMs;
  console.log(
    `Neutral after ${boardMs.toFixed(0)} ms on the board, ${wallMs.toFixed(0)} ms on the wall clock`,
  );
  return boardMs;
}

for (const [protocol, Receiver] of [
  ['crsf', SimCrsfReceiver],
  ['sbus', SimSbusReceiver],
]) {
  testOnBench(
    `${protocol} frames on a pty arm, drive and stop the craft, and their loss stops it`,
    async () => {
      const port = join(scratchDir(), 'radio');
      const receiver = new Receiver();
      const radio = transmitter(receiver);
      radio.channelsUs[ARM] = HIGH;
      const unplug = onPty(port, radio, receiver);
      const { run, bench } = await runWith(protocol, port);

      await run.until('ready', ({ ready, operator }) => ready && operator === 'radio');
      radio.channelsUs[THRUST] = HIGH;
      await bench.wait(500);
      expectStopped(bench, 0);
      expect(run.statuses.filter(({ armed }) => armed)).toEqual([]);

      await steer(radio, run, { [TURN]: HIGH }, () => widthUsOn(bench, LEFT) - widthUsOn(bench, RIGHT) > 300);
      radio.channelsUs[ARM] = LOW;
      await comesToStop(bench);
      expect(run.statuses.at(-1).reason).toMatch(/arm switch is off/);

      await underWay(radio, run, bench);
      expect(await loseRange(radio, bench)).toBeLessThan(300);
      expect(run.statuses.at(-1)).toMatchObject({
        armed: false,
        reason: expect.stringMatching(/link is lost/),
      });
      const backMs = await bench.send();
      radio.inRange = true;
      await bench.wait(600);
      expectStopped(bench, backMs);
      if (protocol === 'crsf') expect(receiver.screen.mode).toMatch(/^(DISARMED|MANUAL)$/);

      await underWay(radio, run, bench);
      unplug();
      await comesToStop(bench);
      await eventually(() => expect(run.stderr).toContain(`Waiting for the radio receiver at ${port}`));
      onPty(port, radio, receiver);
      await underWay(radio, run, bench);
    },
  );
}

testOnBench('operator_lost applies when the channels stop and the statistics go on', async () => {
  const port = join(scratchDir(), 'radio');
  const receiver = new SimCrsfReceiver();
  const radio = transmitter(receiver);
  onPty(port, radio, receiver);
  const { run, bench } = await runWith('crsf', port, { 'safety.operator_lost': 'hold' });
  // A marker in view, by which to hold.
  await bench.send('blocks 1 158 104 30 30 1');
  await underWay(radio, run, bench);
  radio.inRange = false;
  const status = await run.until('without its operator', ({ mode }) => mode !== 'manual');
  expect(status).toMatchObject({ mode: 'hold', faults: expect.arrayContaining(['operator']) });
});

testOnBench('what was left in a named pipe arms nothing, and live frames on it drive', async () => {
  const port = join(scratchDir(), 'radio');
  execFileSync('mkfifo', [port]);
  const pipe = openSync(port, constants.O_RDWR | constants.O_NONBLOCK);
  const radio = transmitter(new SimCrsfReceiver());
  onTestFinished(() => {
    radio.write = () => undefined;
    closeSync(pipe);
  });
  const { run, bench } = await runWith('crsf', port);
  await run.until('up', ({ link, faults }) => link === 'up' && !faults.includes('esc-arming'));
  for (const change of [{}, { [ARM]: HIGH }, { [THRUST]: HIGH }]) {
    Object.assign(radio.channelsUs, change);
    writeSync(pipe, Buffer.concat(Array.from({ length: 15 }, radio.bytes)));
  }
  await bench.wait(500);
  expectStopped(bench, 0);
  expect(run.statuses.filter(({ armed }) => armed)).toEqual([]);

  radio.write = (bytes) => writeSync(pipe, bytes);
  await underWay(radio, run, bench);
  expect(await loseRange(radio, bench)).toBeLessThan(300);
});
