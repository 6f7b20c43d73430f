import { DRIVING_MODES, MODES, worksWithoutThrusters } from '../../../control/modes/index.js';
import { button, byId, find, make, onDrag, setPressed } from '../dom.js';
import { ARM_HOLD_MS, type PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';
import { showPaused } from './paused.js';
import { useTuneDialog } from './tune.js';

function useStopButton(stop: HTMLElement, operator: PageOperator): void {
  // At the press: a click waits for the release, and a second finger makes none at all.
  stop.addEventListener('pointerdown', () => operator.stop());
  stop.addEventListener('click', (event) => {
    if (event.detail === 0) operator.stop();
  });
}

function showAll(selector: string, shown: boolean): void {
  for (const element of document.querySelectorAll<HTMLElement>(selector)) element.hidden = !shown;
}

/** Arm, stop, reset and the modes. */
export function showDriveControls(session: PageSession, operator: PageOperator): void {
  const arm = button('arm');
  arm.style.setProperty('--hold', `${ARM_HOLD_MS}ms`);
  operator.onArming = (holding) => arm.classList.toggle('holding', holding);
  onDrag(arm, {
    start: () => operator.holdArm('button', true),
    end: () => operator.holdArm('button', false),
  });
  useStopButton(button('stop'), operator);
  button('reset').addEventListener('click', () => operator.act({ kind: 'reset' }));
  useTuneDialog(session, operator);
  showPaused(session);

  // `guided` needs somewhere to go, which a tap on the map gives it.
  const modeButtons = DRIVING_MODES.filter((mode) => mode !== 'guided').map((mode) => {
    const element = make('button', '', mode);
    element.title = MODES[mode].description;
    element.addEventListener('click', () => {
      if (mode === 'tune') find('tune-dialog', HTMLDialogElement).show();
      else operator.act({ kind: 'mode', mode });
    });
    byId('modes').append(element);
    return { mode, element };
  });

  session.onScene(({ config }) => {
    showAll('#drive-stick, #path-open, .for-thrusters', config.hasThrusters);
    showAll('#aim-stick, .for-turret', config.hasTurret);
    for (const { mode, element } of modeButtons)
      element.hidden = !config.hasThrusters && !worksWithoutThrusters(mode);
  });

  session.onFrame(({ telemetry: { armed, mode: current } }, { config }) => {
    for (const { mode, element } of modeButtons) setPressed(element, mode === current);
    button('reset').disabled = armed || (!config.fuel && !config.health);
  });
}
