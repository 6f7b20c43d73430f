import { byId, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';

/** Which log is being replayed, how well it matched, and whether this is what really happened. */
export function showReplay(session: PageSession): void {
  session.onScene(({ replay }) => {
    const whatIf = replay?.whatIf;
    byId('what-if').hidden = byId('what-if-note').hidden = !whatIf;
    if (!replay) return;
    setText(byId('log-name'), replay.file);
    setText(byId('verdict'), replay.verdict);
    if (!whatIf) return;
    setText(byId('what-if-rig'), whatIf.rig);
    const lines =
      whatIf.differences.length > 0 ? whatIf.differences : ['No setting differs from the recorded rig.'];
    byId('what-if-differences').replaceChildren(...lines.map((line) => make('li', '', line)));
  });
}
