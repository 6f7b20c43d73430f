import { isPage, titleOf } from '../../../control/operator-names.js';
import type { ArmingStatus } from '../../../control/status.js';
import { paragraph, splitReason } from '../../../control/sentences.js';
import type { Telemetry } from '../../../runtime/types.js';
import { FRAME_EVERY_MS, type Scene, type TelemetryFrame } from '../../messages.js';
import { byId, setText } from '../dom.js';
import type { PageSession } from '../session.js';
import { contactText } from './contact.js';
import { DEMONSTRATORS, forReader } from './wording.js';

const READY = 'Ready: hold to arm.';
const PAUSED = 'The simulation is paused. Press Play before you arm.';
const DRIVING = 'You are driving';
/** Long enough to look back from the craft and read it. After that, the event list has it. */
const LAST_STOP_SHOWN_MS = 15_000;

const ARM_LABELS = {
  ready: 'Hold to arm',
  waiting: 'Cannot arm',
  armed: 'Armed',
  slow: 'Too slow',
  unknown: 'No contact',
};

interface Headline {
  readonly mode: string;
  readonly reason: string;
  readonly driver: string;
  readonly arm: keyof typeof ARM_LABELS;
}

function driverText(
  { telemetry: { operator, armed }, pace }: TelemetryFrame,
  you: string,
  simulated: boolean,
): string {
  if (!armed || operator === null) return '';
  if (pace?.race?.offersDemo) return 'Waiting for you to drive';
  if (simulated && DEMONSTRATORS.includes(operator)) return 'Demo: drive to take over';
  if (operator === you) return DRIVING;
  return `Watching: ${isPage(operator) ? 'another page' : titleOf(operator)} is driving`;
}

/** The craft judges the controls of only one operator, so what it says of them counts when they are this page's. */
function ownObstacle({ operator, ready, reason }: Telemetry, you: string): string | null {
  return operator === you && !ready ? splitReason(reason).present : null;
}

function headlineOf(frame: TelemetryFrame, { menu }: Scene, you: string, lastStop: string | null): Headline {
  const { telemetry, arming, frozen, pace } = frame;
  const { mode, reason } = telemetry;
  if (!arming)
    return {
      mode,
      reason,
      driver: driverText(frame, you, menu !== null),
      arm: telemetry.armed ? 'armed' : 'waiting',
    };
  const obstacle = arming.obstacle ?? (pace?.paused ? PAUSED : ownObstacle(telemetry, you));
  return {
    mode: frozen ? 'frozen' : mode,
    reason: paragraph(obstacle ?? READY, arming.refusal, lastStop),
    driver: '',
    arm: obstacle ? 'waiting' : 'ready',
  };
}

/** The headline of the last frame, less what the connection does not let this page know or do. */
function asKnown(last: Headline | null, { connection, scene }: PageSession): Headline {
  const trouble = contactText(connection);
  if (!last || !connection.isLive)
    return { mode: last ? 'unknown' : '…', reason: trouble, driver: '', arm: 'unknown' };
  if (!trouble || scene?.replay) return last;
  const { present, past } = splitReason(last.reason);
  if (connection.contact === 'good') return { ...last, reason: paragraph(present, trouble, past) };
  return {
    mode: last.mode,
    reason: paragraph(trouble, present.replace(READY, '').trim(), past),
    driver: last.driver === DRIVING ? '' : last.driver,
    arm: 'slow',
  };
}

/** Gives the reason for a stop that this page has seen, until the page has been in view with it for a while. */
function recentStops(): (arming: ArmingStatus | null) => string | null {
  let known: string | null | undefined;
  let leftMs = 0;
  return (arming) => {
    const lastStop = arming?.lastStop ?? null;
    if (known !== undefined && lastStop !== known) leftMs = LAST_STOP_SHOWN_MS;
    known = lastStop;
    if (!document.hidden) leftMs -= FRAME_EVERY_MS;
    return leftMs > 0 ? lastStop : null;
  };
}

/** The mode and its reason, who is driving, and the Arm button, all as they stand for this page. */
export function showHeadline(session: PageSession): void {
  const recentStop = recentStops();
  let last: Headline | null = null;

  function show(): void {
    const { mode, reason, driver, arm } = asKnown(last, session);
    const { notice } = session.presses;
    document.body.classList.toggle('armed', last?.arm === 'armed' && session.connection.isLive);
    byId('status').classList.toggle('undelivered', notice !== '');
    setText(byId('mode'), mode);
    const { present, past } = splitReason(forReader(session, reason));
    setText(byId('reason'), paragraph(notice, present));
    setText(byId('earlier'), past);
    setText(byId('driver'), driver);
    byId('arm').dataset.state = arm;
    setText(byId('arm-text'), ARM_LABELS[arm]);
  }

  session.onCheck(show);
  session.onFrame((frame, scene) => {
    last = headlineOf(frame, scene, session.you, recentStop(frame.arming));
    show();
  });
}
