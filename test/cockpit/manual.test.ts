import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { PageConnections } from '../../src/cockpit/page-connections.js';
import { serveCockpit } from '../../src/cockpit/server.js';
import { packagePath } from '../../src/package.js';
import { cockpitOptions } from '../../src/run/settings.js';

async function startServer() {
  const pages = new PageConnections({ request() {}, viewers() {} });
  const server = await serveCockpit(cockpitOptions({ cockpitPort: 0, cockpitToken: true }), pages);
  onTestFinished(() => server.close());
  return server.port;
}

test('every page of the manual is reached from its index, with its pictures and headings', async () => {
  const origin = `http://127.0.0.1:${await startServer()}`;
  const bodies = new Map();
  const links = [new URL('/manual/', origin)];
  for (const link of links) {
    if (bodies.has(link.pathname)) continue;
    const response = await fetch(link);
    expect(response.status, link.pathname).toBe(200);
    const body = response.headers.get('content-type').startsWith('text/html') ? await response.text() : '';
    bodies.set(link.pathname, body);
    for (const [, href] of body.matchAll(/(?:href|src)="(?!https?:|data:)([^"]+)"/g))
      links.push(new URL(href, link));
    expect(body).not.toMatch(/src="https?:/);
  }
  for (const { pathname, hash } of links.filter((link) => link.hash))
    expect(bodies.get(pathname).includes(`id="${hash.slice(1)}"`), pathname + hash).toBe(true);
  for (const name of readdirSync(packagePath('docs')))
    expect([...bodies.keys()]).toContain(`/manual/docs/${name.replace(/md$/, 'html')}`);
  // It is built into the folder that every install has.
  expect(JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).files).toContain('dist');
});

test('the manual serves nothing else, and keeps the check of the host name', async () => {
  const port = await startServer();
  async function statusOf(path, headers = {}) {
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response');
    response.resume();
    return response.statusCode;
  }
  expect(await statusOf('/manual/docs/missing.html')).toBe(404);
  for (const path of ['/manual/../cockpit/page/index.html', '/manual/%2e%2e/index.js', '/manual/docs/'])
    expect(await statusOf(path)).toBe(403);
  expect(await statusOf('/manual/', { host: 'example.test' })).toBe(403);
});
