import type { Cancel, Host } from '../host.js';
import type { Operator } from '../operator.js';
import { armPosition, modePosition, showsFailsafe, sticksOf } from './channels.js';
import type { RcConfig } from './config.js';
import { type RadioTelemetry, telemetryFrames } from './crsf-telemetry.js';
import { Receiver } from './receiver.js';
import { DebouncedSwitch } from './switch.js';

// Longer than a three-way switch spends in the middle on its way from one end to the other.
const MODE_HOLD_S = 0.15;
// ExpressLRS carries under 100 bits a second back by default, so more would only be dropped.
const TELEMETRY_EVERY_S = 1;

const SWITCH_IS_LOW = "The radio's arm switch is off.";
const SWITCH_WAS_HIGH = "The radio's arm switch is already on: to arm, turn it off and on again.";

/** What a radio needs to know of the craft, since its switches have positions where a pad has presses. */
export interface RadioCraft {
  isArmed(): boolean;
  telemetry(): RadioTelemetry;
  notify(text: string): void;
}

const freshSwitches = () => ({
  arm: new DebouncedSwitch<'low' | 'high'>(0),
  mode: new DebouncedSwitch<0 | 1 | 2>(MODE_HOLD_S),
});

/** Drives an operator from an RC receiver. Every live frame moves the operator, so a held stick never times out. */
export function startRadio(config: RcConfig, host: Host, operator: Operator, craft: RadioCraft): Cancel {
  const { clock } = host;
  const sendsTelemetry = config.protocol === 'crsf' && config.telemetry;
  /** Null while the link is down: what a switch did meanwhile is not known, and so arms and chooses nothing. */
  let switches: ReturnType<typeof freshSwitches> | null = null;
  let absence = '';
  let telemetryDueS = 0;

  function leave(reason: string): void {
    switches = null;
    absence = reason;
    operator.leave(reason);
  }

  function stopIfLow(channelsUs: readonly number[]): boolean {
    const stops = armPosition(channelsUs, config) === 'low' && craft.isArmed();
    if (stops) operator.act({ kind: 'stop', reason: SWITCH_IS_LOW });
    return stops;
  }

  function drive(channelsUs: readonly number[]): void {
    const nowS = clock.nowS();
    const armSwitch = armPosition(channelsUs, config);
    if (!switches && armSwitch === 'high' && !craft.isArmed()) craft.notify(SWITCH_WAS_HIGH);
    switches ??= freshSwitches();
    const arms = switches.arm.update(armSwitch, nowS) === 'high';
    const chosen = switches.mode.update(modePosition(channelsUs, config), nowS);
    // The sticks go first, so that arming is judged by where they are now.
    operator.move(sticksOf(channelsUs, config));
    stopIfLow(channelsUs);
    if (arms) operator.act({ kind: 'arm' });
    if (chosen !== null && craft.isArmed()) operator.act({ kind: 'mode', mode: config.modes[chosen] });
    if (sendsTelemetry && nowS >= telemetryDueS) {
      telemetryDueS = nowS + TELEMETRY_EVERY_S;
      receiver.write(telemetryFrames(craft.telemetry()));
    }
  }

  const underTravel =
    `The radio's channel ${config.thrust.channel} is below its normal range, which is how a receiver ` +
    'signals failsafe: ' +
    'check that the transmitter is on and in range, or run `twinhelm calibrate radio`.';
  const receiver = new Receiver(config, host, {
    channels(channelsUs) {
      if (!showsFailsafe(channelsUs, config)) drive(channelsUs);
      else if (switches || absence !== underTravel) leave(underTravel);
    },
    // At the edge of its range a radio may get only a few frames through, and a stop must still work.
    doubtful(channelsUs) {
      if (!showsFailsafe(channelsUs, config) && stopIfLow(channelsUs)) leave(absence);
    },
    absent: ({ reason }) => leave(reason),
  });
  return () => receiver.close();
}
