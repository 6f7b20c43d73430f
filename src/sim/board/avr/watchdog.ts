import { CPU_HZ, RESET_FLAG } from './chips.js';
import { type Core, interruptAt } from './core.js';

const [MCUSR, WDTCSR] = [0x54, 0x60];
const BIT = { flag: 0x80, interrupt: 0x40, longer: 0x20, unlock: 0x10, reset: 8, length: 7 };
const LOCKED_BITS = BIT.longer | BIT.reset | BIT.length;
const UNLOCKED_CYCLES = 4;
const SHORTEST_CYCLES = 0.016 * CPU_HZ;

export function attachWatchdog(core: Core, reset: () => void): void {
  const { cpu } = core;
  const interrupt = interruptAt(core.layout.vectors.watchdog, [WDTCSR, BIT.flag], [WDTCSR, BIT.interrupt]);
  let unlockedUntil = -1;
  let interrupted = false;

  const timeout = core.alarm(() => {
    const control = core.read(WDTCSR);
    // Set to do both, it interrupts once and resets the next time.
    if (control & BIT.reset && (interrupted || !(control & BIT.interrupt))) {
      reset();
      return;
    }
    interrupted = true;
    cpu.setInterruptFlag(interrupt);
    feed();
  });

  function feed(): void {
    const control = core.read(WDTCSR);
    const cycles = SHORTEST_CYCLES * 2 ** ((control & BIT.length) + (control & BIT.longer ? 8 : 0));
    core.set(timeout, control & (BIT.reset | BIT.interrupt) ? cpu.cycles + cycles : Infinity);
  }

  function write(value: number): void {
    const kept = cpu.cycles <= unlockedUntil ? 0 : LOCKED_BITS;
    // The watchdog cannot be turned off while the flag of its last reset is up.
    const forced = core.read(MCUSR) & RESET_FLAG.watchdog ? BIT.reset : value & BIT.reset;
    unlockedUntil = value & BIT.unlock && value & BIT.reset ? cpu.cycles + UNLOCKED_CYCLES : -1;
    cpu.data[WDTCSR] = (core.read(WDTCSR) & kept) | (value & ~kept & ~BIT.unlock & ~BIT.flag) | forced;
    interrupted = false;
    feed();
  }

  cpu.onWatchdogReset = feed;
  core.onWrite(WDTCSR, write);
  write(0);
}
