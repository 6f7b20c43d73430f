// A driver for an IMU that twinhelm does not know: ST's LSM6DS3 and its relatives, on the board's I2C bus.
// Write type = "lsm6ds3" under [imu] in your rig file, and give this file to doctor, calibrate, tune or run:
//   twinhelm doctor --rig my-rig.toml --drivers lsm6ds3-driver.js

const WHO_AM_I = 0x0f;
const CTRL1_XL = 0x10;
const CTRL2_G = 0x11;
const CTRL3_C = 0x12;
const OUTX_L_G = 0x22;

/** @type {Record<number, string>} */
const NAMES = { 0x69: 'LSM6DS3', 0x6a: 'LSM6DS3TR-C or LSM6DSL', 0x6c: 'LSM6DSO' };
const AT_416_HZ = 0x60;
const RANGE_16_G = 0x04;
const RANGE_1000_DPS = 0x08;
const WHOLE_SAMPLES_IN_ONE_READ = 0x44;
// From the datasheet, for those two ranges.
const RADPS_PER_STEP = (0.035 * Math.PI) / 180;
const MPS2_PER_STEP = 0.000488 * 9.80665;

/** @type {(bytes: Uint8Array, at: number, scale: number) => import('twinhelm').Vec3} */
function vectorAt(bytes, at, scale) {
  const words = Buffer.from(bytes);
  const [x, y, z] = [0, 2, 4].map((offset) => words.readInt16LE(at + offset) * scale);
  return { x, y, z };
}

/** @type {import('twinhelm').ImuDriver} */
export const lsm6ds3 = {
  name: 'LSM6DS3',
  i2c: {
    addresses: [0x6a, 0x6b],
    // `yield*` waits, as `await` would. After any fault twinhelm calls this again from the top.
    *run(device) {
      const [identity] = yield* device.readRegisters(WHO_AM_I, 1);
      if (!NAMES[identity]) throw new Error('The IMU is no LSM6DS3: check imu.type in the rig file.');
      device.found(NAMES[identity]);

      yield* device.writeRegister(CTRL3_C, WHOLE_SAMPLES_IN_ONE_READ);
      yield* device.writeRegister(CTRL1_XL, AT_416_HZ | RANGE_16_G);
      yield* device.writeRegister(CTRL2_G, AT_416_HZ | RANGE_1000_DPS);
      yield* device.sleep(0.1);

      device.pollAtLoopRate({ write: [OUTX_L_G], readLength: 12 }, ({ bytes, atS }) => {
        // After a power cut the chip is switched off and reads zero, which must not be mistaken for a craft at rest.
        if (bytes.every((byte) => byte === 0)) throw new Error('The LSM6DS3 lost power: check its supply.');
        device.emit({
          capturedAtS: atS,
          gyroRadps: vectorAt(bytes, 0, RADPS_PER_STEP),
          accelMps2: vectorAt(bytes, 6, MPS2_PER_STEP),
        });
      });
    },
  },
};

export default { imu: { lsm6ds3 } };
