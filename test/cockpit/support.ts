import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { CLI } from '../support/cli.js';

export const AT_REST = { thrust: 0, turn: 0, leftKey: 0, rightKey: 0, aimPan: 0, aimTilt: 0 };

/** Waits long enough for a machine that is busy with other tests. */
export const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Starts a command that serves the cockpit, and waits for its link. `under` is a command that runs it. */
export async function serve(args, { under = [], ...options } = {}) {
  const [program, ...rest] = [...under, process.execPath, CLI, ...args, '--cockpit-port', '0'];
  const child = spawn(program, rest, {
    stdio: ['ignore', 'ignore', 'pipe'],
    ...options,
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGTERM');
    await exited;
  });
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const link = await soon(() => {
    const found = /Cockpit: (\S+)/.exec(said);
    if (!found) throw new Error(`No link in: ${said}`);
    return found[1];
  });
  return { child, link, exited, said: () => said };
}

/** What the page is to the server. It rejects if the server turns it away. */
export async function openPage(link, options = {}) {
  const { host, search } = new URL(link);
  const socket = new WebSocket(`ws://${host}/socket${search}`, { origin: `http://${host}`, ...options });
  onTestFinished(() => socket.terminate());
  const page = {
    socket,
    closed: new Promise((resolve) => socket.on('close', resolve)),
    frame: null,
    frames: 0,
    trail: [],
    routes: [],
    events: [],
    seenMs: 0,
    send: (request) => socket.send(JSON.stringify({ seenMs: page.seenMs, ...request })),
    act: (action) => page.send({ kind: 'act', action }),
    /** Sends these controls as a heartbeat, until the function that it returns is called. */
    hold(controls) {
      const beat = () => page.send({ kind: 'move', controls: { ...AT_REST, ...controls } });
      const timer = setInterval(beat, 50);
      beat();
      onTestFinished(() => clearInterval(timer));
      return () => clearInterval(timer);
    },
  };
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    page.seenMs = message.stampMs ?? page.seenMs;
    if (message.kind === 'scene') page.scene = message.scene;
    if (message.kind === 'path') page.path = message.shape;
    if (message.kind === 'route') page.routes.push(message.route);
    if (message.kind === 'polygon') page.polygon = message.corners;
    if (message.kind === 'events') page.events.push(...message.events);
    if (message.kind === 'frame') {
      page.frame = message.frame;
      page.frames++;
      if (message.frame.truth) page.trail.push(message.frame.truth.positionM);
    }
  });
  await once(socket, 'open');
  socket.on('error', () => undefined);
  return page;
}

/** The one child of a process. Linux only. */
export function childOf(pid) {
  const child = parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
  if (!(child > 0)) throw new Error(`Process ${pid} has no child.`);
  return child;
}
