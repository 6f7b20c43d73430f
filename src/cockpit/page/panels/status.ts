import type { ControlEvent, LockLight } from '../../../control/outputs.js';
import { says } from '../../../control/sentences.js';
import type { Scene, TelemetryFrame } from '../../messages.js';
import { byId, find, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';
import { forReader } from './wording.js';

/** Each has a sign of its own in the style sheet, as well as a colour. */
type Tone = 'good' | 'bad' | 'idle';

const LOCKS: Record<LockLight, readonly [Tone, string]> = {
  off: ['idle', 'No lock'],
  red: ['bad', 'Searching'],
  green: ['good', 'Locked'],
};
const SENSOR_NAMES = [
  ['imu', 'IMU'],
  ['camera', 'Camera'],
  ['position', 'Position'],
  ['compass', 'Compass'],
] as const;
const LOW_PERCENT = 25;
const NOTICE_S = 5;

function setChip(id: string, tone: Tone, text: string, detail = ''): void {
  const chip = byId(id);
  chip.dataset.tone = tone;
  chip.title = detail;
  setText(chip, text);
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
  setText(
    byId('source'),
    replay ? (replay.whatIf ? 'What-if replay' : 'Replay') : menu ? 'Simulation' : 'Real craft',
  );
  setText(byId('craft-name'), name);
}

/** The craft's own refusals are in the headline. This is one from whoever has the controls, for as long as they do. */
function isTurnedAway(event: ControlEvent, { events, frame, you }: PageSession): boolean {
  if (event.kind !== 'refused' || event.text.startsWith('Cannot ')) return false;
  const isOver = events.slice(events.lastIndexOf(event)).some(({ mode }) => mode === 'disarmed');
  return !isOver && frame?.telemetry.operator !== you;
}

/** The answer to a button that did nothing, for a while: the event list can be far down the page. */
function notice(session: PageSession): string[] {
  const { events, frame, scene } = session;
  if (!frame || scene?.replay) return [];
  const fromS = frame.telemetry.timeS - NOTICE_S * (frame.pace?.speed ?? 1);
  const last = events.findLast(
    (event) =>
      event.timeS > fromS &&
      (event.kind === 'cockpit' ? event.level !== 'info' : isTurnedAway(event, session)),
  );
  return last ? [last.text] : [];
}

function showDevices(
  { telemetry: { link, linkErrors, sensors }, frozen }: TelemetryFrame,
  session: PageSession,
): void {
  if (frozen) setChip('link', 'idle', 'Link: unknown');
  else if (link === 'down') setChip('link', 'bad', 'Link down');
  else setChip('link', 'good', linkErrors > 0 ? `Link: ${linkErrors} bad messages so far` : 'Link');
  for (const [id, name] of SENSOR_NAMES) {
    const { state, problem } = sensors[id];
    if (state === 'none') setChip(id, 'idle', `${name}: none`, 'This craft has none.');
    else if (frozen) setChip(id, 'idle', `${name}: unknown`);
    else if (state === 'ok') setChip(id, 'good', name);
    else setChip(id, 'bad', `${name} fault`, forReader(session, problem ?? ''));
  }
  byId('compass').hidden = sensors.compass.state === 'none';
}

/** The warnings, the lock, the gauges and the health of each device. */
export function showStatus(session: PageSession): void {
  let shownWarnings = '';
  session.onScene(showScene);
  session.onFrame((frame, { config }) => {
    const { telemetry } = frame;
    const { marker, lock, batteryV } = telemetry;
    const [tone, text] = LOCKS[lock];
    setChip('lock', tone, marker && lock === 'green' ? `${text} ${marker.rangeM.toFixed(2)} m` : text);

    setShare('fuel', telemetry.fuel);
    setShare('health', telemetry.health);
    const volts = batteryV === null ? (config.battery ? '…' : null) : `${batteryV.toFixed(1)} V`;
    setGauge('battery', volts, batteryV !== null && batteryV < (config.battery?.lowV ?? 0));
    showDevices(frame, session);

    const warnings = [...notice(session), ...telemetry.warnings]
      .map((text) => forReader(session, text))
      .filter((text) => !says(byId('reason').textContent, text));
    if (warnings.join() !== shownWarnings)
      byId('warnings').replaceChildren(...warnings.map((warning) => make('li', '', warning)));
    shownWarnings = warnings.join();
  });
}
