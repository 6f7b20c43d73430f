// V8's settings for the control process. Imported first in a bundle, this runs before our modules have filled the
// heap. It also runs after Node's own have been loaded, which a changed flag would make V8 compile afresh.
import { setFlagsFromString } from 'node:v8';

// V8 would grow its nursery to 32 MB, which a Pi Zero can ill spare and a tick's garbage does not need.
setFlagsFromString('--semi-space-growth-factor=1');
// It would also compact its heap about 100 s into a run. On a slow computer that pause outlasts the board's deadline.
setFlagsFromString('--no-compact');
