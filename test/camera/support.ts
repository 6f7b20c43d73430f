import { execFileSync } from 'node:child_process';
import { chmodSync, constants, openSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import { scratchDir } from '../support/cli.js';
import { rigWith } from '../support/rigs.js';

export const FOCAL_PX = 160 / Math.tan(Math.PI / 6);

export const cameraWith = (keys = {}) =>
  rigWith({ tracker: { type: 'camera', ...keys } }).hardware.tracker.connection.camera;

export function scratchFile(name, bytes) {
  const path = join(scratchDir(), name);
  writeFileSync(path, bytes);
  return path;
}

export function makePipe() {
  const path = join(scratchDir(), 'video');
  execFileSync('mkfifo', [path]);
  return path;
}

/** Opens a pipe once it has a reader. Like any writer, it fails if the last reader goes. */
export async function writerTo(path) {
  const fd = await vi.waitFor(() => openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), WAIT);
  const socket = new Socket({ fd, readable: false }).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  return socket;
}

export const WAIT = { timeout: 20_000, interval: 10 };

/** Writes a frame every 30 ms until the condition holds. */
export async function feedUntil(writer, frameOf, holds) {
  for (let index = 0; !holds(); index++) {
    if (index > 600) throw new Error(`Never true: ${holds}`);
    writer.write(frameOf(index));
    await sleep(30);
  }
}

export function setPath(path) {
  vi.stubEnv('PATH', path);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Puts a shell script first on PATH, to stand in for a program. In it, $DIR is the folder that this returns. */
export function standIn(name, script) {
  const dir = scratchDir();
  writeFileSync(join(dir, name), `#!/bin/sh\nDIR='${dir}'\n${script}\n`);
  chmodSync(join(dir, name), 0o755);
  setPath(`${dir}${delimiter}${process.env.PATH}`);
  return dir;
}
