import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** One direction of a connection. It keeps the order of what it holds back, as TCP does. */
function relay(from, to, conditions) {
  const queue = [];
  let timer;
  function pump() {
    clearTimeout(timer);
    while (queue.length > 0 && !conditions.stalled) {
      const waitMs = queue[0].atMs + conditions.delayMs - performance.now();
      if (waitMs > 0) return void (timer = setTimeout(pump, waitMs));
      const { data } = queue.shift();
      if (to.writable) void (data ? to.write(data) : to.end());
    }
  }
  const take = (data) => {
    queue.push({ data, atMs: performance.now() });
    pump();
  };
  from.setNoDelay(true);
  from.on('data', take);
  from.on('end', () => take(null));
  from.on('error', () => take(null));
  return pump;
}

/** A TCP proxy in front of a cockpit, with the faults of a bad Wi-Fi. `up` is from the page to the server. */
export async function startProxy(link) {
  const target = new URL(link);
  const directions = { up: { delayMs: 0, stalled: false }, down: { delayMs: 0, stalled: false } };
  const connections = new Set();
  let refusing = false;

  const server = createServer({ allowHalfOpen: true }, (page) => {
    if (refusing) return void page.resetAndDestroy();
    const cockpit = connect({ host: target.hostname, port: Number(target.port), allowHalfOpen: true });
    const pumps = [relay(page, cockpit, directions.up), relay(cockpit, page, directions.down)];
    connections.add({ sockets: [page, cockpit], pumps });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { sockets } of connections) for (const socket of sockets) socket.destroy();
  });

  function change(names, conditions) {
    for (const name of names) Object.assign(directions[name], conditions);
    for (const { pumps } of connections) for (const pump of pumps) pump();
  }

  return {
    link: `http://127.0.0.1:${server.address().port}/${target.search}`,
    delay: (delayMs) => change(['up', 'down'], { delayMs }),
    /** Holds everything back and closes nothing. */
    stall: (names = ['up', 'down']) => change(names, { stalled: true }),
    /** Resets each connection at both ends, and any new one too. */
    reset() {
      refusing = true;
      for (const socket of [...connections].flatMap(({ sockets }) => sockets)) {
        if (socket.writable) socket.resetAndDestroy();
        else socket.destroy();
      }
      connections.clear();
    },
    /** Ends every fault, and delivers what was held back. */
    restore() {
      refusing = false;
      change(['up', 'down'], { delayMs: 0, stalled: false });
    },
  };
}
