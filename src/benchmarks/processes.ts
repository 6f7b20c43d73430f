import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export const childrenOf = (pid: number): number[] =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);

/** The camera's process, among the children of a control process. */
export const cameraProcessOf = (pid: number): number | undefined =>
  childrenOf(pid).find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('camera/child'));

const sizeMb =
  (file: string, field: string) =>
  (pid: number): number =>
    (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1]) *
      1024) /
    1e6;

/** The peak resident size. */
export const peakMb = sizeMb('status', 'VmHWM');
export const residentMb = sizeMb('status', 'VmRSS');
/** Each page is divided among the processes that share it, as they do Node's own code. */
export const proportionalMb = sizeMb('smaps_rollup', 'Pss');

/** Of all its threads, to the nanosecond, where /proc/PID/stat would count in hundredths of a second. */
export const cpuS = (pid: number): number =>
  readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e9)
    .reduce((sum, each) => sum + each);

/** Of this process's children that have ended. */
export function endedChildrenCpuS(): number {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(' ').slice(15);
  return (Number(user) + Number(system)) / 100;
}

export function hasOpen(pid: number, path: string): boolean {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === path);
  } catch {
    // A file was closed while we looked.
    return false;
  }
}
