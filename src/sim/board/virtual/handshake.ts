// The answers that a Firmata host waits for before it calls a board ready.
import { FIRMATA, FIRMATA_NONE, SYSEX } from '../../../hardware/wire/index.js';

const FIRMATA_VERSION = [2, 5];

export const sysex = (id: number, body: readonly number[]): Uint8Array =>
  Uint8Array.of(FIRMATA.startSysex, id, ...body, FIRMATA.endSysex);

/** Each value as its low seven bits, then the next seven. */
export const inPairs = (values: readonly number[]): number[] => values.flatMap((v) => [v & 0x7f, v >> 7]);

export const textInPairs = (text: string): number[] => inPairs([...new TextEncoder().encode(text)]);

export const versionReport = (): Uint8Array => Uint8Array.of(FIRMATA.version, ...FIRMATA_VERSION);

export interface Identity {
  readonly name: string;
  readonly version: readonly number[];
  readonly pinCount: number;
  readonly firstAnalogPin: number;
  /** Pairs of a mode and its bits. */
  modesOf(pin: number): readonly number[];
}

/** Null for a sysex that is no part of the handshake. */
export function handshakeAnswer(id: number | undefined, identity: Identity): Uint8Array | null {
  const eachPin = (describe: (pin: number) => number[]) =>
    Array.from({ length: identity.pinCount }, (_, pin) => describe(pin)).flat();
  const { firstAnalogPin } = identity;
  switch (id) {
    case SYSEX.firmware:
      return sysex(id, [...identity.version, ...textInPairs(identity.name)]);
    case SYSEX.capabilityQuery:
      return sysex(
        SYSEX.capabilities,
        eachPin((pin) => [...identity.modesOf(pin), FIRMATA_NONE]),
      );
    case SYSEX.analogMapQuery:
      return sysex(
        SYSEX.analogMap,
        eachPin((pin) => [pin < firstAnalogPin ? FIRMATA_NONE : pin - firstAnalogPin]),
      );
    default:
      return null;
  }
}
