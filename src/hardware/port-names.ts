// One serial device can have several names: /dev/ttyUSB0, and its links in /dev/serial/by-id and by-path.
import type { HardwareConfig } from './config.js';
import type { PortInfo, Ports } from './host.js';

type Sensors = Pick<HardwareConfig, 'imu' | 'tracker' | 'position' | 'compass' | 'rc'>;

export const realPathOf = (ports: Pick<Ports, 'realPath'>, path: string): string =>
  ports.realPath?.(path) ?? path;

/** The USB port that a path names, if it names one. */
export const usbPortAt = (ports: Ports, path: string): PortInfo | undefined =>
  ports.list().find((port) => port.path === realPathOf(ports, path));

/** The radio receiver's is among them. */
export const sensorPaths = ({ imu, tracker, position, compass, rc }: Sensors): string[] => [
  ...[imu, tracker, position, compass].flatMap((sensor) =>
    sensor?.connection.kind === 'serial' ? sensor.connection.path : [],
  ),
  ...(rc ? [rc.path] : []),
];

/** The same ports, but a sensor's is never listed, so that the search for the board leaves it alone. */
export const withoutSensorPorts = (ports: Ports, config: Sensors): Ports => ({
  list() {
    // Asked each time, since a link leads elsewhere once its device has been plugged in again.
    const taken = sensorPaths(config).map((path) => realPathOf(ports, path));
    return ports.list().filter(({ path }) => !taken.includes(path));
  },
  open: (...call) => ports.open(...call),
  realPath: (path) => realPathOf(ports, path),
});
