// What a CRSF transmitter shows of the craft. The units are Betaflight's, which handsets follow: TBS's
// specification gives others for the voltage and the speed.
import { crsfFrame } from './crsf.js';

const GPS = 0x02;
const BATTERY = 0x08;
const FLIGHT_MODE = 0x21;
const ALTITUDE_OFFSET_M = 1000;

export interface RadioTelemetry {
  readonly mode: string;
  readonly batteryV: number | null;
  /** Null without a working GPS, so that the handset keeps the last place where the craft was known to be. */
  readonly gps: {
    readonly latDeg: number;
    readonly lonDeg: number;
    readonly speedMps: number;
    /** Clockwise from north, 0 to 360. */
    readonly headingDeg: number;
    readonly satellites: number;
  } | null;
}

const unsigned = (value: number, max: number): number => (value > 0 ? Math.min(Math.round(value), max) : 0);

/** The craft measures no current, so that, the charge used and the share left are all 0. */
function batteryFrame(batteryV: number): Uint8Array {
  const payload = Buffer.alloc(8);
  payload.writeUInt16BE(unsigned(batteryV * 10, 0x7fff));
  return crsfFrame(BATTERY, payload);
}

function gpsFrame(gps: NonNullable<RadioTelemetry['gps']>): Uint8Array {
  const payload = Buffer.alloc(15);
  // A DataView never throws over a value, and nothing here is worth stopping the control loop for.
  const view = new DataView(payload.buffer, payload.byteOffset);
  view.setInt32(0, Math.round(gps.latDeg * 1e7));
  view.setInt32(4, Math.round(gps.lonDeg * 1e7));
  view.setUint16(8, unsigned(gps.speedMps * 36, 0xffff));
  view.setUint16(10, Math.round(gps.headingDeg * 100) % 36_000);
  view.setUint16(12, ALTITUDE_OFFSET_M);
  view.setUint8(14, unsigned(gps.satellites, 0xff));
  return crsfFrame(GPS, payload);
}

export const telemetryFrames = ({ mode, batteryV, gps }: RadioTelemetry): Uint8Array =>
  Buffer.concat([
    crsfFrame(FLIGHT_MODE, Buffer.from(`${mode.toUpperCase()}\0`)),
    ...(batteryV === null ? [] : [batteryFrame(batteryV)]),
    ...(gps ? [gpsFrame(gps)] : []),
  ]);
