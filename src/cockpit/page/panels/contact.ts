import type { Connection, Contact } from '../connection.js';
import { byId, setPressed, setText } from '../dom.js';
import type { PageSession } from '../session.js';

/** A driver feels a delay of this much. */
const NOTICEABLE_MS = 300;

const TRYING = 'Trying again… If twinhelm was restarted, it may have printed a new link.';

/** The rig file's `operator_lost` decides what a craft does without its driver. */
const WITHOUT_DRIVER = {
  stop: 'The craft is set to stop when it loses its driver.',
  hold: 'The craft is set to hold its position when it loses its driver, so it may still be moving.',
  return: 'The craft is set to return home when it loses its driver, so it may still be moving.',
  continue:
    'The craft is set to carry on and then return when it loses its driver, so it may still be moving.',
};

const seconds = (durationMs: number): string => `${(durationMs / 1000).toFixed(1)} s`;

/** What is wrong with the connection, or ''. */
export function contactText({ contact, farewell, delayMs, roundTripMs }: Connection): string {
  const texts: Record<Contact, string> = {
    connecting: 'Connecting to the craft.',
    good:
      roundTripMs > NOTICEABLE_MS ? `The connection is slow, with a delay of ${seconds(roundTripMs)}.` : '',
    slow: `The connection is too slow to drive, with a delay of ${seconds(delayMs)}. Move closer, or hide the video.`,
    hung: 'twinhelm is not answering: its computer is busy or has hung.',
    lost: farewell || 'No contact with twinhelm: the connection is lost.',
  };
  return texts[contact];
}

/** What can be said of a craft that cannot be seen. */
function outlook({ scene, frame, connection }: PageSession, wasDriving: boolean): string {
  if (!scene || !frame || scene.replay) return '';
  if (connection.contact === 'hung') return 'This page cannot show what the craft is doing.';
  if (wasDriving)
    return `This page has lost the controls. ${WITHOUT_DRIVER[scene.config.safety.operatorLost]}`;
  const stop = 'STOP on this page may not reach it.';
  return frame.telemetry.armed
    ? `The craft may still be moving, and ${stop}`
    : `This page cannot show what the craft is doing, and ${stop}`;
}

/** While no frames come, covers the map with a notice and takes back what the chips and the mode buttons claim. */
export function showContact(session: PageSession): void {
  session.onCheck(() => {
    const { connection, frame, you } = session;
    const isOffline = !connection.isLive && connection.contact !== 'connecting';
    byId('offline').hidden = !isOffline;
    document.body.classList.toggle('offline', isOffline);
    if (!isOffline) return;
    const wasDriving = frame !== null && frame.telemetry.armed && frame.telemetry.operator === you;
    setText(
      byId('outlook'),
      `${outlook(session, wasDriving)} ${connection.contact === 'lost' ? TRYING : ''}`.trim(),
    );
    for (const chip of document.querySelectorAll<HTMLElement>('#lock, #devices .chip'))
      chip.dataset.tone = 'idle';
    setText(byId('lock'), '');
    for (const mode of byId('modes').querySelectorAll('button')) setPressed(mode, false);
  });
}
