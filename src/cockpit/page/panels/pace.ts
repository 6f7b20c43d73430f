import { SPEEDS } from '../../messages.js';
import { button, byId, clockText, find, setText } from '../dom.js';
import type { PageSession } from '../session.js';

/** Long enough for the server's frames to catch up with the slider. */
const SCRUB_HOLD_MS = 400;

/** Pause and speed, for a simulation and a replay, and the replay's time slider. */
export function showPace(session: PageSession): void {
  const pause = button('pause');
  const speed = find('speed', HTMLSelectElement);
  const slider = find('time', HTMLInputElement);
  let seekS: number | null = null;
  let scrubbedAtMs = -Infinity;
  let shownSpeed = 0;

  const togglePause = () => session.send({ kind: 'pause', paused: !session.frame?.pace?.paused });
  pause.addEventListener('click', togglePause);
  addEventListener('keydown', (event) => {
    if (event.code !== 'Space' || !session.scene?.replay || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    if (!event.repeat) togglePause();
  });
  speed.append(...SPEEDS.map((factor) => new Option(`${factor}×`, String(factor))));
  speed.addEventListener('change', () => session.send({ kind: 'speed', speed: Number(speed.value) }));
  slider.addEventListener('input', () => {
    seekS = slider.valueAsNumber;
    scrubbedAtMs = performance.now();
  });

  session.onScene(({ replay }) => {
    if (!replay) return;
    slider.min = String(replay.fromS);
    slider.max = String(replay.toS);
  });
  session.onFrame(({ pace, telemetry: { timeS } }, { replay }) => {
    if (!pace) return;
    document.body.classList.toggle('paused', pace.paused);
    setText(pause, pace.paused ? 'Play' : 'Pause');
    pause.classList.toggle('primary', pace.paused);
    if (pace.speed !== shownSpeed) speed.value = String(pace.speed);
    shownSpeed = pace.speed;
    if (!replay) return;
    // One jump for each frame that comes back, however fast the slider moves.
    if (seekS !== null) session.send({ kind: 'seek', timeS: seekS });
    else if (performance.now() - scrubbedAtMs > SCRUB_HOLD_MS) slider.valueAsNumber = timeS;
    seekS = null;
    setText(byId('clock'), `${clockText(timeS)} / ${clockText(replay.toS)}`);
  });
}
