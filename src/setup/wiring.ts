import {
  type CameraConnection,
  type Connection,
  type HardwareConfig,
  hasThrusters,
  hasTurret,
  NO_PIN,
} from '../hardware/config.js';
import { BOARD_PROFILES, pinLabel } from '../hardware/profiles.js';
import type { RcConfig } from '../hardware/rc/config.js';

type Row = readonly [from: string, to: string];

function radioRows({ protocol, path }: RcConfig): Row[] {
  const power: Row = ['Receiver power', "5 V, with its ground joined to the Pi's"];
  if (protocol === 'sbus')
    return [['Receiver SBUS', `RX of ${path} on the Pi, through a 3.3 V inverter`], power];
  return [['Receiver TX, RX', `RX, TX of ${path} on the Pi (3.3 V signals)`], power];
}

/** Every wire of a rig, as lines of text. */
export function wiringTable(config: HardwareConfig): string[] {
  const { board, escs, pan, tilt, killSwitch, battery, lockLed, imu, tracker, position, compass } = config;
  const profile = BOARD_PROFILES[board.type];
  const label = (pin: number) => pinLabel(profile, pin);
  const device = (name: string, connection: Connection | CameraConnection | undefined): Row[] => {
    if (!connection) return [];
    if (connection.kind === 'camera') return [[name, "The Pi's camera socket, or USB"]];
    if (connection.kind === 'serial')
      return [[name, `${connection.path} on the Pi (3.3 V signals on its header)`]];
    return [[`${name} SDA, SCL`, `${label(profile.i2c.sda)}, ${label(profile.i2c.scl)}`]];
  };
  const signal = (name: string, { pin }: { pin: number }): Row[] =>
    pin === NO_PIN ? [] : [[`${name} signal`, label(pin)]];
  const led = (colour: string, pin: number | null = null): Row[] =>
    pin === null ? [] : [[`${colour} LED`, `${label(pin)}, through 330 ohms; its short leg to GND`]];

  const rows: Row[] = [
    [`${profile.name}, USB`, 'The Pi, which also powers it'],
    ...signal('Left ESC', escs.left),
    ...signal('Right ESC', escs.right),
    ...signal('Pan servo', pan),
    ...signal('Tilt servo', tilt),
    ...device('IMU', imu?.connection),
    ...device('Compass', compass?.insideImu ? undefined : compass?.connection),
    ...device('Camera', tracker?.connection),
    ...device('Position source', position?.connection),
    ...led('Red', lockLed?.redPin),
    ...led('Green', lockLed?.greenPin),
  ];
  if (config.rc) rows.push(...radioRows(config.rc));
  if (killSwitch)
    rows.push([
      'Kill switch',
      `Between ${label(killSwitch.pin)} and GND; the craft can only drive while it is closed`,
    ]);
  if (battery)
    rows.push(['Battery +', `A${battery.channel}, through a ${battery.divider} to 1 voltage divider`]);
  if (imu ?? compass ?? (tracker && tracker.connection.kind !== 'camera'))
    rows.push(['Sensor power', "The board's 5V (check that each module takes 5 V)"]);
  if (hasTurret(config)) rows.push(['Servo power', "A separate 5 V supply, never the board's 5V pin"]);
  if (hasThrusters(config)) rows.push(["ESCs' red wires", 'Not connected to the board']);
  rows.push(['Every ground', "The board's GND"]);
  const width = Math.max(...rows.map(([from]) => from.length));
  return rows.map(([from, to]) => `${from.padEnd(width)}  ${to}`);
}
