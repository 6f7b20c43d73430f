// A script with a lamp, on an emulated Uno that shares no code with the simulator, judged at its pins.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { QUICK_BOAT } from '../../src/benchmarks/bench/rigs.js';
import { PinJudge } from '../../src/benchmarks/pulses/judge.js';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { setKeys } from '../../src/config/edit.js';
import { boardMessageParser, hostMessageParser } from '../../src/hardware/wire/index.js';
import { packagePath } from '../../src/package.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { isStop, LEFT, onBench, RIGHT } from './support.js';

// Both are on the ESCs' port.
const [LAMP, BEACON] = [8, 11];
const WANTED_EDGES = 500;
const WAIT = { timeout: 120_000, interval: 500 };

const edgesOn = (bench, pin) =>
  bench.events.filter(({ kind, text }) => kind === 'level' && text.startsWith(`${pin} `));

function traced(bench, direction, makeParser, kind) {
  const messages = [];
  let timeMs;
  const parser = makeParser((message) => message.kind === kind && messages.push({ ...message, timeMs }));
  for (const event of bench.events.filter((event) => event.kind === direction)) {
    timeMs = event.timeMs;
    parser.push(Buffer.from(event.text, 'hex'));
  }
  return messages;
}

/** The spells in which the board was armed and took every command. Outside them, a stall may have stopped it. */
function drivenSpells(bench) {
  const statuses = traced(bench, 'tx', boardMessageParser, 'status');
  const spells = [];
  for (const [index, status] of statuses.entries()) {
    const before = statuses[index - 1];
    if (!before?.armed || !status.armed || status.refusedFrames !== before.refusedFrames) continue;
    if (spells.at(-1)?.toMs === before.timeMs) spells.at(-1).toMs = status.timeMs;
    else spells.push({ fromMs: before.timeMs, toMs: status.timeMs });
  }
  // A refused command leaves an older width in force until the next one, which is less than a deadline away.
  return spells
    .map(({ fromMs, toMs }) => ({ fromMs: fromMs + 160, toMs: toMs - 5 }))
    .filter(({ fromMs, toMs }) => fromMs < toMs);
}

const within = (spells) => (event) =>
  spells.some(({ fromMs, toMs }) => event.timeMs >= fromMs && event.timeMs <= toMs);

testNeeding(...UNOBENCH_NEEDS)(
  'a script switches a spare pin while the craft follows, and every ESC pulse is as commanded',
  { timeout: 300_000 },
  async () => {
    const bench = await onBench();
    await bench.send('blocks 1 158 104 20 20 1', 'volts 2 2.5', 'pin 3 1', 'trace on');
    const rig = join(scratchDir(), 'rig.toml');
    const spare = { outputs: [LAMP, BEACON], pullups: [3], analog: ['A2'] };
    writeFileSync(rig, setKeys(QUICK_BOAT, { spare_pins: spare, 'gamepad.path': 'no-pad' }));
    const script = spawn(process.execPath, [packagePath('test/e2e/spare-pins-script.js'), rig, bench.port], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void script.kill('SIGKILL'));
    let printed = '';
    script.stdout.on('data', (text) => (printed += text));

    const edgesUnderWay = () => edgesOn(bench, LAMP).filter(within(drivenSpells(bench))).length;
    let looks = 0;
    await vi.waitFor(async () => {
      // A marker that never moved would soon be taken for a frozen camera.
      await bench.send(`blocks 1 ${158 + (looks++ % 2)} 104 ${20 + (looks % 2)} 20 1`);
      expect(edgesUnderWay()).toBeGreaterThan(WANTED_EDGES);
    }, WAIT);
    expect(printed).toMatch(/^counts 51[12]$/m);
    expect(edgesOn(bench, BEACON)).toEqual([]);
    await bench.send('pin 3 0');
    await vi.waitFor(() => expect(edgesOn(bench, BEACON).at(-1)?.text).toBe(`${BEACON} 1`), WAIT);
    script.kill('SIGKILL');
    await bench.wait(600);

    const commands = traced(bench, 'rx', hostMessageParser, 'command');
    for (const pin of [LAMP, BEACON]) {
      const last = edgesOn(bench, pin).at(-1);
      expect(last.text).toBe(`${pin} 0`);
      expect(last.timeMs).toBeLessThan(commands.at(-1).timeMs + 165);
    }

    const spells = drivenSpells(bench);
    for (const [pin, key] of [
      [LEFT, 'leftUs'],
      [RIGHT, 'rightUs'],
    ]) {
      const tallies = spells.map(({ fromMs, toMs }) => {
        const judge = new PinJudge(pin, 1500, { min: 2455, max: 2620 });
        for (const command of commands) judge.commanded(command[key], command.timeMs * 1e3);
        for (const { widthUs, timeMs } of bench.pulsesOn(pin, fromMs, toMs))
          judge.pulse(widthUs, timeMs * 1e3);
        return judge.tally;
      });
      expect(tallies.flatMap(({ examples }) => examples)).toEqual([]);
      const thrusting = bench.pulsesOn(pin).filter((pulse) => !isStop(pulse) && within(spells)(pulse));
      expect(thrusting.length).toBeGreaterThan(WANTED_EDGES);
    }
  },
);
