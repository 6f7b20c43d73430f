import { byId } from './dom.js';
import { PageOperator } from './input/page-operator.js';
import { useGamepad } from './input/gamepad.js';
import { useKeyboard } from './input/keyboard.js';
import { useSecondFinger } from './input/second-finger.js';
import { useSticks } from './input/sticks.js';
import { MapView } from './map/view.js';
import { showEvents } from './panels/events.js';
import { showDriveControls } from './panels/drive-controls.js';
import { showHeadline } from './panels/headline.js';
import { showHome } from './panels/home.js';
import { showLaws } from './panels/laws.js';
import { showManual } from './panels/manual.js';
import { useLayout } from './panels/layout.js';
import { showPace } from './panels/pace.js';
import { showPlots } from './panels/plots.js';
import { showRace } from './panels/race.js';
import { showReplay } from './panels/replay.js';
import { showReplayEvents } from './panels/replay-events.js';
import { showSimulator } from './panels/simulator.js';
import { showStatus } from './panels/status.js';
import { showVideo } from './panels/video.js';
import { PageSession } from './session.js';
import { useHandles } from './map/handles.js';
import { usePathTool } from './map/path-tool.js';
import { useRouteEditor } from './route/editor.js';
import { useGoto } from './route/goto.js';
import { showProgress } from './route/progress.js';

const CONTACT_CHECK_MS = 250;

const session = new PageSession();
const operator = new PageOperator(session);
const view = new MapView(session);

useKeyboard(operator);
useGamepad(operator);
useSticks(operator);
useSecondFinger();
useLayout();
useHandles(session, view);
usePathTool(session, view, operator);
useRouteEditor(session, view, operator);
useGoto(session, view, operator);
showProgress(session, view);
showHeadline(session);
showStatus(session);
showDriveControls(session, operator);
showHome(session, operator);
showPace(session);
showSimulator(session);
showLaws(session);
showRace(session);
showEvents(session);
showReplay(session);
showReplayEvents(session);
showPlots(session);
showVideo(session);
showManual();

setInterval(() => {
  byId('offline').hidden = session.inContact;
  document.body.classList.toggle('offline', !session.inContact);
}, CONTACT_CHECK_MS);

session.start();
