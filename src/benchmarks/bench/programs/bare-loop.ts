// Moves the same bytes as `twinhelm run` and does nothing with them: the same two polls come in, and a
// command frame goes out for each IMU sample.
import { SerialPort } from 'serialport';
import { parseRig } from '../../../config/rig.js';
import { boardSetup } from '../../../hardware/link/checked/setup.js';
import { Outputs, restCommand } from '../../../hardware/link/outputs.js';
import { nodePorts } from '../../../hardware/node/ports.js';
import {
  boardMessageParser,
  encodeHostMessage,
  FIRMATA,
  type HostMessage,
  LINK_BAUD,
} from '../../../hardware/wire/index.js';
import { QUICK_BOAT } from '../rigs.js';

const [path = '', kind] = process.argv.slice(2);
const { hardware } = parseRig(QUICK_BOAT);
const rest = new Outputs(hardware).frame(restCommand(hardware));
// A reply's start, its id, and slot 0.
const IMU_REPLY_HEAD = 0xf00c00;

let command: Uint8Array | null = null;
const send = (message: HostMessage): void => port.write(encodeHostMessage(message));
const parser = boardMessageParser((message) => {
  if (message.kind === 'status' && message.session === 0) send({ kind: 'hello', tag: 0 });
  if (message.kind === 'welcome')
    send({ kind: 'configure', session: message.offer, setup: boardSetup(hardware, rest) });
  if (message.kind !== 'configured' || message.verdict !== 'ok') return;
  const job = { kind: 'poll', session: message.session, tag: 1 } as const;
  send({ ...job, slot: 0, periodUs: 5000, address: 0x68, write: [0x3b], readLength: 14, pauseUs: 0 });
  send({
    ...job,
    slot: 1,
    periodUs: 16667,
    address: 0x54,
    write: [0xae, 0xc1, 32, 2, 1, 1],
    readLength: 20,
    pauseUs: 150,
  });
  const { session } = message;
  command = encodeHostMessage({
    ...rest,
    kind: 'command',
    session,
    counter: 1,
    echoUs: 0,
    armKey: 0,
    indicators: 0,
  });
});

let lastThree = 0;
let inImuReply = false;

function data(bytes: Uint8Array): void {
  if (!command) {
    parser.push(bytes);
    return;
  }
  for (const byte of bytes) {
    lastThree = ((lastThree << 8) | byte) & 0xffffff;
    inImuReply ||= lastThree === IMU_REPLY_HEAD;
    if (!inImuReply || byte !== FIRMATA.endSysex) continue;
    inImuReply = false;
    port.write(command);
  }
}

const port: { write(bytes: Uint8Array): void } =
  kind === 'stream'
    ? new SerialPort({ path, baudRate: LINK_BAUD }).on('data', data)
    : nodePorts().open(path, LINK_BAUD, { data, opened: () => undefined, failed: console.error });
