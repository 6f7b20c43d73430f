import { operatorName } from '../../messages.js';
import { button, byId, find, setText } from '../dom.js';
import type { PageSession } from '../session.js';
import { drawPicture } from '../video/draw-picture.js';
import { VideoStream } from '../video/stream.js';

const CHECK_MS = 250;
/** An old picture must not pass for a live one. */
const STALE_MS = 1000;
const ANSWER_SHOWN_MS = 10_000;
const LEGEND = 'A green outline shows each marker that the tracker has found, with its id and range.';
const TITLES = { turret: "Turret's view", fixed: 'View ahead', overhead: 'Overhead camera' };

/** The camera's picture with what was found in it, and the tap that teaches a ball's colour. */
export function showVideo(session: PageSession): void {
  const panel = byId('video');
  const canvas = find('picture', HTMLCanvasElement);
  let wanted = true;
  let onScreen = true;
  let drawnAtMs: number | null = null;
  let answer = { text: '', untilMs: 0 };

  const stream = new VideoStream((picture, caption) => {
    drawPicture(canvas, picture, caption);
    drawnAtMs = performance.now();
    refresh();
  });

  function isLive(): boolean {
    return (
      drawnAtMs !== null && (performance.now() - drawnAtMs < STALE_MS || session.frame?.pace?.paused === true)
    );
  }

  function news(): string {
    if (performance.now() < answer.untilMs) return answer.text;
    if (!session.scene?.video?.teachable || !isLive() || session.frame?.telemetry.armed) return '';
    return 'Tap the ball to teach its colour.';
  }

  function refresh(): void {
    const source = session.scene?.video;
    button('video-show').hidden = !source || wanted;
    panel.hidden = !source || !wanted;
    // The craft makes no pictures while nobody can see them.
    stream.want(!panel.hidden && onScreen && !document.hidden);
    if (!source) return;
    panel.classList.toggle('stale', !isLive());
    panel.classList.toggle('teachable', source.teachable);
    const isFixed = source.place === 'turret' && !session.scene?.config.hasTurret;
    setText(byId('video-title'), TITLES[isFixed ? 'fixed' : source.place]);
    setText(byId('video-state'), isLive() ? '' : (stream.refusal ?? 'No picture'));
    setText(byId('video-hint'), news() || LEGEND);
    byId('video-hint').classList.toggle('news', news() !== '');
  }

  for (const id of ['video-show', 'video-hide']) {
    button(id).addEventListener('click', () => {
      wanted = id === 'video-show';
      refresh();
    });
  }
  button('video-grow').addEventListener('click', () => panel.classList.add('large'));
  button('video-shrink').addEventListener('click', () => panel.classList.remove('large'));
  canvas.addEventListener('click', ({ offsetX, offsetY }) => {
    if (!session.scene?.video?.teachable || !isLive()) return;
    const share = (px: number, sizePx: number) => Math.min(1, Math.max(0, px / sizePx));
    session.send({
      kind: 'teach',
      xShare: share(offsetX, canvas.clientWidth),
      yShare: share(offsetY, canvas.clientHeight),
      seenMs: session.seenMs,
    });
  });
  session.onTaught(({ pageId, text }) => {
    if (operatorName(pageId) === session.you) answer = { text, untilMs: performance.now() + ANSWER_SHOWN_MS };
    refresh();
  });
  session.onScene(() => {
    answer.untilMs = 0;
    refresh();
  });
  new IntersectionObserver((entries) => (onScreen = entries.at(-1)?.isIntersecting ?? onScreen)).observe(
    panel,
  );
  document.addEventListener('visibilitychange', refresh);
  setInterval(refresh, CHECK_MS);
}
