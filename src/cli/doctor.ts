import type { Command } from 'commander';
import type { Drivers } from '../hardware/devices/driver.js';
import type { Rig } from '../runtime/types.js';
import type { DoctorReport } from '../setup/doctor/doctor.js';
import { RIG_HELP, DRIVERS_FLAG, JOYSTICK_FLAG, PORT_FLAG } from './flags.js';

interface DoctorFlags {
  readonly rig: string;
  readonly drivers?: string;
  readonly port?: string;
  readonly joystick?: string;
  readonly allowStockFirmata?: boolean;
  readonly sim?: boolean;
  readonly json?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(
      'Check the board, sensors, gamepad and radio, and say how to fix each fault. The thrusters stay still.',
    )
    .requiredOption('--rig <rig>', RIG_HELP)
    .option(...DRIVERS_FLAG)
    .option(...PORT_FLAG)
    .option(...JOYSTICK_FLAG)
    .option('--allow-stock-firmata', 'count StandardFirmata as a warning, not a failure')
    .option('--sim', 'check a simulated craft')
    .option('--json', 'print the report as JSON')
    .action(runDoctor);
}

async function check(rig: Rig, drivers: Drivers, flags: DoctorFlags): Promise<DoctorReport> {
  const { doctor } = await import('../setup/doctor/doctor.js');
  if (!flags.sim) {
    const { nodeHost } = await import('../hardware/node/host.js');
    return doctor(rig, nodeHost(), { ...flags, drivers, spentS: process.uptime() });
  }
  const { SimulatedSetup } = await import('./simulated-setup.js');
  const simulated = new SimulatedSetup({ rig });
  return simulated.finish(doctor(rig, simulated.workbench.host, { ...flags, drivers }));
}

async function runDoctor(flags: DoctorFlags): Promise<void> {
  const { loadRigAndDrivers } = await import('../run/load-drivers.js');
  const { withDevices } = await import('../runtime/real-craft.js');
  const { formatReport } = await import('../setup/doctor/doctor.js');

  const loaded = await loadRigAndDrivers(flags.rig, flags.drivers);
  const rig = withDevices(loaded.rig, flags);
  if (!flags.json)
    console.error(`Checking ${flags.sim ? 'a simulated ' : ''}${rig.name}. This takes up to 15 s.\n`);
  const report = await check(rig, loaded.drivers, flags);
  if (flags.json) console.log(JSON.stringify(report));
  else console.error(formatReport(report));
  if (!report.passed) process.exitCode = 1;
}
