import { armPosition, modePosition, showsFailsafe, sticksOf, widthUs } from '../../hardware/rc/channels.js';
import type { RcConfig } from '../../hardware/rc/config.js';
import { RC_PROTOCOLS } from '../../hardware/rc/protocols.js';
import type { RadioListener } from '../radio-listener.js';
import { causeAndFix, type CheckVerdict, fail, ok, warning } from './check.js';

// Slower than this, a few lost packets in a row count as a lost link.
const MIN_HZ = 20;
const MIN_QUALITY_PERCENT = 70;
const CALIBRATE = 'run `twinhelm calibrate radio`.';

export function checkRadio(radio: RadioListener, config: RcConfig): CheckVerdict {
  const { absence, channelsUs, statistics, hz } = radio;
  if (absence) return (absence.kind === 'unheard' ? warning : fail)(...causeAndFix(absence.reason));
  const link = statistics ? `, link quality ${statistics.qualityPercent}% at ${statistics.rssiDbm} dBm` : '';
  const found = `${RC_PROTOCOLS[config.protocol].name} at ${config.path}, ${Math.round(hz)} Hz${link}`;

  if (showsFailsafe(channelsUs, config)) {
    const problem = `channel ${config.thrust.channel} is below its normal range, which is how a receiver signals failsafe`;
    return warning(`${found}, but ${problem}.`, `Switch the transmitter on. If it is on, ${CALIBRATE}`);
  }
  const { thrust, turn, aimPan, aimTilt } = sticksOf(channelsUs, config);
  const held = [
    thrust && config.thrust,
    turn && config.turn,
    aimPan && config.pan,
    aimTilt && config.tilt,
  ].find(Boolean);
  if (held) {
    const reads = `channel ${held.channel} reads ${Math.round(widthUs(channelsUs, held))} us`;
    const fix = `Let go of the sticks and centre the trims. If that stick has no spring, ${CALIBRATE}`;
    return warning(`${found}, but ${reads}, so the craft will not arm.`, fix);
  }
  const arm = armPosition(channelsUs, config);
  if (arm !== 'low') {
    const where = `the arm switch, on channel ${config.arm.channel}, is ${arm ? 'on' : 'neither on nor off'}`;
    const fix = `Turn it off. If it is off, assign a switch to that channel in the transmitter, or ${CALIBRATE}`;
    return warning(`${found}, but ${where}.`, fix);
  }
  if (hz < MIN_HZ || (statistics?.qualityPercent ?? 100) < MIN_QUALITY_PERCENT) {
    const fix =
      "Choose a packet rate of 50 Hz or more, and keep the receiver's antenna clear of water, carbon and wires.";
    return warning(`${found}. The link may drop out.`, fix);
  }
  const position = modePosition(channelsUs, config);
  return ok(position === null ? found : `${found}; the mode switch is at ${config.modes[position]}`);
}
