// The thread in which a user's behaviour is loaded and called.
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { workerData } from 'node:worker_threads';
import type { BehaviourEstimate } from '../../control/behaviour.js';
import { shown, userFileLoader } from '../user-code.js';
import { replyFor } from './answer.js';
import type { Message, Reply, ThreadData } from './messages.js';

// An endless loop that prints must not fill the memory.
const MAX_PRINTS_PER_CALL = 20;
const MAX_PRINT_CHARACTERS = 2000;
const MAX_ERROR_CHARACTERS = 300;

const { path, port, replyCount } = workerData as ThreadData;
let printsLeft = MAX_PRINTS_PER_CALL;

function reply(message: Reply): void {
  port.postMessage(message);
  Atomics.add(replyCount, 0, 1);
  Atomics.notify(replyCount, 0);
}

const fail = (problem: string): void => reply({ kind: 'failed', problem });

/** The error as one line, with the line of the user's file that it came from. */
function describeError(error: unknown): string {
  if (!types.isNativeError(error)) return `: ${shown(error)}.`;
  const places = [path, pathToFileURL(path).href].map((name) => error.stack?.split(`${name}:`)[1]);
  const line = places.map((place) => parseInt(place ?? '', 10)).find(Number.isFinite);
  const [message = ''] = String(error)
    .replace(/^Error: (?=ParseError)/, '')
    .split('\n');
  const text = message.trim().slice(0, MAX_ERROR_CHARACTERS).replace(/\.$/, '');
  return `${line ? ` at line ${line}` : ''}: ${text}.`;
}

// A worker's own streams wait for the main thread's event loop, and standard output may be in use for JSON.
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (chunk: string | Uint8Array) => {
    const text = Buffer.from(chunk.slice(0, MAX_PRINT_CHARACTERS)).toString().trimEnd();
    if (printsLeft-- > 0) port.postMessage({ kind: 'printed', text } satisfies Message);
    return true;
  };
}
process.on('uncaughtException', (error) => fail(`threw an error${describeError(error)}`));
process.on('exit', () => fail('called process.exit.'));

let behaviour: unknown;

async function answer(estimate: BehaviourEstimate): Promise<void> {
  printsLeft = MAX_PRINTS_PER_CALL;
  try {
    reply(replyFor(await (behaviour as (estimate: BehaviourEstimate) => unknown)(estimate)));
  } catch (error) {
    fail(`threw an error${describeError(error)}`);
  }
}

port.on('message', (estimate: BehaviourEstimate) => void answer(estimate));
try {
  const loader = await userFileLoader({ interopDefault: true });
  behaviour = await loader.import(path, { default: true });
  if (typeof behaviour === 'function') reply({ kind: 'loaded' });
  else fail('has no function as its default export. Write: export default (estimate) => ...');
} catch (error) {
  fail(`cannot be loaded${describeError(error)}`);
}
