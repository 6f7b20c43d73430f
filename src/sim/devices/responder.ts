import type { I2cDevice } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { SensorFault, SimSensor } from './faults.js';
import type { SerialCable } from './serial-cable.js';

/** A camera that speaks only when asked, and treats I2C and its serial port alike as a stream of bytes. */
export interface Responder extends SimSensor {
  /** What it sends on I2C when it has nothing to say. */
  readonly filler: number;
  /** How long it takes to have an answer ready. */
  readonly answerS: number;
  /** Gives the answer when this byte completes a request. */
  receive(byte: number): number[] | null;
  close(): void;
}

export function onI2c(clock: SimClock, camera: Responder, address: number): I2cDevice & SimSensor {
  let answer: number[] = [];
  let at = 0;
  let readyAtS = 0;
  let present = true;
  return {
    start: (wanted) => present && wanted === address,
    write(byte) {
      const next = camera.receive(byte);
      if (!next) return;
      answer = next;
      at = 0;
      readyAtS = clock.nowS() + camera.answerS;
    },
    read: () => (clock.nowS() < readyAtS ? null : answer[at++]) ?? camera.filler,
    stop: () => undefined,
    setFault(fault: SensorFault | null) {
      present = fault !== 'absent';
      // Nothing can queue on I2C, where the board decides when to read.
      camera.setFault(fault === 'late-burst' ? 'stopped' : fault);
    },
    close: () => camera.close(),
  };
}

export function onSerial(clock: SimClock, camera: Responder, cable: SerialCable): SimSensor {
  cable.onByte = (byte) => {
    const answer = camera.receive(byte);
    if (answer) clock.after(camera.answerS, () => cable.send(answer));
  };
  return camera;
}
