import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PortInfo } from '../host.js';

/** USB serial ports, from sysfs. `SerialPort.list()` is not used because it fails where udevadm is missing. */
export function listUsbPorts(sysfsTty = '/sys/class/tty'): PortInfo[] {
  return (attempt(() => readdirSync(sysfsTty)) ?? [])
    .filter((name) => /^tty(ACM|USB)\d+$/.test(name))
    .sort()
    .map((name) => {
      const device = attempt(() => realpathSync(join(sysfsTty, name, 'device')));
      const latencyMs = device === null ? null : attribute(device, 'latency_timer');
      return {
        path: `/dev/${name}`,
        usbId: device === null ? null : usbIdAbove(device),
        latencyTimerS: latencyMs === null ? null : Number(latencyMs) / 1e3,
      };
    });
}

// The USB device is the parent of a ttyACM's interface, and the grandparent of a ttyUSB's port.
function usbIdAbove(device: string): string | null {
  for (const folder of [dirname(device), dirname(dirname(device))]) {
    const vendor = attribute(folder, 'idVendor');
    const product = attribute(folder, 'idProduct');
    if (vendor && product) return `${vendor}:${product}`.toLowerCase();
  }
  return null;
}

const attribute = (folder: string, name: string): string | null =>
  attempt(() => readFileSync(join(folder, name), 'utf8').trim());

// Any of these files can vanish while it is read, when a cable is pulled.
function attempt<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}
