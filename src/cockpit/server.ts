import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { codeOf, messageOf, UserError } from '../errors.js';
import { packagePath } from '../package.js';
import { errorPage, isManual, manualPage, NOT_FOUND, type Reply } from './documents.js';
import { REPLAY_EVENTS_PATH } from './messages.js';
import type { PageConnections } from './page-connections.js';
import { DEFAULT_PORT, type CockpitOptions } from './options.js';
import { isLoopback, refusal, type AccessRules } from './guards.js';
import { VIDEO_PATH } from './video/messages.js';
import type { VideoViewers } from './video/viewers.js';

const MAX_MESSAGE_BYTES = 4096;
const MAX_CONNECTIONS = 200;

const FILES = [
  { url: '/', name: 'index.html', type: 'text/html' },
  { url: '/main.js', name: 'main.js', type: 'text/javascript' },
  { url: '/style.css', name: 'style.css', type: 'text/css' },
];

/** Only the manual may be framed, and only by the cockpit. */
const headersFor = (path: string) => ({
  'Content-Security-Policy':
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; " +
    `frame-ancestors ${isManual(path) ? "'self'" : "'none'"}`,
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
});

/** Where the cockpit is listening. */
export interface Listening {
  readonly address: string;
  readonly port: number;
  readonly token: string | null;
}

export interface CockpitServer extends Listening {
  close(): void;
}

function explain(error: unknown, { host, port }: CockpitOptions): string {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return `port ${port ?? DEFAULT_PORT} is in use. Close the program that has it, or choose another with --cockpit-port.`;
    case 'EACCES':
      return `this user may not listen on port ${port ?? DEFAULT_PORT}. Choose one above 1023 with --cockpit-port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this machine. Give --cockpit-host 0.0.0.0 for all of them.`;
    default:
      return `${messageOf(error)}.`;
  }
}

async function listen(server: Server, { host, port }: CockpitOptions): Promise<AddressInfo> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, host), 'listening');
  } catch (error) {
    if (port !== null || codeOf(error) !== 'EADDRINUSE') throw error;
    await once(server.listen(0, host), 'listening');
  }
  return server.address() as AddressInfo;
}

function splitUrl({ url = '/' }: IncomingMessage): { path: string; token: string | null } {
  const [path = '/', query] = url.split('?');
  return { path, token: new URLSearchParams(query).get('token') };
}

/** Serves the page and admits its sockets. `oldToken` keeps the printed link working after a restart. */
export async function serveCockpit(
  options: CockpitOptions & { readonly replayEvents?: string },
  pages: PageConnections,
  oldToken: string | null = null,
  video?: VideoViewers,
): Promise<CockpitServer> {
  // Read once, so that a disk which stalls later cannot hold up the page.
  const files = FILES.map((file) => ({
    ...file,
    body: readFileSync(packagePath(`dist/cockpit/page/${file.name}`)),
  }));
  const server = createServer();
  server.maxConnections = MAX_CONNECTIONS;
  const { address, port } = await listen(server, options).catch((error: unknown) => {
    throw new UserError(`There is no cockpit: ${explain(error, options)}`, 1);
  });
  const needsToken = options.alwaysToken || !isLoopback(address);
  const access: AccessRules = {
    host: options.host,
    token: needsToken ? (oldToken ?? randomBytes(16).toString('base64url')) : null,
  };

  server.on('request', (request, response) => {
    const { path, token } = splitUrl(request);
    const file = files.find(({ url }) => url === path);
    const reply = ({ status, type, body }: Reply) => {
      const contentType = type.startsWith('text/') ? `${type}; charset=utf-8` : type;
      response.writeHead(status, { ...headersFor(path), 'Content-Type': contentType }).end(body);
    };
    // The script, the style sheet and the manual are the same for everyone, and say nothing of the craft.
    const isPublic = isManual(path) || (file !== undefined && path !== '/');
    const refused = refusal(request.headers, isPublic ? access.token : token, access);
    if (refused) reply(errorPage(403, refused));
    else if (isManual(path)) void manualPage(path).then(reply);
    else if (path === REPLAY_EVENTS_PATH && options.replayEvents)
      reply({ status: 200, type: 'application/json', body: options.replayEvents });
    else reply(file ? { status: 200, ...file } : NOT_FOUND);
  });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  server.on('upgrade', (request, socket, head) => {
    const { path, token } = splitUrl(request);
    const admitter = path === '/socket' ? pages : path === VIDEO_PATH ? video : undefined;
    if (admitter && refusal(request.headers, token, access) === null) {
      sockets.handleUpgrade(request, socket, head, (accepted) => admitter.accept(accepted));
    } else {
      socket.on('error', () => undefined);
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => socket.destroy());
    }
  });

  return {
    address,
    port,
    token: access.token,
    close() {
      pages.close();
      video?.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
