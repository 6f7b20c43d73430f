import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Computer } from '../host.js';

// Most of these files exist only on some computers, and a process can end while it is read.
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8').replaceAll('\0', '').trim();
  } catch {
    return '';
  }
}

function processIds(procDir: string): string[] {
  try {
    return readdirSync(procDir).filter((name) => /^\d+$/.test(name));
  } catch {
    return [];
  }
}

/** The folder differs from Linux's own only in tests. */
export function describeComputer(procDir = '/proc'): Computer {
  const consoles = textOf(join(procDir, 'cmdline')).matchAll(/(?<=^|\s)console=(\w+)/g);
  return {
    model: textOf(join(procDir, 'device-tree/model')),
    consolePaths: [...consoles].map(([, name = '']) => `/dev/${name}`),
    programs: processIds(procDir).map((id) => textOf(join(procDir, id, 'comm'))),
  };
}
