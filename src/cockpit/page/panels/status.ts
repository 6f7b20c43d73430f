import type { LockLight, SensorStatus } from '../../../control/outputs.js';
import type { Scene } from '../../messages.js';
import { byId, find, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';

/** Each has a sign of its own in the style sheet, as well as a colour. */
type Tone = 'good' | 'bad' | 'idle';

const LOCKS: Record<LockLight, readonly [Tone, string]> = {
  off: ['idle', 'No lock'],
  red: ['bad', 'Searching'],
  green: ['good', 'Locked'],
};
const LOW_PERCENT = 25;
const NOTICE_S = 5;

function setChip(id: string, tone: Tone, text: string, detail = ''): void {
  const chip = byId(id);
  chip.dataset.tone = tone;
  chip.title = detail;
  setText(chip, text);
}

function setSensor(id: string, name: string, { state, problem }: SensorStatus): void {
  if (state === 'none') setChip(id, 'idle', `${name}: none`, 'The rig file names none.');
  else setChip(id, state === 'ok' ? 'good' : 'bad', state === 'ok' ? name : `${name} fault`, problem ?? '');
}

function setGauge(id: string, text: string | null, low: boolean): void {
  const gauge = byId(id);
  gauge.dataset.tone = text === null ? 'idle' : low ? 'bad' : 'good';
  setText(gauge, text === null ? 'not set' : low ? `${text} low` : text);
}

function setShare(id: string, percent: number | null): void {
  setGauge(id, percent === null ? null : `${Math.ceil(percent)}%`, percent !== null && percent < LOW_PERCENT);
  find(`${id}-bar`, HTMLProgressElement).value = percent ?? 0;
}

function showScene({ name, menu, replay }: Scene): void {
  document.title = `${name} · twinhelm`;
  document.body.dataset.kind = replay ? 'replay' : menu ? 'sim' : 'run';
  setText(byId('source'), replay ? 'Replay' : menu ? 'Simulation' : 'Real craft');
  setText(byId('craft-name'), name);
}

/** The answer to a button that did nothing, for a while: the event list can be far down the page. */
function notice({ events, frame, scene }: PageSession): string[] {
  const last = events.findLast(
    ({ kind, level }) => kind === 'refused' || (kind === 'cockpit' && level !== 'info'),
  );
  if (!last || !frame || scene?.replay) return [];
  return frame.telemetry.timeS - last.timeS < NOTICE_S * (frame.pace?.speed ?? 1) ? [last.text] : [];
}

/** The warnings, the lock, the gauges and the health of each device. */
export function showStatus(session: PageSession): void {
  let shownWarnings = '';
  session.onScene(showScene);
  session.onFrame(({ telemetry }, { config }) => {
    const { marker, lock, sensors, batteryV, link, linkErrors } = telemetry;
    const [tone, text] = LOCKS[lock];
    setChip('lock', tone, marker && lock === 'green' ? `${text} ${marker.rangeM.toFixed(2)} m` : text);

    setShare('fuel', telemetry.fuel);
    setShare('health', telemetry.health);
    const volts = batteryV === null ? (config.battery ? '…' : null) : `${batteryV.toFixed(1)} V`;
    setGauge('battery', volts, batteryV !== null && batteryV < (config.battery?.lowV ?? 0));
    if (link === 'down') setChip('link', 'bad', 'Link down');
    else setChip('link', 'good', linkErrors > 0 ? `Link: ${linkErrors} bad frames` : 'Link');
    setSensor('imu', 'IMU', sensors.imu);
    setSensor('camera', 'Camera', sensors.camera);
    setSensor('position', 'Position', sensors.position);
    setSensor('compass', 'Compass', sensors.compass);
    byId('compass').hidden = sensors.compass.state === 'none';

    const warnings = [...notice(session), ...telemetry.warnings].filter(
      (text) => !byId('reason').textContent.includes(text.replace(/\.$/, '')),
    );
    if (warnings.join() !== shownWarnings)
      byId('warnings').replaceChildren(...warnings.map((warning) => make('li', '', warning)));
    shownWarnings = warnings.join();
  });
}
