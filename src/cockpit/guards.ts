import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';

/** Takes an address as the system reports it, so a name that resolves elsewhere is never taken for loopback. */
export const isLoopback = (address: string): boolean =>
  isIP(address) !== 0 && (address === '::1' || /^(::ffff:)?127\./.test(address));

export interface AccessRules {
  /** What the user asked to listen on: an address or a name. */
  readonly host: string;
  readonly token: string | null;
}

/** Another site can point a name of its own at this machine, but it cannot make its pages come from ours. */
function isOurName(hostHeader: string, { host, token }: AccessRules): boolean {
  const name = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/i.exec(hostHeader)?.slice(1).join('').toLowerCase();
  if (name === undefined) return false;
  if (name === 'localhost' || name === host.toLowerCase() || isLoopback(name)) return true;
  const machine = hostname().toLowerCase();
  return token !== null && (isIP(name) !== 0 || name === machine || name === `${machine}.local`);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Why a request is turned away, or null when it may pass. */
export function refusal(
  headers: IncomingHttpHeaders,
  token: string | null,
  access: AccessRules,
): string | null {
  const { host = '', origin } = headers;
  if (!isOurName(host, access))
    return 'The cockpit does not answer to this name. Use the link that twinhelm printed.';
  // A browser always names the page that opens a WebSocket. Only a program leaves this out.
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    return 'The cockpit takes no requests from the pages of other sites.';
  }
  if (access.token !== null && !timingSafeEqual(digest(token ?? ''), digest(access.token))) {
    return 'This link has no token, or an old one. Use the link or the QR code that twinhelm printed when it started.';
  }
  return null;
}

/** Returns a function that says whether one more message is within the rate. */
export function rateLimit(perS: number, burst: number, nowMs = () => performance.now()): () => boolean {
  let credit = burst;
  let lastMs = nowMs();
  return () => {
    const atMs = nowMs();
    credit = Math.min(burst, credit + ((atMs - lastMs) / 1000) * perS) - 1;
    lastMs = atMs;
    return credit >= 0;
  };
}
