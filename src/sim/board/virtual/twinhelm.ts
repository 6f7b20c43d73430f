import { BOARD_PROFILES, type BoardProfile } from '../../../hardware/profiles.js';
import {
  type BoardMessage,
  type BoardSetup,
  type CommandFrame,
  type Configure,
  DEADLINE_US,
  type Declare,
  elapsedUs,
  encodeBoardMessage,
  FIRMATA,
  FIRMWARE_NAME,
  FIRMWARE_REVISION,
  type HostMessage,
  hostMessageParser,
  LATE_US,
  NONE,
  PIN_MODE,
  PROTOCOL_VERSION,
  type ResetCause,
  type ServoSetup,
  STATUS_PERIOD_US,
  SYSEX,
  type Trip,
  type ConfigureVerdict,
} from '../../../hardware/wire/index.js';
import { allowsSpares, checkSetup } from './check-setup.js';
import { handshakeAnswer, type Identity, versionReport } from './handshake.js';
import { I2cJobs } from './i2c-jobs.js';
import { analogReading, OutputPins, type Program, type VirtualChip } from './program.js';
import { VirtualSparePins } from './spare-pins.js';

const SERVO_PERIOD_S = 0.02;
/** A firmware that is this far behind with its answers has stopped reading, and loses what the host sends. */
const BACKLOG_BYTES = 1024;

function identityOf(profile: BoardProfile): Identity {
  const { pinCount, firstAnalogPin, i2c } = profile;
  const digital = [PIN_MODE.input, 1, PIN_MODE.pullUp, 1, PIN_MODE.output, 1, PIN_MODE.servo, 14];
  const modesOf = (pin: number) => {
    if (pin === i2c.sda || pin === i2c.scl) return [PIN_MODE.i2c, 1];
    return pin < 2 ? [] : [...digital, ...(pin >= firstAnalogPin ? [PIN_MODE.analog, 10] : [])];
  };
  return {
    name: FIRMWARE_NAME,
    version: [PROTOCOL_VERSION, FIRMWARE_REVISION],
    pinCount,
    firstAnalogPin,
    modesOf,
  };
}

const servoUs = (wantedUs: number, heldUs: number, servo: ServoSetup) =>
  wantedUs === 0 ? heldUs : Math.min(servo.maxUs, Math.max(servo.minUs, wantedUs));

/** The firmware of boards/, as the host and the pins see it. */
export class TwinhelmProgram implements Program {
  private readonly profile: BoardProfile;
  private readonly bootS: number;
  private readonly indicators: OutputPins;
  private readonly i2c: I2cJobs;
  private readonly parser = hostMessageParser(
    (message) => this.handle(message),
    (bytes) => this.answerFirmata(bytes[0] === FIRMATA.version ? null : bytes[1]),
  );
  private setup: BoardSetup | null = null;
  private spare: VirtualSparePins | null = null;
  private session = 0;
  private offer: number;
  private counter = 0;
  private echoUs = 0;
  private refusedFrames = 0;
  private armed = false;
  private armKey = 1;
  private trip: Trip = 'none';
  private indicatorBits = 0;
  private readonly widthUs = { left: 0, right: 0, pan: 0, tilt: 0 };

  constructor(
    private readonly chip: VirtualChip,
    private readonly resetCause: ResetCause,
    boots: number,
  ) {
    this.profile = BOARD_PROFILES[chip.type];
    this.bootS = chip.power.nowS();
    // The real board draws this from its timer. Here it need only differ from one boot to the next.
    this.offer = ((boots * 7919) % 0xffff) + 1;
    this.indicators = new OutputPins(chip.wiring);
    this.i2c = new I2cJobs(chip, ({ slot, tag, result, bytes, readAtS, doneAtS }) =>
      this.send({ kind: 'i2c', slot, tag, result, timeUs: this.timeUs(readAtS), bytes }, doneAtS),
    );
    this.answerFirmata(null);
    this.answerFirmata(SYSEX.firmware);
    this.repeat(this.bootS + STATUS_PERIOD_US / 1e6, () => {
      if (!this.guard()) this.sendStatus();
      if (this.spare) this.send({ kind: 'readings', session: this.session, ...this.spare.read() });
      return STATUS_PERIOD_US / 1e6;
    });
  }

  receive(bytes: Uint8Array): void {
    const { toHost, power } = this.chip;
    const backlogS = toHost.freeAtS - Math.max(power.nowS(), this.i2c.freeAtS);
    if (backlogS < BACKLOG_BYTES * toHost.byteS) this.parser.push(bytes);
  }

  releasePins(): void {
    this.indicators.release();
    this.spare?.write(0);
    this.spare = null;
  }

  private timeUs(atS = this.chip.power.nowS()): number {
    return Math.floor((atS - this.bootS) * 1e6) >>> 0;
  }

  /** `action` returns the time until it is next due. */
  private repeat(firstS: number, action: () => number): void {
    let dueS = firstS;
    const run = () => this.chip.power.at((dueS += action()), run);
    this.chip.power.at(dueS, run);
  }

  private send(message: BoardMessage, fromS = this.chip.power.nowS()): void {
    this.chip.toHost.send(encodeBoardMessage(message), fromS);
  }

  /** Null asks for the version. */
  private answerFirmata(sysexId: number | null | undefined): void {
    const answer = sysexId === null ? versionReport() : handshakeAnswer(sysexId, identityOf(this.profile));
    if (answer) this.chip.toHost.send(answer);
  }

  private handle(message: HostMessage): void {
    if (message.kind === 'hello') {
      const { chip } = this.profile;
      const { tag } = message;
      this.send({
        kind: 'welcome',
        protocol: PROTOCOL_VERSION,
        tag,
        chip,
        offer: this.offer,
        timeUs: this.timeUs(),
      });
    } else if (message.kind === 'configure') {
      this.send({ kind: 'configured', session: message.session, verdict: this.configure(message) });
    } else if (!this.setup || message.session !== this.session) this.refusedFrames++;
    else if (message.kind === 'command') this.obey(message, this.setup);
    else if (message.kind === 'declare') this.declare(message, this.setup);
    else if (message.kind === 'stop-poll') this.i2c.stopPoll(message.slot);
    else this.i2c.add(message);
  }

  private configure({ session, setup }: Configure): ConfigureVerdict {
    if (this.setup && session === this.session) return 'ok';
    if (session !== this.offer) return 'stale';
    const verdict = checkSetup(this.profile, setup);
    if (verdict !== 'ok') return verdict;

    if (this.armed) this.latch('new-session');
    if (!this.setup) this.startPulses(setup);
    this.setup = setup;
    this.session = session;
    this.offer = (session % 0xffff) + 1;
    this.counter = this.indicatorBits = 0;
    this.widthUs.pan = setup.pan.parkUs;
    this.widthUs.tilt = setup.tilt.parkUs;
    this.releasePins();
    this.i2c.restart(setup.i2cKhz);
    return 'ok';
  }

  private declare({ session, pins }: Declare, setup: BoardSetup): void {
    if (this.spare) return;
    if (allowsSpares(this.profile, setup, pins)) this.spare = new VirtualSparePins(this.chip.wiring, pins);
    else this.send({ kind: 'configured', session, verdict: 'bad-pin' });
  }

  // One timer serves a pair of pins, at about the time that their pulses end.
  private startPulses(first: BoardSetup): void {
    const { wiring, power } = this.chip;
    const { widthUs } = this;
    const pulse = (pin: number, us: number): void => {
      if (pin !== NONE) wiring.pulse(pin, us);
    };
    this.repeat(power.nowS() + first.escs.stopUs / 1e6, () => {
      const { escs } = this.setup ?? first;
      this.guard();
      pulse(escs.leftPin, this.armed ? widthUs.left : escs.stopUs);
      pulse(escs.rightPin, this.armed ? widthUs.right : escs.stopUs);
      return 1 / escs.pulseHz;
    });
    this.repeat(power.nowS() + (first.pan.parkUs + first.tilt.parkUs) / 1e6, () => {
      const { pan, tilt } = this.setup ?? first;
      pulse(pan.pin, widthUs.pan);
      pulse(tilt.pin, widthUs.tilt);
      return SERVO_PERIOD_S;
    });
  }

  private obey(command: CommandFrame, setup: BoardSetup): void {
    const ageUs = elapsedUs(command.echoUs, this.timeUs());
    if (command.counter <= this.counter || ageUs < 0 || ageUs > LATE_US) {
      this.refusedFrames++;
      return;
    }
    this.guard();
    this.counter = command.counter;
    this.echoUs = command.echoUs;
    const wasArmed = this.armed;
    this.armed = command.armKey === this.armKey;
    if (this.armed && !wasArmed) {
      this.trip = 'none';
      this.guard();
    }

    const { widthUs } = this;
    const { minUs, stopUs, maxUs } = setup.escs;
    widthUs.left = command.leftUs >= minUs && command.leftUs <= maxUs ? command.leftUs : stopUs;
    widthUs.right = command.rightUs >= minUs && command.rightUs <= maxUs ? command.rightUs : stopUs;
    widthUs.pan = servoUs(command.panUs, widthUs.pan, setup.pan);
    widthUs.tilt = servoUs(command.tiltUs, widthUs.tilt, setup.tilt);
    this.spare?.write(command.spareLevels ?? 0);
    if (command.indicators === this.indicatorBits) return;
    this.indicatorBits = command.indicators;
    setup.indicatorPins.forEach((pin, bit) => {
      if (pin !== null) this.indicators.set(pin, ((command.indicators >> bit) & 1) === 1);
    });
  }

  private killOpen(): boolean {
    const pin = this.setup?.killPin ?? null;
    return pin !== null && this.chip.wiring.inputLevel(pin) !== false;
  }

  /** Run before anything that depends on being armed, which saves a timer. True if it tripped. */
  private guard(): boolean {
    const overdue = elapsedUs(this.echoUs, this.timeUs()) > DEADLINE_US;
    if (overdue) this.spare?.write(0);
    if (!this.armed) return false;
    if (overdue) this.latch('deadline');
    else if (this.killOpen()) this.latch('kill-switch');
    else return false;
    this.sendStatus();
    return true;
  }

  private latch(trip: Trip): void {
    this.armed = false;
    this.trip = trip;
    this.armKey = (this.armKey % 255) + 1;
  }

  private sendStatus(): void {
    this.send({
      kind: 'status',
      timeUs: this.timeUs(),
      session: this.session,
      counter: this.counter,
      armKey: this.armKey,
      armed: this.armed,
      killOpen: this.killOpen(),
      i2cStuck: this.i2c.stuck,
      trip: this.trip,
      resetCause: this.resetCause,
      badFrames: this.parser.badFrames,
      refusedFrames: this.refusedFrames,
      i2cTimeouts: this.i2c.timeouts,
      overrunFrames: 0,
      analog: this.setup?.analogChannels.map((channel) => analogReading(this.chip.wiring, channel)) ?? [],
    });
  }
}
