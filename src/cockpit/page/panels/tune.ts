import type { Scene } from '../../messages.js';
import { button, byId, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';

const SCENARIO = 'tune';

const DEMONSTRATION =
  'Tuning needs a still marker, so this restarts the simulator with the "tune" scenario. The craft starts with ' +
  'wrong values for its mass, drag and thrust, and moves by itself for up to 90 seconds to measure them. ' +
  'What it finds is printed in the terminal.';
const MANOEUVRES =
  'The craft will move by itself for up to 90 seconds. It needs a still marker in view, and clear space all round. ' +
  'Driving by hand ends it.';
const WITH_LOG = 'Afterwards, give the log of this run to "twinhelm tune", which works out the values.';
const NO_LOG =
  'This run keeps no log, so nothing will be measured. To keep the measurements, start it again with --record FILE.';

const demonstrates = ({ isSimulatedPreset, menu }: Scene): boolean =>
  isSimulatedPreset && !menu?.fixed && (menu?.scenarios.some(({ name }) => name === SCENARIO) ?? false);

/** The dialog that the Tune button opens. It says what will come of the manoeuvres in this run. */
export function useTuneDialog(session: PageSession, operator: PageOperator): void {
  session.onScene((scene) => {
    const text = demonstrates(scene) ? DEMONSTRATION : `${MANOEUVRES} ${scene.isLogged ? WITH_LOG : NO_LOG}`;
    setText(byId('tune-text'), text);
  });
  button('tune-start').addEventListener('click', () => {
    const { scene } = session;
    if (scene?.menu && demonstrates(scene))
      session.send({ kind: 'choose', rig: scene.menu.rig, scenario: SCENARIO, weather: scene.menu.weather });
    else operator.act({ kind: 'mode', mode: 'tune' });
  });
}
