// The least that a camera's process could do: read a pipe, and say when a frame's last byte has come.
import { openPipe } from '../../../camera/pipe.js';

const [path = '', headerBytes, frameBytes] = process.argv.slice(2);
let dueBytes = Number(headerBytes) + Number(frameBytes);
openPipe(path, ({ length }) => {
  dueBytes -= length;
  if (dueBytes > 0) return;
  dueBytes += Number(frameBytes);
  process.send?.('frame');
});
