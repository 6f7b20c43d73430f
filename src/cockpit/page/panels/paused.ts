import type { ControlEvent } from '../../../control/outputs.js';
import { byId, setText } from '../dom.js';
import type { PageSession } from '../session.js';

const PAUSED = 'Paused: nothing moves until you press Play.';

/** The note on a paused simulation's map. It also answers each press that the pause has refused. */
export function showPaused(session: PageSession): void {
  let lastBeforePause: ControlEvent | undefined;
  session.onFrame(({ pace }) => {
    const last = session.events.at(-1);
    if (!pace?.paused) lastBeforePause = last;
    const isRefusal = last !== lastBeforePause && last?.kind === 'refused' && last.text.includes('paused');
    setText(byId('paused'), isRefusal ? last.text : PAUSED);
  });
}
