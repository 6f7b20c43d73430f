import { hex } from '../../hardware/devices/bytes.js';
import { BOARD_PROFILES, pinLabel } from '../../hardware/profiles.js';
import { LINK_BAUD, PROTOCOL_VERSION, STOCK_BAUD } from '../../hardware/wire/index.js';
import type { Rig } from '../../runtime/types.js';
import { causeAndFix, fail, NEEDS_BOARD, ok, skip, type CheckVerdict, warning } from './check.js';
import { type Observations, USUAL_DEVICES } from './examine.js';

const PORT_FAULTS = ['missing', 'unplugged', 'busy', 'other'];
// An Uno's USB bridge holds data for up to 4.1 ms, and an FTDI's 16 ms unless it is told otherwise.
const SLOW_TRIP_S = 0.012;
const SLOW_TIMER_S = 0.002;
const MAX_BAD_SHARE = 0.02;
const CABLE_FIX = 'use a short, shielded USB cable, and keep it away from the motor wires';

export function checkPort({ link, port }: Observations): CheckVerdict {
  if (link.path === null) {
    return fail('No board is on USB.', 'Plug it in with a data cable, or name its port with --port.');
  }
  if (link.link === 'down' && link.kind === 'missing') {
    return fail(`The port ${link.path} does not exist.`, "Plug the board in, or correct the port's name.");
  }
  if (link.link === 'down' && PORT_FAULTS.includes(link.kind)) return fail(...causeAndFix(link.reason));
  return ok(port?.usbId ? `${link.path} (USB ${port.usbId})` : link.path);
}

export function checkPermission({ link }: Observations): CheckVerdict {
  if (link.link === 'down' && link.kind === 'forbidden') return fail(...causeAndFix(link.reason));
  return link.link === 'down' && PORT_FAULTS.includes(link.kind)
    ? skip('Not checked, because the port could not be opened.')
    : ok('The port opens.');
}

export function checkFirmware(
  { link, health }: Observations,
  allowStock: boolean,
  hasThrusters = true,
): CheckVerdict {
  if (link.link === 'down') {
    return [...PORT_FAULTS, 'forbidden'].includes(link.kind)
      ? skip('Not checked, because the port could not be opened.')
      : fail(...causeAndFix(link.reason));
  }
  if (link.dialect === 'twinhelm') {
    // Only the first release's firmware has no count of overruns.
    const older = health.boardOverruns === null ? ', from release 0.1.0; `twinhelm flash` updates it' : '';
    return ok(`twinhelm, protocol ${PROTOCOL_VERSION}${older}`);
  }
  if (!hasThrusters) return ok('StandardFirmata, which is good enough for a rig with no thrusters');
  return (allowStock ? warning : fail)(
    'The board runs stock StandardFirmata, which cannot stop the thrusters if this computer crashes.',
    'Load our firmware with `twinhelm flash`.',
  );
}

export function checkLink({ link, dropped, health }: Observations): CheckVerdict {
  if (link.link === 'down') return NEEDS_BOARD;
  if (dropped !== null) return fail(...causeAndFix(dropped));
  if (link.dialect === 'stock') return ok(`${STOCK_BAUD} baud; stock Firmata cannot detect damaged messages`);
  const bad = health.badFrames + health.boardBadFrames;
  const overruns = health.boardOverruns ?? 0;
  const detail = `${LINK_BAUD} baud, ${health.goodFrames} good frames, ${bad} damaged`;
  if (bad + overruns === 0) return ok(detail);
  const judge = bad + overruns > MAX_BAD_SHARE * health.goodFrames ? fail : warning;
  if (overruns > 0) {
    const fix =
      'Close any busy programs, because they make commands arrive in bursts. ' +
      'If this keeps happening, please report it.';
    return judge(
      `${detail}, and ${overruns} lost to overruns: they came faster than the board could read them.`,
      bad > 0 ? `${fix} For the damaged frames, ${CABLE_FIX}.` : fix,
    );
  }
  // Noise harms both directions, and an overrun only the way to the board.
  if (health.boardOverruns === null && health.badFrames === 0) {
    return judge(
      `${detail}, all on the way to the board. ` +
        'Its older firmware can lose bytes that arrive too quickly (overruns).',
      'Load the current firmware with `twinhelm flash`, then run doctor again.',
    );
  }
  return judge(`${detail}.`, `To keep noise out, ${CABLE_FIX}.`);
}

export function checkLatency({ link, port, roundTripS }: Observations): CheckVerdict {
  if (link.link === 'down' || roundTripS === null) return NEEDS_BOARD;
  const detail = `${(roundTripS * 1e3).toFixed(1)} ms there and back`;
  const timerS = port?.latencyTimerS ?? 0;
  if (timerS > SLOW_TIMER_S) {
    return warning(
      `${detail}; the FTDI adapter holds data for up to ${Math.round(timerS * 1e3)} ms.`,
      'Install the udev rule that `twinhelm service` writes, then plug the board in again.',
    );
  }
  if (roundTripS < SLOW_TRIP_S || link.dialect === 'stock') return ok(detail);
  return warning(
    `${detail}.`,
    'Plug the board straight into the computer, with no hub, and close busy programs.',
  );
}

export function checkI2c({ scan, sensors }: Observations, { hardware }: Rig): CheckVerdict {
  if (!scan) return NEEDS_BOARD;
  const profile = BOARD_PROFILES[hardware.board.type];
  const wires = `SDA (${pinLabel(profile, profile.i2c.sda)}) and SCL (${pinLabel(profile, profile.i2c.scl)})`;
  if (scan.outcome === 'stuck') {
    return fail(
      'The I2C bus is stuck low.',
      `Look for a short circuit on ${wires}, or a device on them that has no power.`,
    );
  }
  if (scan.answering.length === 0) {
    const wanted = [hardware.imu, hardware.tracker, hardware.compass].some(
      (device) => device?.connection.kind === 'i2c',
    );
    return wanted
      ? fail('Nothing answers.', `Check the sensors' power and ground, and that ${wires} are not swapped.`)
      : ok('Nothing answers, which is right: the rig has no I2C sensors.');
  }
  const partial = scan.outcome === 'unfinished' ? '; there was no time to try the other addresses' : '';
  const detail = `${scan.answering.map(hex).join(', ')} answer${scan.answering.length > 1 ? '' : 's'}${partial}`;
  for (const address of scan.answering) {
    const usual = USUAL_DEVICES.get(address);
    const sensor = usual && sensors[usual.section === 'tracker' ? 'camera' : usual.section];
    if (!usual || !sensor || sensor.name !== null || [usual.type, 'auto'].includes(sensor.type)) continue;
    const fix = `If that is what you have fitted, set type = "${usual.type}" under [${usual.section}] in the rig file.`;
    return warning(
      `${detail}. A ${usual.type} answers at ${hex(address)}, but the rig file has ${sensor.type}.`,
      fix,
    );
  }
  return ok(detail);
}

export function checkBattery({ board }: Observations, { control, hardware }: Rig): CheckVerdict {
  if (!control.battery || !hardware.battery) return skip('The rig file has no [battery].');
  if (board.link === 'down' || board.batteryV === null) return NEEDS_BOARD;
  const { lowV, criticalV } = control.battery;
  const { channel, divider } = hardware.battery;
  const detail = `${board.batteryV.toFixed(1)} V`;
  if (board.batteryV < criticalV / 2) {
    return fail(
      `${detail}, which means that no battery is connected.`,
      `Connect it, and check the voltage divider on A${channel}.`,
    );
  }
  if (board.batteryV > 4.99 * divider) {
    return fail(
      `A${channel} is at 5 V or more, which can harm the board.`,
      'Fit a voltage divider with a larger ratio.',
    );
  }
  if (board.batteryV < criticalV) return fail(`${detail}, which is empty.`, 'Charge the battery.');
  return board.batteryV < lowV ? warning(`${detail}, which is low.`, 'Charge the battery.') : ok(detail);
}

export function checkKillSwitch({ board }: Observations, { hardware }: Rig): CheckVerdict {
  if (!hardware.killSwitch) return skip('The rig file has no [kill_switch].');
  if (board.link === 'down') return NEEDS_BOARD;
  const fix = `Close it to drive. If it is closed, check that it joins pin ${hardware.killSwitch.pin} to ground.`;
  return board.killSwitchOpen ? warning('It is open, so the craft will not arm.', fix) : ok('Closed.');
}
