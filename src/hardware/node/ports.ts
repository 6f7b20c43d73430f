import { constants, openSync, realpathSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Port, Ports, StreamListener, StreamProblem } from '../host.js';
import { listUsbPorts } from './port-list.js';
import { openProblem, SerialDevice } from './serial.js';

export function nodePorts(): Ports {
  return {
    list: listUsbPorts,
    realPath(path) {
      try {
        return realpathSync(path);
      } catch {
        return path;
      }
    },
    open(path, baud, listener, framing) {
      try {
        const file = statSync(path);
        if (file.isFIFO()) return openPipe(path, listener);
        if (!file.isCharacterDevice())
          return refuse(listener, { kind: 'other', detail: 'it is not a serial port' });
        const realPath = realpathSync(path);
        const isFtdi = listUsbPorts().some((port) => port.path === realPath && port.latencyTimerS !== null);
        return new SerialDevice(path, baud, listener, isFtdi, framing);
      } catch (error) {
        return refuse(listener, openProblem(error));
      }
    },
  };
}

function readOnly(release: () => void): Port {
  return {
    write: (_bytes, sent) => sent?.(),
    setBaud: () => undefined,
    close(closed) {
      release();
      closed?.();
    },
  };
}

function refuse(listener: StreamListener, problem: StreamProblem): Port {
  const report = setImmediate(() => listener.failed(problem));
  return readOnly(() => clearImmediate(report));
}

function openPipe(path: string, listener: StreamListener): Port {
  // Holding both ends means no end of file, so the writing script may start late or start again.
  const pipe = new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
  const report = setImmediate(() => {
    listener.opened();
    pipe.on('data', (bytes) => listener.data(bytes));
  });
  pipe.on('error', (error) => listener.failed({ kind: 'unplugged', detail: error.message }));
  return readOnly(() => {
    clearImmediate(report);
    pipe.destroy();
  });
}
