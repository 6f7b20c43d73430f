// avr8js runs the instructions. Its peripherals are not used: its timers step at every count, so a sleeping chip
// is as slow as a busy one, and its UART and TWI have no receive buffer, no bus time and no way to abort.
import { avrInstruction, CPU } from 'avr8js';
import type { ChipLayout } from './chips.js';

const OPCODE = { sleep: 0x9588, spm: 0x95e8, jumpToSelf: 0xcfff };
const REGISTER = { z: 30, smcr: 0x53, mcusr: 0x54, spmcsr: 0x57, rampz: 0x5b, sreg: 0x5f };
const INTERRUPTS_ON = 0x80;
const SPM = { fill: 1, erase: 3, write: 5, mask: 0x3f };
/** avr8js counts two of the four cycles that entering an interrupt takes. */
const MISSING_ENTRY_CYCLES = 2;

export type Interrupt = Parameters<CPU['setInterruptFlag']>[0];

export interface CycleEvent {
  /** Infinity while it is not set. */
  cycle: number;
  /** Is given the cycle that it was set for, which an instruction may have run past. */
  readonly ring: (cycle: number) => void;
}

/** The processor, with the sleep and self-programming that avr8js lacks, and alarms for its peripherals. */
export class Core {
  readonly cpu: CPU;
  halted = false;
  private asleep = false;
  private readonly alarms: CycleEvent[] = [];
  private stopCycle = 0;
  private readonly page: Uint8Array;

  constructor(
    readonly layout: ChipLayout,
    flash: Uint8Array,
    bootAddress: number,
    resetFlag: number,
    before: Core | null,
  ) {
    this.cpu = new CPU(new Uint16Array(flash.buffer), layout.ramStart - 0x100 + layout.ramBytes);
    this.cpu.pc = bootAddress / 2;
    this.page = new Uint8Array(layout.pageBytes).fill(0xff);
    // A reset clears the registers, but neither the memory nor the flags of earlier resets.
    if (before) this.cpu.data.set(before.cpu.data.subarray(layout.ramStart), layout.ramStart);
    this.cpu.data[REGISTER.mcusr] = resetFlag | (before?.read(REGISTER.mcusr) ?? 0);
  }

  read(address: number): number {
    return this.cpu.data[address] ?? 0;
  }

  /** `handle` takes the place of the write, so it must store whatever should be stored. */
  onWrite(address: number, handle: (value: number) => void): void {
    this.cpu.writeHooks[address] = (value) => {
      handle(value);
      return true;
    };
  }

  alarm(ring: (cycle: number) => void): CycleEvent {
    const alarm = { cycle: Infinity, ring };
    this.alarms.push(alarm);
    return alarm;
  }

  set(alarm: CycleEvent, cycle: number): void {
    alarm.cycle = cycle;
    if (cycle < this.stopCycle) this.stopCycle = cycle;
  }

  /** Makes an interrupt's flag follow a condition. */
  flag(interrupt: Interrupt, raised: boolean): void {
    if (raised) this.cpu.setInterruptFlag(interrupt);
    else this.cpu.clearInterrupt(interrupt);
  }

  halt(): void {
    this.halted = true;
    this.stopCycle = 0;
  }

  /** Sends the program into an endless loop, as a bug might. */
  hang(interrupts: 'on' | 'off'): void {
    const { cpu } = this;
    // Not from inside an interrupt, nor a section that has turned them off.
    while (!(this.read(REGISTER.sreg) & INTERRUPTS_ON)) this.run(cpu.cycles, 1);
    cpu.pc = cpu.progMem.length / 2 + 1; // Far from any program.
    cpu.progMem[cpu.pc] = OPCODE.jumpToSelf;
    if (interrupts === 'off') cpu.data[REGISTER.sreg] = 0;
    this.asleep = false;
  }

  nextActiveCycle(): number {
    return this.asleep ? this.nextAlarmCycle() : this.cpu.cycles;
  }

  /** Rings the alarms due at `fromCycle`, then runs until it sleeps, another is due or `cycles` have passed. */
  run(fromCycle: number, cycles: number): void {
    const { cpu } = this;
    const { data, progMem } = cpu;
    const execute = avrInstruction; // Test runners make each use of an import a slow look-up.
    if (cpu.cycles < fromCycle) cpu.cycles = fromCycle;
    for (const alarm of this.alarms) {
      const { cycle } = alarm;
      if (cycle > cpu.cycles || this.halted) continue;
      alarm.cycle = Infinity;
      alarm.ring(cycle);
    }
    if (this.halted || (this.asleep && cpu.nextInterrupt < 0)) return;
    if (this.asleep) this.interrupt();
    this.stopCycle = Math.min(cpu.cycles + cycles, this.nextAlarmCycle());
    while (cpu.cycles < this.stopCycle) {
      const opcode = progMem[cpu.pc];
      const statusBefore = data[REGISTER.sreg] ?? 0;
      execute(cpu);
      if (opcode === OPCODE.spm) this.selfProgram();
      // One more instruction always runs after interrupts are turned on.
      if (cpu.nextInterrupt >= 0 && statusBefore & this.read(REGISTER.sreg) & INTERRUPTS_ON) {
        this.interrupt();
      } else if (opcode === OPCODE.sleep && this.read(REGISTER.smcr) & 1) {
        this.asleep = true;
        return;
      }
    }
  }

  private interrupt(): void {
    this.asleep = false;
    this.cpu.cycles += MISSING_ENTRY_CYCLES;
    this.cpu.tick();
  }

  private nextAlarmCycle(): number {
    let soonest = Infinity;
    for (const { cycle } of this.alarms) if (cycle < soonest) soonest = cycle;
    return soonest;
  }

  private selfProgram(): void {
    const { cpu, page } = this;
    const address = (this.read(REGISTER.rampz) << 16) + cpu.dataView.getUint16(REGISTER.z, true);
    const inPage = address % page.length;
    const target = cpu.progBytes.subarray(address - inPage, address - inPage + page.length);
    const operation = this.read(REGISTER.spmcsr) & SPM.mask;
    if (operation === SPM.fill) page.set(cpu.data.subarray(0, 2), inPage & ~1);
    if (operation === SPM.erase) target.fill(0xff);
    if (operation === SPM.write) {
      target.set(target.map((byte, i) => byte & (page[i] ?? 0xff))); // Only erasing can set a bit.
      page.fill(0xff);
    }
    cpu.data[REGISTER.spmcsr] = 0;
  }
}

export function interruptAt(
  vector: number,
  [flagRegister, flagMask]: readonly [number, number],
  [enableRegister, enableMask]: readonly [number, number],
  /** True if entering the interrupt leaves its flag up. */
  constant = false,
): Interrupt {
  return { address: vector * 2, flagRegister, flagMask, enableRegister, enableMask, constant };
}
