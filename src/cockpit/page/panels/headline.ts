import type { ArmingStatus } from '../../../control/status.js';
import type { Telemetry } from '../../../runtime/types.js';
import { FRAME_EVERY_MS, type Scene, type TelemetryFrame } from '../../messages.js';
import { byId, setText } from '../dom.js';
import type { PageSession } from '../session.js';

const READY = 'Ready: hold to arm.';
/** Long enough to look back from the craft and read it. After that, the event list has it. */
const LAST_STOP_SHOWN_MS = 15_000;
/** The operators through which a scenario drives. They give way to anyone. */
const DEMONSTRATORS = ['gamepad', 'scenario'];

const ARM_LABELS = { ready: 'Hold to arm', waiting: 'Cannot arm', armed: 'Armed' };

interface Headline {
  readonly mode: string;
  readonly reason: string;
  readonly driver: string;
  readonly arm: keyof typeof ARM_LABELS;
}

function driverText({ operator, armed }: Telemetry, you: string, simulated: boolean): string {
  if (!armed || operator === null) return '';
  if (simulated && DEMONSTRATORS.includes(operator)) return 'Demo: drive to take over';
  return operator === you ? 'You are driving' : `Watching: the ${operator} is driving`;
}

/** The craft judges the controls of only one operator, so what it says of them counts when they are this page's. */
function ownObstacle({ operator, ready, reason }: Telemetry, you: string): string | null {
  return operator === you && !ready ? reason : null;
}

function headlineOf(
  { telemetry, arming }: TelemetryFrame,
  { menu }: Scene,
  you: string,
  lastStop: string | null,
): Headline {
  const { mode, reason } = telemetry;
  if (!arming) return { mode, reason, driver: driverText(telemetry, you, menu !== null), arm: 'armed' };
  const obstacle = arming.obstacle ?? ownObstacle(telemetry, you);
  const present = obstacle ?? READY;
  return {
    mode,
    reason:
      lastStop && !present.includes(lastStop) && present !== reason
        ? `${present} Last stop: ${lastStop}`
        : present,
    driver: '',
    arm: obstacle ? 'waiting' : 'ready',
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
  session.onFrame((frame, scene) => {
    const { mode, reason, driver, arm } = headlineOf(frame, scene, session.you, recentStop(frame.arming));
    document.body.classList.toggle('armed', frame.telemetry.armed);
    setText(byId('mode'), mode);
    setText(byId('reason'), reason);
    setText(byId('driver'), driver);
    byId('arm').dataset.state = arm;
    setText(byId('arm-text'), ARM_LABELS[arm]);
  });
}
