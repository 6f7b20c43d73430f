import type { Telemetry } from '../../../runtime/types.js';
import { button, byId, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';

function homeText({ home, place }: Telemetry): string {
  if (!home) return 'Home is not known';
  return place
    ? `Home is ${Math.hypot(home.xM - place.xM, home.yM - place.yM).toFixed(0)} m away`
    : 'Home is set';
}

/** How far off home is, and the button that moves it. Only a craft with a position source has them. */
export function showHome(session: PageSession, operator: PageOperator): void {
  button('set-home').addEventListener('click', () => operator.act({ kind: 'set-home' }));
  session.onFrame(({ telemetry }, { config }) => {
    byId('home-row').hidden = !config.position || config.home?.kind === 'marker';
    setText(byId('home-text'), homeText(telemetry));
  });
}
