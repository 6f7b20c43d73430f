// The camera step for the built-in camera: its focal length, centre and distortion, from views of a printed board.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { capture } from '../../camera/capture.js';
import { readClip } from '../../camera/clip.js';
import { findSource } from '../../camera/find-source.js';
import { uprighter } from '../../camera/upright.js';
import { resolveSource } from '../../config/rig-camera.js';
import { clamp, toDeg } from '../../control/math/scalar.js';
import { UserError } from '../../errors.js';
import type { CameraConfig } from '../../hardware/camera.js';
import { calibrateLens, type MeasuredLens } from '../../vision/calibration/calibrate.js';
import { BoardViews } from '../../vision/calibration/views.js';
import { type Frame, horizontalFovOf, lensFromCalibration } from '../../vision/index.js';
import type { Person } from '../person.js';
import { rounded } from '../statistics.js';
import type { CalibrationContext, CalibrationResult } from './step.js';

const PRINT_IT = 'Print it with `twinhelm marker --board --out board.pdf`';
const PICTURES = /\.(jpe?g|png|bmp|pgm|ppm|tiff?|webp|y4m)$/i;
const LIVE_TIMEOUT_S = 180;
// A camera or a pipe has no end, so it is read until this many views give a lens.
const ENOUGH_VIEWS = 10;

/** Gathers views, and tells the person what is still needed. */
class Session {
  private board: BoardViews | null = null;
  private advice: string | null = null;

  constructor(private readonly person: Person) {}

  /** True if the frame gave a new view. */
  offer(frame: Frame, onlyStill: boolean): boolean {
    const { widthPx, heightPx } = frame;
    const { size } = (this.board ??= new BoardViews({ widthPx, heightPx }));
    if (size.widthPx !== widthPx || size.heightPx !== heightPx) {
      throw new UserError(
        `The pictures are of two sizes, ${size.widthPx}x${size.heightPx} and ${widthPx}x${heightPx}. ` +
          'Use pictures of one size only.',
      );
    }
    return this.board.offer(frame, onlyStill);
  }

  /** After a new view, while there is still someone to act on the advice. */
  hasEnough(): boolean {
    if (!this.board) return false;
    const { size, views } = this.board;
    this.person.say(`Took view ${views.length}.`);
    if (views.length < ENOUGH_VIEWS) return false;
    const outcome = calibrateLens(size, views);
    if (!('refusal' in outcome)) return true;
    if (outcome.refusal !== this.advice) this.person.say((this.advice = outcome.refusal));
    return false;
  }

  finish(): MeasuredLens {
    if (!this.board?.views.length) {
      throw new UserError(
        `The calibration board was not seen. ${PRINT_IT}, and bring it nearer, in good light.`,
        1,
      );
    }
    const outcome = calibrateLens(this.board.size, this.board.views);
    if ('refusal' in outcome) throw new UserError(`${outcome.refusal} Nothing was changed.`, 1);
    return outcome;
  }
}

async function watchCamera(config: CameraConfig, session: Session, person: Person, signal: AbortSignal) {
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), 1000 * LIVE_TIMEOUT_S);
  let started = false;
  const frame = (picture: Frame) => {
    started = true;
    try {
      if (!done.signal.aborted && session.offer(picture, true) && session.hasEnough()) done.abort();
    } catch (error) {
      done.abort(error);
    }
  };
  const problem = (text: string) => (started ? person.say(text) : done.abort(new UserError(text, 1)));
  await capture(config, { frame, problem }, AbortSignal.any([signal, done.signal]));
  clearTimeout(timer);
  // An abort with no reason is the ordinary end.
  if (!(done.signal.reason instanceof DOMException)) done.signal.throwIfAborted();
}

function picturesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => PICTURES.test(name) && !name.startsWith('.'));
  if (names.length === 0)
    throw new UserError(`${folder} has no pictures in it: name a folder of JPEG or PNG files.`);
  return names.sort().map((name) => join(folder, name));
}

async function gatherViews(config: CameraConfig, session: Session, person: Person, signal: AbortSignal) {
  const { source } = config;
  const isFolder =
    source !== 'auto' && source !== 'pi' && statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const kind = isFolder ? 'file' : (await findSource(config, signal)).kind;
  if (kind !== 'file') {
    person.say(
      'Hold the calibration board near enough to fill a third of the picture, tilted about 30 ' +
        'degrees. Keep it still until a view is taken. ' +
        'Then move it and tilt it another way, until it has been to every edge and corner.',
    );
  }
  if (kind === 'device') return watchCamera(config, session, person, signal);
  const upright = uprighter(config.upsideDown);
  for (const path of isFolder ? picturesIn(source) : [source]) {
    for await (const { frame } of readClip(path, { signal, ...(kind === 'pipe' && { isY4m: true }) })) {
      if (session.offer(upright(frame), false) && kind === 'pipe' && session.hasEnough()) return;
    }
  }
}

/** `section` is the rig file's section for this camera. No board is needed. */
export async function measureLens(
  { person, named, source, signal = new AbortController().signal }: CalibrationContext,
  section: 'tracker' | 'position',
  camera: CameraConfig,
): Promise<CalibrationResult> {
  if (!named && source === undefined) {
    const text = 'Do you have the printed calibration board?';
    if (!(await person.confirm({ flag: '--have-board', text, usual: false, optional: true }))) {
      const summary =
        'The lens was not measured, because that needs the calibration board. ' +
        `${PRINT_IT}, then run \`twinhelm calibrate camera\`.`;
      return { summary, changes: {}, skipped: true };
    }
  }
  const config = source === undefined ? camera : { ...camera, source: resolveSource(source, '.') };
  const session = new Session(person);
  await gatherViews(config, session, person, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (signal.aborted) throw new UserError('Stopped at your request.', 1);

  const { calibration, viewCount, residualPx, rangeDeviation } = session.finish();
  const { widthPx, heightPx, focalPx, centreXPx, centreYPx, k1, k2 } = calibration;
  const fovDeg = rounded(toDeg(horizontalFovOf({ ...calibration, distortion: { k1, k2 } })), 1);
  // A clip may come from another mode of the camera, and then the craft would refuse every frame.
  if (source !== undefined && !lensFromCalibration(camera, calibration)) {
    person.say(
      `Warning: these pictures are ${widthPx}x${heightPx}, but ${section}.picture_px is ` +
        `${camera.widthPx}x${camera.heightPx}, which is a different shape. The measurement only works ` +
        'for pictures of the same shape, so change picture_px or measure the lens again.',
    );
  }
  return {
    summary:
      `The view is ${fovDeg} degrees wide. ` +
      `In ${viewCount} views the corners fit to ${residualPx.toFixed(2)} pixels, so distances ` +
      `measured with this lens are uncertain by ${(100 * rangeDeviation).toFixed(1)}%.`,
    changes: {
      [`${section}.horizontal_fov_deg`]: clamp(fovDeg, 10, 170),
      [`${section}.lens`]: {
        picture_px: [widthPx, heightPx],
        focal_px: rounded(focalPx, 2),
        centre_px: [rounded(centreXPx, 2), rounded(centreYPx, 2)],
        k1: rounded(k1, 5),
        k2: rounded(k2, 5),
      },
    },
  };
}
