// The built-in camera as a sensor. The host keeps the camera running; this turns its results into samples.
import type { CameraFrame, PositionFix, SensorInput } from '../../control/inputs.js';
import type { Camera, CameraConfig, CameraResult, CameraView } from '../camera.js';
import type { Host } from '../host.js';
import type { SampleRules } from './samples.js';
import { NO_SAMPLES, type SensorDescription } from './sensor.js';

// One missed or late frame is no fault. The controller has its own, shorter limit on a gap.
const GRACE_S = 0.5;

export const CAMERA_STARTING = 'Waiting for the camera to start.';

export interface CameraUse<Sample> {
  readonly place: 'turret' | 'overhead';
  /** A sample, or why this frame gives none. */
  read(result: CameraResult, config: CameraConfig): Sample | string;
}

export const ON_TURRET: CameraUse<CameraFrame> = {
  place: 'turret',
  read: ({ capturedAtS, markers }) => ({ capturedAtS, sightings: markers }),
};

export const OVERHEAD: CameraUse<PositionFix> = {
  place: 'overhead',
  read({ capturedAtS, markers }, config) {
    const [pose, another] = markers.flatMap((marker) => marker.pose ?? []);
    const tag = `tag ${config.markers[0]?.id ?? 0}`;
    if (!pose)
      return `The overhead camera does not see ${tag}: put the craft in its view, with the tag on top.`;
    if (another) return `The overhead camera sees more than one ${tag}: leave only the one on the craft.`;
    return {
      kind: 'metres',
      capturedAtS,
      positionM: { x: pose.xM, y: pose.yM },
      headingRad: pose.headingRad,
    };
  },
};

export class CameraSensor<Sample> {
  private camera: Camera | null = null;
  private sample: Sample | null = null;
  private sampleCount = 0;
  private sampledAtS = -Infinity;
  private name: string | null = null;
  private problem: string | null = CAMERA_STARTING;

  constructor(
    private readonly config: CameraConfig,
    private readonly use: CameraUse<Sample>,
    private readonly rules: SampleRules<Sample>,
    private readonly host: Host,
  ) {}

  get view(): CameraView | null {
    return this.camera;
  }

  start(): void {
    this.camera =
      this.host.cameras?.open(this.use.place, this.config, {
        found: (name) => (this.name = name),
        result: (result) => this.accept(result),
        problem: (problem) => {
          this.problem = problem;
          this.name = null;
        },
      }) ?? null;
  }

  drain(): SensorInput<Sample> {
    const { problem, sample } = this;
    if (sample === null) return problem === null ? NO_SAMPLES : { problem, samples: NO_SAMPLES.samples };
    this.sample = null;
    return { problem, samples: [sample] };
  }

  describe(): SensorDescription {
    const { name, problem, sampleCount } = this;
    return { type: 'camera', name, address: null, path: this.config.source, problem, sampleCount };
  }

  close(): void {
    this.camera?.close();
  }

  private accept(result: CameraResult): void {
    const nowS = this.host.clock.nowS();
    const sample = this.sampleOf(result, nowS);
    if (typeof sample === 'string') {
      if (nowS - this.sampledAtS > GRACE_S) this.problem = sample;
      return;
    }
    this.sample = sample;
    this.sampleCount++;
    this.sampledAtS = nowS;
    this.problem = null;
  }

  /** A sample, or why this result gives none. */
  private sampleOf(result: CameraResult, nowS: number): Sample | string {
    const raw = this.use.read(result, this.config);
    if (typeof raw === 'string') return raw;
    const sample = this.rules.clean(raw, nowS);
    if (sample === 'not-finite')
      return "The camera's lens settings cannot turn a pixel into a direction: calibrate the camera again.";
    return sample === 'late'
      ? "The camera's frames are too old to steer by: lower its picture_px, or raise its delay_s in the rig file."
      : sample;
  }
}
