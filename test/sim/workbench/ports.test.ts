import { expect, test } from 'vitest';
import { SimPorts } from '../../../src/sim/workbench/ports.js';
import { SimProcess } from '../../../src/sim/workbench/process.js';
import { SimClock } from '../../../src/sim/clock.js';
import { Random } from '../../../src/sim/random.js';

const BYTES = Uint8Array.from({ length: 10_000 }, (_, i) => i);
const wrongShare = (bytes) => bytes.filter((byte, i) => byte !== BYTES[i]).length / BYTES.length;

function build() {
  const clock = new SimClock();
  const ports = new SimPorts(clock, new Random(1), new Map());
  const process = new SimProcess(clock);
  const host = process.hostWith(ports, undefined);
  const cable = ports.addCable('/dev/ttyACM0', '2341:0043');
  const atDevice = [];
  cable.device = { baud: 500_000, receive: (bytes) => atDevice.push(...bytes) };
  function open(path = cable.path, baud = 500_000) {
    const [events, atHost] = [[], []];
    const port = host.ports.open(path, baud, {
      opened: () => events.push('opened'),
      data: (bytes) => atHost.push(...bytes),
      failed: ({ kind }) => events.push(kind),
    });
    expect(events).toEqual([]);
    clock.advance(0);
    return { port, events, atHost };
  }
  return { clock, ports, process, cable, atDevice, open };
}

test('a port can be missing, forbidden, or busy with another program', () => {
  const { cable, open } = build();
  expect(open('/dev/ttyUSB9').events).toEqual(['missing']);
  cable.refuse('forbidden');
  expect(open().events).toEqual(['forbidden']);
  cable.refuse(null);
  expect(open().events).toEqual(['opened']);
  expect(open().events).toEqual(['busy']);
});

test('an unplugged port fails its user, leaves the list, and may come back under another path', () => {
  const { clock, ports, cable, open } = build();
  const { events } = open();
  cable.unplug();
  clock.advance(0);
  expect([events, ports.list(), ports.openCount]).toEqual([['opened', 'unplugged'], [], 0]);
  cable.plugIn('/dev/ttyACM1');
  expect(open('/dev/ttyACM0').events).toEqual(['missing']);
  expect(open('/dev/ttyACM1').events).toEqual(['opened']);
});

test.each([
  ['a good cable', 500_000, 0, 0],
  ['a noisy cable', 500_000, 0.01, 0.01],
  ['the wrong baud', 57_600, 0, 255 / 256],
])('with %s, the expected share of bytes arrives wrong both ways', (_, baud, corruption, share) => {
  const { cable, atDevice, open } = build();
  const { port, atHost } = open(cable.path, baud);
  cable.corruption = corruption;
  port.write(BYTES);
  cable.toHost(BYTES);
  for (const arrived of [atDevice, atHost]) {
    expect(arrived).toHaveLength(BYTES.length);
    expect(wrongShare(arrived)).toBeCloseTo(share, 2);
  }
});

test('a stall holds bytes and their writer back, and a cut loses them', () => {
  const { cable, atDevice, open } = build();
  const { port, atHost } = open();
  let sent = false;
  cable.stall(true);
  port.write(Uint8Array.of(1), () => (sent = true));
  cable.toHost(Uint8Array.of(2));
  expect([atDevice, atHost, sent]).toEqual([[], [], false]);
  cable.stall(false);
  cable.cut = true;
  port.write(Uint8Array.of(3));
  cable.toHost(Uint8Array.of(4));
  expect([atDevice, atHost, sent]).toEqual([[1], [2], true]);
});

test('a frozen process hears nothing and runs no timer until it thaws', () => {
  const { clock, process, cable, open } = build();
  const { atHost } = open();
  const ranAt = [];
  process.after(0.1, () => ranAt.push(clock.nowS()));
  const cancel = process.after(0.2, () => ranAt.push('cancelled'));
  process.freeze(true);
  cable.toHost(Uint8Array.of(7));
  clock.advance(1);
  cancel();
  expect([atHost, ranAt]).toEqual([[], []]);
  process.freeze(false);
  expect([atHost, ranAt]).toEqual([[7], [1]]);
});
