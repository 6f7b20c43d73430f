// Any NMEA 0183 receiver. An epoch is one fix: the RMC and the GGA that bear the same time. They may come in
// either order and at different rates, so the first waits for the second only when that one is due.
import type { PositionFix } from '../../control/inputs.js';
import type { LatLon } from '../../control/math/geo.js';
import type { Vec2 } from '../../control/math/vector.js';
import type { PositionSourceConfig } from '../config.js';
import type { Cancel } from '../host.js';
import { BaudSearch } from './baud-search.js';
import type { PositionDriver, SerialContext } from './driver.js';
import { type FixQuality, type FixSentence, readFixSentence, sentenceType } from './nmea-sentence.js';
import { BurstTimer, receiverClock } from './receiver-clock.js';
import { UbloxSetup } from './ublox.js';

// The controller drops a fix that is 1 s late, and stops the thrusters after 1.5 s without one.
const MAX_WAIT_S = 0.9;
const MAX_GAP_S = 1.3;
// Until the receiver's habits are known, a fix waits for this much silence: two sentences at 9600 baud.
const QUIET_S = 0.16;
// Where GGA is the rarer sentence, its quality stands for the fixes between. The sky changes slowly.
const QUALITY_LASTS_S = 12;
const MAX_RECENT = 20;

type Kind = FixSentence['kind'];
type Device = SerialContext<PositionSourceConfig, PositionFix>;

interface Epoch {
  readonly timeOfDayS: number;
  /** When its burst was due, on our clock. */
  readonly atS: number;
  readonly place: LatLon;
  readonly heard: Set<Kind>;
  velocityMps: Vec2 | null;
}

/** Learns how often one kind of sentence comes, in the receiver's time. */
class Cadence {
  private lastS: number | null = null;
  private periodS: number | null = null;

  heard(timeOfDayS: number): void {
    if (this.lastS !== null && timeOfDayS !== this.lastS) this.periodS = timeOfDayS - this.lastS;
    this.lastS = timeOfDayS;
  }

  isDue(timeOfDayS: number): boolean {
    if (this.lastS === null) return false;
    const sinceS = timeOfDayS - this.lastS;
    if (this.periodS === null) return sinceS < QUALITY_LASTS_S;
    // One that has been missed twice may have been switched off.
    return sinceS > this.periodS - 0.01 && sinceS < 2.5 * this.periodS;
  }
}

class Receiver {
  private readonly toHostTime = receiverClock();
  private readonly burst: BurstTimer;
  private readonly cadences: Record<Kind, Cadence> = { RMC: new Cadence(), GGA: new Cadence() };
  private readonly firstBaud: number;
  private recent: Epoch[] = [];
  private waiting: { readonly epoch: Epoch; readonly cancel: Cancel } | null = null;
  private quality: { readonly value: FixQuality; readonly atS: number } | null = null;
  private noFixTimeS: number | null = null;
  private unixTimeS: number | null = null;
  private sentAtS: number | null = null;

  constructor(private readonly device: Device) {
    this.burst = new BurstTimer(device);
    this.firstBaud = device.baud;
  }

  /** A baud that had to be searched for is named, so that the user can put it in the rig file. */
  private announce(): void {
    const { device } = this;
    device.found(device.baud === this.firstBaud ? 'GPS' : `GPS (${device.baud} baud)`);
  }

  onLine(line: string, lineAtS: number): void {
    const nowS = this.device.nowS();
    // Some receivers send binary messages too, with no line end before the next sentence.
    const text = line.slice(line.lastIndexOf('$'));
    const atS = text === line ? lineAtS : nowS;
    this.burst.heard(line.length + 2, atS, nowS);
    const sentence = readFixSentence(text);
    if (sentence) this.onSentence(sentence, atS);
    else if (this.waiting && this.sentAtS === null) this.wait(this.waiting.epoch, QUIET_S);
  }

  private onSentence(sentence: FixSentence, atS: number): void {
    const { kind, timeOfDayS, place } = sentence;
    const burstAtS = this.burst.takeStartS(atS);
    if (timeOfDayS !== null) this.cadences[kind].heard(timeOfDayS);
    // One sentence may own up to dead reckoning where the other has no field for it.
    if (timeOfDayS === null || place === null || timeOfDayS === this.noFixTimeS) {
      this.noFix(timeOfDayS);
      return;
    }
    const known = this.recent.find((epoch) => epoch.timeOfDayS === timeOfDayS);
    if (known?.heard.has(kind)) return;
    const epoch = known ?? this.begin(timeOfDayS, place, burstAtS);
    epoch.heard.add(kind);
    if (sentence.kind === 'RMC') {
      epoch.velocityMps = sentence.velocityMps;
      this.unixTimeS = sentence.unixTimeS;
    } else this.quality = { value: sentence.quality, atS };

    if (!known) this.awaitOther(epoch, kind === 'RMC' ? 'GGA' : 'RMC');
    else if (this.waiting?.epoch === epoch) this.release();
    // The place could wait no longer and has gone ahead, but the velocity is still news.
    else if (kind === 'RMC' && epoch.velocityMps) this.send(epoch);
  }

  private begin(timeOfDayS: number, place: LatLon, burstAtS: number): Epoch {
    this.release();
    const atS = this.toHostTime(timeOfDayS, burstAtS);
    const epoch: Epoch = { timeOfDayS, atS, place, heard: new Set(), velocityMps: null };
    this.recent = [...this.recent.filter((old) => Math.abs(atS - old.atS) < MAX_WAIT_S), epoch].slice(
      -MAX_RECENT,
    );
    return epoch;
  }

  private awaitOther(epoch: Epoch, other: Kind): void {
    const isDue = this.cadences[other].isDue(epoch.timeOfDayS);
    if (this.sentAtS === null) this.wait(epoch, isDue ? MAX_WAIT_S : QUIET_S);
    else if (!isDue) this.send(epoch);
    else this.wait(epoch, Math.max(QUIET_S, this.sentAtS + MAX_GAP_S - this.device.nowS()));
  }

  private wait(epoch: Epoch, forS: number): void {
    this.waiting?.cancel();
    const waitS = Math.max(0, Math.min(forS, epoch.atS + MAX_WAIT_S - this.device.nowS()));
    this.waiting = { epoch, cancel: this.device.after(waitS, () => this.release()) };
  }

  private release(): void {
    const epoch = this.stopWaiting();
    if (epoch) this.send(epoch);
  }

  private stopWaiting(): Epoch | undefined {
    const { waiting } = this;
    waiting?.cancel();
    this.waiting = null;
    return waiting?.epoch;
  }

  private noFix(timeOfDayS: number | null): void {
    this.stopWaiting();
    this.noFixTimeS = timeOfDayS;
    this.announce();
    this.device.report('The GPS has no fix yet: give it a clear view of the sky, and a few minutes.');
  }

  private send({ atS, place, velocityMps }: Epoch): void {
    const { device, quality, unixTimeS } = this;
    this.sentAtS = device.nowS();
    this.announce();
    device.emit({
      kind: 'earth',
      capturedAtS: atS - device.config.delayS,
      place,
      velocityMps,
      ...(unixTimeS !== null && { unixTimeS }),
      ...(quality && this.sentAtS - quality.atS < QUALITY_LASTS_S && quality.value),
    });
  }
}

function run(device: Device): undefined {
  const receiver = new Receiver(device);
  device.onLine((line, atS) => receiver.onLine(line, atS));
  if (device.config.configure === false) return;
  const search = new BaudSearch(device);
  const ublox = new UbloxSetup(device);
  device.onLine((line) => {
    const type = sentenceType(line);
    if (type === null) return;
    search.heard();
    ublox.heard(type);
  });
}

export const nmeaGps: PositionDriver = {
  name: 'GPS',
  // Most receivers leave the factory at one fix a second.
  silenceS: 2.5,
  hint:
    'It must send RMC or GGA sentences. ' +
    'Other common baud rates are tried too, unless position.configure is false.',
  serial: { baud: 9600, run },
};
