import { hex } from './bytes.js';

/** For an IMU that answers, but not as the `part` that the rig file names. */
export function wrongIdentity(part: string, address: number, identity: number): Error {
  const answer = `The IMU at ${hex(address)} gives ${hex(identity)} as its identity`;
  return new Error(
    identity === 0x00 || identity === 0xff
      ? `${answer}, which is a wiring fault: check its power, ground, SDA and SCL.`
      : `${answer}, so it is not the expected ${part}: check imu.type in the rig file.`,
  );
}
