import { RepeatWatch } from '../../camera/repeats.js';
import { MarkerTracker } from '../../camera/tracker.js';
import { UserError } from '../../errors.js';
import {
  type Camera,
  type CameraConfig,
  type CameraListener,
  type Preview,
  PREVIEW_EVERY_S,
  type SeenMarker,
} from '../../hardware/camera.js';
import { type Frame, thumbnailOf } from '../../vision/index.js';
import type { Optics } from '../picture/projection.js';
import { Renderer } from '../picture/renderer.js';
import type { Scene } from '../picture/scene.js';
import { STEP_S } from '../world/step.js';
import type { SensorFault, SimSensor } from './faults.js';
import { type SimSensorParts, everyWithRandomPhase } from './parts.js';

/** What one simulated camera looks at, and through what. */
export interface CameraSubject {
  readonly optics: Optics;
  readonly frameHz: number;
  readonly shutterS: number | null;
  /** From exposure until the result is ready. */
  readonly delayS: number;
  scene(fault: SensorFault | null): Scene;
  /** True while the camera repeats its last picture. */
  isFrozen(): boolean;
}

/** As long as the real capture waits before it reports a silence. */
const SILENT_S = 0.3;
// By the wall clock, so that a simulation at a high speed sends no more. Frames do not come evenly.
const PREVIEW_GAP_MS = 0.8 * 1000 * PREVIEW_EVERY_S;

const STALLED = 'The simulated camera has stalled, and sends no frames: switch its fault off.';
const FROZEN = 'The simulated camera gives a frozen picture, the same in every frame: switch its fault off.';
const BROKEN = 'The simulated camera sends something that is not a whole picture: switch its fault off.';

/** The faults that leave the detector with no frame. */
const PROBLEMS: Partial<Record<SensorFault, string>> = {
  absent: 'The simulated camera is unplugged: switch its fault off.',
  stopped: STALLED,
  // Only the newest frame is used, so frames that were held back are as good as lost.
  'late-burst': STALLED,
  empty: BROKEN,
  garbage: BROKEN,
  'cut-off': BROKEN,
  'bad-checksum': BROKEN,
};

/** A camera that draws each picture, and gives it to the real detector. It draws nothing until it is opened. */
export class PictureCamera implements SimSensor {
  private fault: SensorFault | null = null;
  private readonly opened = new Set<Camera>();

  constructor(
    private readonly parts: SimSensorParts,
    private readonly subject: CameraSubject,
  ) {}

  setFault(fault: SensorFault | null): void {
    this.fault = fault;
  }

  /** `config` is what the controller believes, which need not be how the camera is built. */
  open(config: CameraConfig, listener: CameraListener): Camera {
    const camera = new OpenCamera(
      this.parts,
      this.subject,
      () => this.fault,
      new MarkerTracker(config),
      listener,
    );
    this.opened.add(camera);
    return camera;
  }

  close(): void {
    for (const camera of this.opened) camera.close();
  }
}

class OpenCamera implements Camera {
  private readonly renderer: Renderer;
  private readonly repeats = new RepeatWatch();
  private readonly stop: () => void;
  private closed = false;
  private frame: Frame | null = null;
  private markers: readonly SeenMarker[] = [];
  private seenAtS: number;
  private problem: string | null = null;
  private viewer: ((preview: Preview) => void) | null = null;
  private previewDueMs = 0;

  constructor(
    private readonly parts: SimSensorParts,
    private readonly subject: CameraSubject,
    private readonly fault: () => SensorFault | null,
    private readonly tracker: MarkerTracker,
    private readonly listener: CameraListener,
  ) {
    this.renderer = new Renderer(subject.optics, parts.random.fork('noise'));
    this.seenAtS = parts.clock.nowS();
    this.stop = everyWithRandomPhase(parts, 1 / subject.frameHz, () => this.expose());
  }

  preview(viewer: ((preview: Preview) => void) | null): void {
    this.viewer = viewer;
    // The simulation may be paused.
    if (this.problem === null) this.sendPreview();
  }

  readonly teach: Camera['teach'] = (xShare, yShare, done) => {
    const { frame, problem } = this;
    if (frame && problem === null) done(this.tracker.teach(frame, xShare, yShare));
    else done({ refusal: 'The camera is not sending a picture, so no colour can be picked.' });
  };

  close(): void {
    this.closed = true;
    this.stop();
  }

  private expose(): void {
    const { clock, random, flaws } = this.parts;
    const fault = this.fault();
    const problem = fault && PROBLEMS[fault];
    if (problem) {
      this.miss(problem, fault === 'absent');
      return;
    }
    if (random.chance(flaws.frameDropShare)) return;

    // The world moves in steps, and a shorter exposure would smear only some of the pictures.
    const exposureS = Math.max(STEP_S, this.subject.shutterS ?? 0);
    const capturedAtS = clock.nowS() + exposureS / 2;
    const opened = this.subject.scene(fault);
    clock.after(exposureS, () => {
      if (this.closed) return;
      if (!this.frame || !this.subject.isFrozen())
        this.frame = this.renderer.draw(opened, this.subject.scene(fault));
      this.look(this.frame, capturedAtS);
    });
  }

  private look(frame: Frame, capturedAtS: number): void {
    if (this.repeats.isStale(frame, true)) {
      this.miss(FROZEN, false);
      return;
    }
    try {
      this.markers = this.tracker.find(frame);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.miss(error.message, true);
      return;
    }
    const { clock } = this.parts;
    this.seenAtS = clock.nowS();
    this.problem = null;
    const result = { capturedAtS, widthPx: frame.widthPx, heightPx: frame.heightPx, markers: this.markers };
    clock.at(capturedAtS + this.subject.delayS, () => {
      if (this.closed || this.problem !== null) return;
      this.listener.found('simulated camera');
      this.listener.result(result);
    });
    if (this.viewer && performance.now() >= this.previewDueMs) this.sendPreview();
  }

  private miss(problem: string, atOnce: boolean): void {
    if (problem === this.problem || (!atOnce && this.parts.clock.nowS() - this.seenAtS < SILENT_S)) return;
    this.problem = problem;
    this.listener.problem(problem);
  }

  private sendPreview(): void {
    const { frame, markers, viewer } = this;
    if (!frame || !viewer) return;
    this.previewDueMs = performance.now() + PREVIEW_GAP_MS;
    viewer({ widthPx: frame.widthPx, heightPx: frame.heightPx, picture: thumbnailOf(frame), markers });
  }
}
