import type { TrackerConfig } from '../../hardware/config.js';
import { Camera } from './camera.js';
import type { SensorFault } from './faults.js';
import { type SimSensorParts, byteSum, wordsLE } from './parts.js';
import type { Responder } from './responder.js';

const HEADER = [0x55, 0xaa, 0x11];
const COMMAND = {
  all: 0x20,
  blocks: 0x21,
  learned: 0x23,
  learnedBlocks: 0x24,
  byId: 0x26,
  blocksById: 0x27,
  knock: 0x2c,
  algorithm: 0x2d,
};
const REPLY = { info: 0x29, block: 0x2a, ok: 0x2e, busy: 0x3d };
const ALGORITHMS = { colour: 4, tag: 5 };
// A guess: the maker gives no value.
const BOOT_S = 1.5;
// A guess. The maker's library allows up to 100 ms.
const ANSWER_S = 0.003;

function frameOf(command: number, ...words: number[]): number[] {
  const bytes = [...HEADER, 2 * words.length, command, ...wordsLE(...words)];
  return [...bytes, byteSum(bytes) & 0xff];
}

/** A first-generation HuskyLens that has learnt the markers in one algorithm, and sees nothing in the others. */
export class SimHuskyLens implements Responder {
  readonly filler = 0x00;
  answerS = ANSWER_S;
  /** It starts in its first algorithm, as from the factory. */
  private algorithm = 0;
  private readonly camera: Camera;
  private request: number[] = [];
  private bootedAtS: number;
  private busyUntilS = 0;

  constructor(
    private readonly parts: SimSensorParts,
    private readonly config: TrackerConfig,
  ) {
    this.bootedAtS = parts.clock.nowS() + BOOT_S;
    this.camera = new Camera(
      parts,
      { widthPx: 320, heightPx: 240, horizontalFovRad: config.horizontalFovRad },
      30,
    );
  }

  receive(byte: number): number[] | null {
    const at = this.request.length;
    if (at < HEADER.length && byte !== HEADER[at]) this.request = byte === HEADER[0] ? [byte] : [];
    else this.request.push(byte);
    const { request } = this;
    if (request.length < 6 + (request[3] ?? 0)) return null;
    this.request = [];
    if ((byteSum(request.slice(0, -1)) & 0xff) !== byte || this.parts.clock.nowS() < this.bootedAtS)
      return [];
    return this.answer(request[4] ?? 0, (request[5] ?? 0) + 256 * (request[6] ?? 0));
  }

  setFault(fault: SensorFault | null): void {
    if (this.camera.fault === 'absent') {
      this.bootedAtS = this.parts.clock.nowS() + BOOT_S;
      this.algorithm = 0;
    }
    this.camera.fault = fault;
  }

  close(): void {
    this.camera.close();
  }

  private answer(command: number, argument: number): number[] {
    const { clock, flaws } = this.parts;
    this.answerS = ANSWER_S;
    if (clock.nowS() < this.busyUntilS) return this.camera.spoil(frameOf(REPLY.busy));
    switch (command) {
      case COMMAND.algorithm:
        this.busyUntilS = clock.nowS() + flaws.algorithmLoadS;
        this.answerS += flaws.algorithmLoadS;
        this.algorithm = argument;
        return this.camera.spoil(frameOf(REPLY.ok));
      case COMMAND.knock:
        return this.camera.spoil(frameOf(REPLY.ok));
      case COMMAND.all:
      case COMMAND.blocks:
        return this.results(() => true);
      case COMMAND.learned:
      case COMMAND.learnedBlocks:
        return this.results((id) => id > 0);
      case COMMAND.byId:
      case COMMAND.blocksById:
        return this.results((id) => id === argument);
      default:
        return [];
    }
  }

  private results(wanted: (id: number) => boolean): number[] {
    const frame = this.camera.latest();
    const taught = this.algorithm === ALGORITHMS[this.config.algorithm];
    // The protocol promises no order, so the simulated sensor gives the least helpful one.
    const blobs = taught && frame ? frame.blobs.filter(({ id }) => wanted(id)).reverse() : [];
    return this.camera.spoil([
      ...frameOf(REPLY.info, blobs.length, taught ? this.config.markers.length : 0, frame?.number ?? 0, 0, 0),
      ...blobs.flatMap(({ xPx, yPx, widthPx, heightPx, id }) =>
        frameOf(REPLY.block, xPx, yPx, widthPx, heightPx, id),
      ),
    ]);
  }
}
