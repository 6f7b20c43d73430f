// Why a port that is wired rightly may still fail. The Pi's facts are from its documentation, "Configure UARTs".
import type { StreamProblem } from './host.js';

export const isHeaderUart = (path: string): boolean => /^\/dev\/(serial\d|ttyAMA\d+|ttyS0)$/.test(path);

export const isUsbSerial = (path: string): boolean => /^\/dev\/(tty(USB|ACM)\d+$|serial\/by-)/.test(path);

export const FREE_THE_UART =
  'run `sudo raspi-config`, and under Interface Options, Serial Port say no to the login shell and yes to the hardware, then reboot';
export const PI_5_UART =
  'On a Pi 5, the port on the 40-pin header is /dev/ttyAMA0, and it needs dtparam=uart0=on in config.txt.';
export const BRLTTY =
  'If it is plugged in, the braille service brltty may have taken its port. `twinhelm doctor` checks for that.';

/** More sentences for a port's problem, each after a space; empty if there is nothing to add. */
export function portAdvice(path: string, kind: StreamProblem['kind'] | 'silent'): string {
  if (isHeaderUart(path) && kind !== 'unplugged') {
    const advice =
      " The serial port (UART) on a Raspberry Pi's header is switched off, or used for the login " +
      `console, until you ${FREE_THE_UART}.`;
    return kind === 'missing' || kind === 'silent' ? `${advice} ${PI_5_UART}` : advice;
  }
  if (!isUsbSerial(path)) return '';
  if (kind === 'missing' || kind === 'unplugged') return ` ${BRLTTY}`;
  return kind === 'busy' ? ' ModemManager also holds a new USB port for a while.' : '';
}
