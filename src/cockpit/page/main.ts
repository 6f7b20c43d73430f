import { byId } from './dom.js';
import { Driver } from './input/driver.js';
import { useGamepad } from './input/gamepad.js';
import { useKeyboard } from './input/keyboard.js';
import { useSticks } from './input/sticks.js';
import { MapView } from './map/view.js';
import { showEvents } from './panels/events.js';
import { showHelm } from './panels/helm.js';
import { showPace } from './panels/pace.js';
import { showPlots } from './panels/plots.js';
import { showSimulator } from './panels/simulator.js';
import { showStatus } from './panels/status.js';
import { Session } from './session.js';
import { useHandles } from './map/handles.js';
import { useWaypoints } from './map/waypoints.js';

const CONTACT_CHECK_MS = 250;

const session = new Session();
const driver = new Driver(session);
const view = new MapView(session);

useKeyboard(driver);
useGamepad(driver);
useSticks(driver);
useHandles(session, view);
useWaypoints(session, view, driver);
showStatus(session);
showHelm(session, driver);
showPace(session);
showSimulator(session);
showEvents(session);
showPlots(session);

setInterval(() => {
  byId('offline').hidden = session.inContact;
  document.body.classList.toggle('offline', !session.inContact);
}, CONTACT_CHECK_MS);

session.start();
