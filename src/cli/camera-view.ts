// The `camera` command: what the tracker finds, frame by frame.
import { once } from 'node:events';
import * as z from 'zod';
import { capture } from '../camera/capture.js';
import { readClip } from '../camera/clip.js';
import { findSource } from '../camera/find-source.js';
import { monotonicS } from '../camera/source.js';
import { MarkerTracker } from '../camera/tracker.js';
import { uprighter } from '../camera/upright.js';
import { cameraSettings, resolveSource, turretCameraKeys } from '../config/rig-camera.js';
import { toDeg, toRad } from '../control/math/scalar.js';
import { UserError } from '../errors.js';
import type { CameraConfig, SeenMarker } from '../hardware/camera.js';
import type { Frame } from '../vision/index.js';
import { TAG_ON_A4_M } from '../setup/marker/paper.js';

export interface CameraFlags {
  readonly json?: boolean;
  readonly markerSizeM?: number;
  readonly fovDeg?: number;
  readonly rig?: string;
  readonly drivers?: string;
}

const USUAL_FOV_DEG = 60;
const LIVE_LINE_S = 0.5;

interface View {
  readonly config: CameraConfig;
  readonly overhead: boolean;
}

async function viewOfRig({ rig, drivers }: CameraFlags): Promise<View> {
  const { tracker, position } =
    rig === undefined
      ? { tracker: null, position: null }
      : (await (await import('../run/load-drivers.js')).loadRigAndDrivers(rig, drivers)).rig.hardware;
  if (tracker?.connection.kind === 'camera') return { config: tracker.connection.camera, overhead: false };
  if (position?.connection.kind === 'camera') return { config: position.connection.camera, overhead: true };
  // A rig with another tracker still gives the marker's size and the width of the view.
  const keys = {
    ...z.object(turretCameraKeys).parse({}),
    horizontal_fov_deg: tracker ? toDeg(tracker.horizontalFovRad) : USUAL_FOV_DEG,
  };
  const markers = tracker?.markers ?? [{ id: 0, sizeM: TAG_ON_A4_M }];
  return { config: cameraSettings(keys, { delayS: 0.03, markers }, '.'), overhead: false };
}

function withFlags(
  config: CameraConfig,
  source: string | undefined,
  { markerSizeM, fovDeg }: CameraFlags,
): CameraConfig {
  return {
    ...config,
    ...(source !== undefined && { source: resolveSource(source, '.') }),
    ...(fovDeg !== undefined && { horizontalFovRad: toRad(fovDeg), lens: null }),
    markers: config.markers.map(({ id, sizeM }) => ({ id, sizeM: markerSizeM ?? sizeM })),
  };
}

const rounded = (value: number): number => Number(value.toFixed(6));

/** With an overhead camera the line is also a pose, as `[position] type = "json-lines"` reads it. */
function jsonLine({ config, overhead }: View, markers: readonly SeenMarker[], ageS: number | null): string {
  const [tag, twin] = markers.filter(({ id }) => id === config.markers[0]?.id);
  // Either of two tags with the craft's id could be the craft.
  const pose = overhead && !twin && tag?.pose;
  const line = {
    markers: markers.map(({ id, bearingRad, elevationRad, rangeM, clipped }) => ({
      id,
      bearingRad,
      elevationRad,
      rangeM,
      clipped,
    })),
    ...pose,
    ...(ageS !== null && { ageS }),
  };
  return JSON.stringify(line, (_key, value: unknown) => (typeof value === 'number' ? rounded(value) : value));
}

function textLine({ overhead }: View, markers: readonly SeenMarker[]): string {
  const degrees = (angleRad: number, positive: string, negative: string) =>
    `${Math.abs(toDeg(angleRad)).toFixed(1)} degrees ${angleRad < 0 ? negative : positive}`;
  const describe = ({ id, bearingRad, elevationRad, rangeM, clipped, pose }: SeenMarker) => {
    const place =
      overhead && pose
        ? `x ${pose.xM.toFixed(3)} m, y ${pose.yM.toFixed(3)} m, heading ${toDeg(pose.headingRad).toFixed(1)} degrees`
        : `${rangeM.toFixed(2)} m, ${degrees(bearingRad, 'left', 'right')}, ${degrees(elevationRad, 'up', 'down')}`;
    return `${pose ? `tag ${id}` : 'ball'} at ${place}${clipped ? ', partly outside the picture' : ''}`;
  };
  return markers.map(describe).join('; ') || 'no marker';
}

/** A file or a pipe, to its end. A slow reader of the output holds the reading back, so no frame is lost. */
async function viewClip(view: View, isPipe: boolean, json: boolean, signal: AbortSignal): Promise<void> {
  const tracker = new MarkerTracker(view.config, true);
  const upright = uprighter(view.config.upsideDown);
  let count = 0;
  let withMarker = 0;
  if (isPipe && !json)
    console.error(`Reading ${view.config.source} until the program that writes to it ends.`);
  for await (const { frame } of readClip(view.config.source, { ...(isPipe && { isY4m: true }), signal })) {
    const markers = tracker.find(upright(frame));
    count++;
    if (markers.length > 0) withMarker++;
    const line = json ? jsonLine(view, markers, null) : `Frame ${count}: ${textLine(view, markers)}`;
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain', { signal });
  }
  if (!json) console.error(`A marker was found in ${withMarker} of ${count} frame${count === 1 ? '' : 's'}.`);
}

/** A camera, until Ctrl-C. One that never starts is an error; one that fails later is waited for. */
async function viewLive(view: View, json: boolean, stop: AbortController): Promise<void> {
  const tracker = new MarkerTracker(view.config, true);
  let lineDueS: number | null = null;
  function show(frame: Frame, exposedAtS: number, name: string): void {
    if (lineDueS === null)
      console.error(`${name}, ${frame.widthPx}x${frame.heightPx}. Press Ctrl-C to stop.`);
    const markers = tracker.find(frame);
    const nowS = monotonicS();
    if (!json && nowS < (lineDueS ?? 0)) return;
    lineDueS = nowS + LIVE_LINE_S;
    if (process.stdout.writableNeedDrain) return;
    process.stdout.write(`${json ? jsonLine(view, markers, nowS - exposedAtS) : textLine(view, markers)}\n`);
  }
  await capture(
    view.config,
    {
      frame: (frame, exposedAtS, { name }) => show(frame, exposedAtS, name),
      problem: (problem) =>
        lineDueS === null ? stop.abort(new UserError(problem, 1)) : console.error(problem),
    },
    stop.signal,
  );
  stop.signal.throwIfAborted();
}

export async function viewCamera(source: string | undefined, flags: CameraFlags): Promise<void> {
  const ofRig = await viewOfRig(flags);
  const view = { ...ofRig, config: withFlags(ofRig.config, source, flags) };
  const { json = false } = flags;
  const stop = new AbortController();
  // A reader that has seen enough, such as `head`, ends the command.
  const onClosed = () => stop.abort('closed');
  process.stdout.on('error', onClosed);
  try {
    const { kind } = await findSource(view.config, stop.signal);
    if (kind === 'device') await viewLive(view, json, stop);
    else await viewClip(view, kind === 'pipe', json, stop.signal);
  } catch (error) {
    if (stop.signal.reason !== 'closed') throw error;
  } finally {
    process.stdout.off('error', onClosed);
  }
}
