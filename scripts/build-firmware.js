// Builds boards/src into boards/firmware. With --check it writes nothing, and fails if the result would differ.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// The Uno's flash is given as the Nano's, whose bootloader leaves less of it.
const TARGETS = [
  { name: 'uno', chip: 'atmega328p', flashBytes: 30720, ramBytes: 2048 },
  { name: 'mega', chip: 'atmega2560', flashBytes: 253952, ramBytes: 8192 },
];
/** Room for the stack. A test on the emulated chip holds its real depth under this. */
const STACK_BYTES = 160;
const FLAGS = '-std=gnu11 -O2 -flto -fshort-enums -mrelax -Wall -Wextra -Werror -DF_CPU=16000000UL'.split(
  ' ',
);

function run(program, args) {
  try {
    return execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  } catch (error) {
    if (error.code === 'ENOENT')
      console.error(`${program} is missing. Run: sudo apt install gcc-avr avr-libc`);
    process.exit(1);
  }
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
mkdirSync('.cache/firmware', { recursive: true });
const sources = readdirSync('boards/src')
  .filter((name) => name.endsWith('.c'))
  .sort()
  .map((name) => `boards/src/${name}`);

for (const { name, chip, flashBytes, ramBytes } of TARGETS) {
  const built = `.cache/firmware/${name}`;
  const shipped = `boards/firmware/${name}.hex`;
  run('avr-gcc', [`-mmcu=${chip}`, ...FLAGS, '-o', `${built}.elf`, ...sources]);
  run('avr-objcopy', ['-O', 'ihex', '-j', '.text', '-j', '.data', `${built}.elf`, `${built}.hex`]);
  const hex = readFileSync(`${built}.hex`, 'utf8').replaceAll('\r', '');

  const [text, data, bss] = run('avr-size', [`${built}.elf`])
    .split('\n')[1]
    .trim()
    .split(/\s+/)
    .map(Number);
  console.log(`${name}: flash ${text + data} of ${flashBytes} bytes, RAM ${data + bss} of ${ramBytes} bytes`);
  if (data + bss + STACK_BYTES > ramBytes / 2)
    fail(`${name}: with its stack, this leaves under half of the RAM free.`);

  if (!process.argv.includes('--check')) writeFileSync(shipped, hex);
  else if (!existsSync(shipped) || readFileSync(shipped, 'utf8') !== hex) {
    const compiler = run('avr-gcc', ['-dumpversion']).trim();
    fail(`${shipped} is not what avr-gcc ${compiler} makes of boards/src. Run: npm run build:firmware`);
  }
}
