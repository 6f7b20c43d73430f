import type { DrivingMode } from '../../../control/inputs.js';
import { button, byId, find, make, onDrag, setPressed, setText } from '../dom.js';
import { ARM_HOLD_MS, type Driver } from '../input/driver.js';
import type { Session } from '../session.js';

const MODES: Record<DrivingMode, string> = {
  manual: 'Sticks and keys drive the thrusters directly',
  stabilized: 'You steer, and the gyro holds the heading',
  follow: 'Go to the marker, and keep the standoff',
  seek: 'Leave along the turret’s aim and look for a marker',
  return: 'Go home',
  path: 'Drive round the path',
  hold: 'Keep station here',
  tune: 'Make gentle manoeuvres, to measure the craft',
};

function useStopButton(stop: HTMLElement, driver: Driver): void {
  // At the press: a click waits for the release, and a second finger makes none at all.
  stop.addEventListener('pointerdown', () => driver.stop());
  stop.addEventListener('click', (event) => {
    if (event.detail === 0) driver.stop();
  });
}

/** Arm, stop, reset and the modes. */
export function showHelm(session: Session, driver: Driver): void {
  const arm = button('arm');
  arm.style.setProperty('--hold', `${ARM_HOLD_MS}ms`);
  driver.onArming = (holding) => arm.classList.toggle('holding', holding);
  onDrag(arm, { start: () => driver.holdArm('button', true), end: () => driver.holdArm('button', false) });
  useStopButton(button('stop'), driver);
  useStopButton(button('tune-stop'), driver);
  button('reset').addEventListener('click', () => driver.act({ kind: 'reset' }));
  button('tune-start').addEventListener('click', () => driver.act({ kind: 'mode', mode: 'tune' }));

  const modeButtons = (Object.keys(MODES) as DrivingMode[]).map((mode) => {
    const element = make('button', '', mode);
    element.title = MODES[mode];
    element.addEventListener('click', () => {
      if (mode === 'tune') find('tune-dialog', HTMLDialogElement).showModal();
      else driver.act({ kind: 'mode', mode });
    });
    byId('modes').append(element);
    return { mode, element };
  });

  session.onFrame(({ telemetry: { armed, ready, mode: current } }, { config }) => {
    for (const { mode, element } of modeButtons) setPressed(element, mode === current);
    arm.dataset.state = armed ? 'armed' : ready ? 'ready' : 'waiting';
    setText(byId('arm-text'), armed ? 'Armed' : 'Hold to arm');
    button('reset').disabled = armed || (!config.fuel && !config.health);
  });
}
