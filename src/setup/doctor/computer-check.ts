// What this computer itself may do to a serial port, which no check of the wiring would find.
import type { HardwareConfig } from '../../hardware/config.js';
import type { Computer, Ports } from '../../hardware/host.js';
import { FREE_THE_UART, isHeaderUart, isUsbSerial, PI_5_UART } from '../../hardware/port-advice.js';
import { realPathOf, sensorPaths } from '../../hardware/port-names.js';
import { type CheckVerdict, ok, warning } from './check.js';
import type { Observations } from './examine.js';

const PI_5_DEBUG_UART = '/dev/ttyAMA10';
const MINI_UART = '/dev/ttyS0';
const UART_FIX = `To free it, ${FREE_THE_UART}.`;

const USB_GRABBERS = [
  {
    program: 'brltty',
    detail: 'brltty is running, and it mistakes some USB serial adapters for braille displays.',
    fix: 'Unless you use such a display, run `sudo apt remove brltty` and plug the device in again.',
  },
  {
    program: 'ModemManager',
    detail: 'ModemManager is running, and holds each new USB serial port while it looks for a modem.',
    fix: 'Unless you use a mobile modem, run `sudo systemctl disable --now ModemManager`.',
  },
];

/** The ports from which nothing came. A GPS that answers but has no fix is not one. */
function failingPaths({ link, sensors }: Pick<Observations, 'link' | 'sensors'>): string[] {
  const paths = Object.values(sensors).flatMap((sensor) =>
    sensor?.name === null ? (sensor.path ?? []) : [],
  );
  const boardIsUnheard =
    link.link === 'down' && ['missing', 'unplugged', 'busy', 'silent'].includes(link.kind);
  return boardIsUnheard && link.path !== null ? [...paths, link.path] : paths;
}

const onDebugUart = (path: string): CheckVerdict =>
  warning(`${path} is the debug connector, not the serial port on the Pi's 40-pin header.`, PI_5_UART);

function checkPiUart(path: string, realPath: string, { model }: Computer): CheckVerdict | null {
  if (!model.startsWith('Raspberry Pi') || !isHeaderUart(path)) return null;
  if (realPath === PI_5_DEBUG_UART) return onDebugUart(path);
  const fix = /Pi (Compute Module )?5/.test(model) ? PI_5_UART : UART_FIX;
  return warning(`${path} is not working, and a Raspberry Pi's header UART is off by default.`, fix);
}

export function checkComputer(
  observations: Pick<Observations, 'link' | 'sensors' | 'radio'>,
  config: HardwareConfig,
  ports: Pick<Ports, 'realPath'>,
  computer: Computer,
): CheckVerdict {
  const real = (path: string): string => realPathOf(ports, path);
  const { rc } = config;
  const failing = [
    ...failingPaths(observations),
    ...(rc && observations.radio?.absence?.kind === 'port' ? [rc.path] : []),
  ];
  const paths = [...(config.board.port === null ? [] : [config.board.port]), ...sensorPaths(config)];

  for (const [index, path] of paths.entries()) {
    const twin = paths.slice(0, index).find((other) => real(other) === real(path));
    if (twin) return warning(`${twin} and ${path} are the same port.`, 'Give each device a port of its own.');
    const uart = failing.includes(path) ? checkPiUart(path, real(path), computer) : null;
    if (uart && real(path) === PI_5_DEBUG_UART) return uart;
    // A console takes some of the bytes, even from a port that seems to work.
    if (computer.consolePaths.map(real).includes(real(path)))
      return warning(`${path} carries this computer's login console.`, UART_FIX);
    if (uart) return uart;
  }

  if (rc && computer.model.startsWith('Raspberry Pi')) {
    if (real(rc.path) === PI_5_DEBUG_UART) return onDebugUart(rc.path);
    if (real(rc.path) === MINI_UART) {
      const fix =
        'Add dtoverlay=disable-bt to config.txt and reboot, or use another UART: see docs/radio.md.';
      return warning(
        `${rc.path} is the mini UART, which has no parity for SBUS and may drop bytes at CRSF's speed.`,
        fix,
      );
    }
  }

  // Most desktops run these programs, so they are named only when a USB port has failed.
  const usbFails = observations.link.path === null || failing.map(real).some(isUsbSerial);
  const grabber = USB_GRABBERS.find(({ program }) => usbFails && computer.programs.includes(program));
  return grabber
    ? warning(grabber.detail, grabber.fix)
    : ok('No login console or other program seems to be using the ports.');
}
