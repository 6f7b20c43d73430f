import { CameraLies } from './camera-lies.js';
import type { SensorFault } from './faults.js';
import { type Blob, type ImageSensor, blobOf } from './lens.js';
import { Light } from './light.js';
import { type SimSensorParts, everyWithRandomPhase, randomBytes } from './parts.js';

export interface SimCameraFrame {
  readonly number: number;
  readonly readableAtS: number;
  /** Largest first. */
  readonly blobs: readonly Blob[];
}

/** What every simulated camera does before it speaks: expose, find blobs, take its time, and drop some frames. */
export class Camera {
  fault: SensorFault | null = null;
  readonly close: () => void;
  private readonly inProgress: SimCameraFrame[] = [];
  private finished: SimCameraFrame | null = null;
  private number = 0;
  private readonly lies: CameraLies;
  private readonly light: Light;
  private lastFound: readonly Blob[] | null = null;

  /** `refine` sees every exposure, also those that are then dropped. `exposed` is told of the others. */
  constructor(
    private readonly parts: SimSensorParts,
    private readonly sensor: ImageSensor,
    framesPerS: number,
    private readonly hooks: {
      refine?(blobs: Blob[]): Blob[];
      exposed?(frame: SimCameraFrame): void;
      readonly reportsRange?: boolean;
    } = {},
  ) {
    this.light = new Light(parts);
    this.lies = new CameraLies(parts, hooks.reportsRange ?? false);
    this.close = everyWithRandomPhase(parts, 1 / framesPerS, () => this.expose());
  }

  /** The newest frame that can be read by now. */
  latest(): SimCameraFrame | null {
    const nowS = this.parts.clock.nowS();
    for (let next = this.inProgress[0]; next && next.readableAtS <= nowS; next = this.inProgress[0]) {
      this.finished = next;
      this.inProgress.shift();
    }
    return this.finished;
  }

  /** An answer as the present fault leaves it. */
  spoil(answer: number[]): number[] {
    switch (this.fault) {
      case 'empty':
        return [];
      case 'garbage':
        return randomBytes(this.parts.random, answer.length);
      case 'cut-off':
        return answer.slice(0, Math.min(5, answer.length - 2));
      case 'bad-checksum':
        return answer.map((byte, index) => (index === answer.length - 1 ? byte ^ 0x10 : byte));
      default:
        return answer;
    }
  }

  private findBlobs(): Blob[] {
    const { parts, fault } = this;
    if (parts.lies.has('camera-frozen') && this.lastFound) return [...this.lastFound];
    const found: Blob[] = [];
    const look = this.light.look();
    if (!look || fault === 'blind') return (this.lastFound = found);
    for (const object of this.lies.view()) {
      const blob = blobOf(
        fault === 'halved' ? { ...object, sizeM: object.sizeM / 2 } : object,
        this.sensor,
        look,
        parts,
      );
      if (blob) found.push(blob);
    }
    return (this.lastFound = found);
  }

  private expose(): void {
    const { parts, fault, hooks } = this;
    if (fault === 'absent' || fault === 'stopped') return;
    const found = this.findBlobs();
    const blobs = hooks.refine?.(found) ?? found;
    if (blobs.length > 1) blobs.sort((a, b) => b.widthPx * b.heightPx - a.widthPx * a.heightPx);
    this.number++;
    if (parts.random.chance(parts.flaws.frameDropShare)) return;
    const frame = { number: this.number, readableAtS: parts.clock.nowS() + parts.flaws.cameraDelayS, blobs };
    this.latest();
    this.inProgress.push(frame);
    hooks.exposed?.(frame);
  }
}
