import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { renderUnicodeCompact } from 'uqr';
import { DEFAULT_PORT, type CockpitOptions } from './options.js';
import type { Listening } from './server.js';

/** The addresses that a phone could use. A Pi that starts before its network has only its name. */
function reachableAt(address: string): string[] {
  if (address !== '0.0.0.0' && address !== '::') return [isIPv6(address) ? `[${address}]` : address];
  const addresses = Object.values(networkInterfaces())
    .flatMap((infos) => infos ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map((info) => info.address);
  return [...addresses, `${hostname()}.local`];
}

/** The page's addresses, the likeliest first. */
export const cockpitUrls = ({ address, port, token }: Listening): string[] =>
  reachableAt(address).map((host) => `http://${host}:${port}/${token ? `?token=${token}` : ''}`);

/** What to print so that the user can open the page. */
export function cockpitLink(listening: Listening, options: CockpitOptions): string {
  const { port, token } = listening;
  const links = cockpitUrls(listening);
  const lines = links.map((link, at) => `${at === 0 ? 'Cockpit:' : '     or:'} ${link}`);
  if (options.port === null && port !== DEFAULT_PORT) {
    lines.unshift(`Port ${DEFAULT_PORT} is in use, so the cockpit has taken another.`);
  }
  if (token && links[0]) {
    lines.push('Anyone with this link can drive the craft.', renderUnicodeCompact(links[0], { border: 2 }));
  }
  return lines.join('\n');
}
