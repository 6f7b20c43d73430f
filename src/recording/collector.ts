import { describe } from '../control/status.js';
import type { ControlConfig } from '../control/config.js';
import type { Status } from '../control/outputs.js';
import { STATE_VERSION } from '../control/step.js';
import { packageVersion } from '../package.js';
import type { Rig, Tick } from '../runtime/types.js';
import type { Entry, LogHeader, StatusSummary } from './format.js';
import type { LoggedTruth, TruthSource } from './truth.js';

// This runs in the control process, so it only gathers references. Encoding is done elsewhere.

const STATUS_EVERY_S = 0.1;
const TRUTH_EVERY_S = 0.05;
/** The most that goes unchecked in a replay after a damaged chunk, or after a disk that lost ticks is back. */
const CHECKPOINT_EVERY_S = 10;

export const logHeader = (rig: Rig, world?: TruthSource): LogHeader => ({
  version: packageVersion(),
  stateVersion: STATE_VERSION,
  nodeVersion: process.versions.node,
  processor: process.arch,
  startedAt: new Date().toISOString(),
  rigName: rig.name,
  rigText: rig.text,
  control: rig.control,
  scenery: world?.scenery ?? null,
});

const summarise = ({
  mode,
  reason,
  lock,
  estimate,
  marker,
  fuel,
  health,
  batteryV,
}: Status): StatusSummary => ({
  mode,
  reason,
  lock,
  xM: estimate.positionM.x,
  yM: estimate.positionM.y,
  headingRad: estimate.headingRad,
  yawRateRadps: estimate.yawRateRadps,
  wantedYawRateRadps: estimate.wantedYawRateRadps,
  rangeM: marker?.rangeM,
  bearingRad: marker?.bearingRad,
  fuel: fuel ?? undefined,
  health: health ?? undefined,
  batteryV: batteryV ?? undefined,
});

/** Turns one craft's ticks into the entries of its log. */
export class LogCollector {
  private entries: Entry[] = [];
  private index = 0;
  private last: Tick | null = null;
  private statusDueS = 0;
  private truthDueS = 0;
  private checkpointDueS = CHECKPOINT_EVERY_S;

  constructor(
    private readonly config: ControlConfig,
    private readonly truth: () => LoggedTruth | undefined,
  ) {}

  get size(): number {
    return this.entries.length;
  }

  add(tick: Tick): void {
    const { inputs, command, events, state } = tick;
    const { timeS } = inputs;
    const { entries, last } = this;
    const index = this.index++;
    if (last && timeS >= this.checkpointDueS) {
      entries.push({ topic: '/checkpoint', index, timeS, state: last.state });
      this.checkpointDueS = timeS + CHECKPOINT_EVERY_S;
    }
    entries.push({ topic: '/tick', index, inputs, command, events });
    if (timeS >= this.statusDueS) {
      entries.push({ topic: '/status', index, timeS, status: summarise(describe(this.config, state)) });
      this.statusDueS = timeS + STATUS_EVERY_S;
    }
    if (timeS >= this.truthDueS) {
      const truth = this.truth();
      if (truth) entries.push({ topic: '/truth', index, timeS, truth });
      this.truthDueS = timeS + TRUTH_EVERY_S;
    }
    this.last = tick;
  }

  take(): Entry[] {
    const { entries } = this;
    this.entries = [];
    return entries;
  }

  /** Drops what has not been taken. What follows begins with a checkpoint, so that it replays by itself. */
  drop(): void {
    this.entries = [];
    this.checkpointDueS = -Infinity;
  }
}
