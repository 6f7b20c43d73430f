import { byId, setText } from '../dom.js';
import type { MapView } from '../map/view.js';
import type { PageSession } from '../session.js';
import { lengthM, metresText } from './measure.js';

/** Says how far along its route the craft is, or how far from the place that it was sent to. */
export function showProgress(session: PageSession, view: MapView): void {
  session.onFrame(({ telemetry: { mode, mission, estimate } }) => {
    const { chart } = view;
    const craftM = chart.fromMap(estimate.positionM);
    let text = '';
    if (mode === 'guided' && estimate.goalM) {
      text = `${metresText(lengthM([estimate.positionM, estimate.goalM]))} to go`;
    } else if (mission && session.route) {
      const aheadM = chart.locate(session.route.waypoints).slice(mission.index);
      const where = `${mission.index + 1} of ${mission.count}`;
      if (mode === 'mission') text = `Waypoint ${where}, ${metresText(lengthM([craftM, ...aheadM]))} to go`;
      else if (aheadM.length === 0) text = 'The route will show once the GPS has a fix';
      // A route that is finished stays at its last waypoint too, and would begin again.
      else if (mission.index > 0 && aheadM.length > 1) text = `Mission resumes at waypoint ${where}`;
    }
    setText(byId('progress'), text);
  });
}
