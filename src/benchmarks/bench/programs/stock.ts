// The quickest that johnny-five and StandardFirmata turn an IMU sample into a pulse: a raw read at the
// shortest interval, answered from its callback.
import firmataIo from 'firmata-io';
import five from 'johnny-five';
import { SerialPort } from 'serialport';
import { STOCK_BAUD } from '../../../hardware/wire/index.js';

const MPU = 0x68;
const io = new firmataIo.Firmata(new SerialPort({ path: process.argv[2] ?? '', baudRate: STOCK_BAUD }));
const board = new five.Board({ io, repl: false, sigint: false, debug: false });

io.once('ready', () => {
  const esc = new five.ESC({
    board,
    pin: 9,
    device: 'FORWARD_REVERSE',
    neutral: 1500,
    pwmRange: [1000, 2000],
  });
  io.i2cConfig(0);
  io.sendI2CWriteRequest(MPU, [0x6b, 0]);
  io.setSamplingInterval(10);
  io.i2cRead(MPU, 0x3b, 14, (bytes) => {
    if (bytes.length === 14) esc.throttle(1500 + (4 * Buffer.from(bytes).readInt16BE(12)) / 131);
  });
});
