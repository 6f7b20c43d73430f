import { describe, expect, test } from 'vitest';
import { toDeg, toRad } from '../../../src/control/math/scalar.js';
import { mean, spread } from '../../../src/control/math/statistics.js';
import { SimClock } from '../../../src/sim/clock.js';
import { Camera } from '../../../src/sim/devices/camera.js';
import { usualFlaws } from '../../../src/sim/devices/flaws.js';
import { simGps } from '../../../src/sim/devices/gps.js';
import { InertialElements } from '../../../src/sim/devices/inertial.js';
import { Random } from '../../../src/sim/random.js';
import { ballAt, NONE, PERFECT } from '../../hardware/devices/bench.js';
import { about, conditionsFor, correlation } from '../support.js';

const CHEAP = conditionsFor('weather = "breeze"').flaws;

/** A perfect sensor's parts, but for the named flaws, which are as large as on a day outdoors. */
function partsWith(names, truth, more = {}) {
  const random = new Random(1);
  const chosen = Object.fromEntries(names.map((name) => [name, CHEAP[name]]));
  const flaws = { ...usualFlaws({}, random.fork('flaws')), ...PERFECT, ...chosen, ...more };
  return { clock: new SimClock(), random, truth, flaws, lies: new Map() };
}

describe('the GPS', () => {
  function listen(forS, speedMps, more) {
    const truth = { pose: () => ({ positionM: NONE, velocityMps: { x: speedMps, y: 0 }, headingRad: 0 }) };
    const parts = partsWith(['gpsWanderM', 'gpsWanderS', 'gpsSpeedNoiseMps', 'gpsDelayS'], truth, more);
    const fixes = [];
    function sendText(text) {
      const [, time, , lat, side, , , knots, course] = text.split(',');
      const northM = Number(lat) * 1852 * (side === 'N' ? 1 : -1);
      const lateS = (parts.clock.nowS() - Number(time.slice(4))) % 60;
      fixes.push({ northM, speedMps: (knots * 1852) / 3600, course, lateS });
    }
    simGps(parts, { delayS: 0.1 }, { latRad: 0, lonRad: 0 }, { sendText });
    parts.clock.advance(forS);
    return fixes;
  }

  test('wanders 1.4 m on each axis over 60 s, and its speed is off by 0.1 m/s', () => {
    const fixes = listen(20_000, 1, { gpsHz: 0.5 });
    const northM = fixes.map((fix) => fix.northM);
    expect(spread(northM)).toSatisfy(about(1.4));
    expect(correlation(northM, 30)).toSatisfy(about(1 / Math.E, 0.3));
    expect(spread(fixes.map((fix) => fix.speedMps))).toSatisfy(about(0.1));
  });

  test.each([5, 1])('sends %i fixes a second, 0.25 s late, with no course below 0.1 m/s', (hz) => {
    const fixes = listen(40, 0, conditionsFor(`sensors.gps_hz = ${hz}`).flaws);
    expect(fixes.length).toSatisfy(about(40 * hz, 0.03));
    expect(fixes[3].lateS).toSatisfy(about(0.25, 0.05));
    const hasCourse = (keep) =>
      new Set(fixes.filter(({ speedMps }) => keep(speedMps)).map(({ course }) => course !== ''));
    expect([hasCourse((mps) => mps < 0.099), hasCourse((mps) => mps > 0.101)]).toEqual([
      new Set([false]),
      new Set([true]),
    ]);
  });
});

describe('the IMU', () => {
  function imuWith(names, { gyroRadps = NONE, motor = 0 } = {}) {
    const truth = {
      inertial: () => ({ gyroRadps, accelMps2: NONE }),
      motorSpeeds: () => [motor, 0.97 * motor],
    };
    const parts = partsWith(names, truth);
    const elements = new InertialElements(parts, { forward: '+x', up: '+z' });
    return (afterS = 0.001) => {
      parts.clock.advance(afterS);
      elements.measure(0);
      return [...elements.reading];
    };
  }

  test('has a scale error of 3%', () => {
    const reading = imuWith(['imuScaleShare'], { gyroRadps: { x: 1, y: 1, z: 1 } })();
    for (const radps of reading.slice(3)) expect(Math.abs(radps - 1)).toBeCloseTo(0.03, 6);
  });

  test('sits 2.5 degrees askew', () => {
    const trace = ['x', 'y', 'z'].reduce(
      (sum, axis, i) => sum + imuWith(['imuAskewRad'], { gyroRadps: { ...NONE, [axis]: 1 } })()[3 + i],
      0,
    );
    expect(toDeg(Math.acos((trace - 1) / 2))).toBeCloseTo(2.5, 1);
  });

  test('has an offset of 0.4 m/s2, and drifts 0.5 degrees/s as it warms', () => {
    const read = imuWith(['accelOffsetMps2', 'gyroDriftRadps']);
    const [cold, warm] = [read(), read(600)];
    expect(Math.hypot(...cold.slice(0, 3))).toBeCloseTo(0.4, 6);
    expect([cold, warm].map((reading) => Math.abs(toDeg(reading[5])).toFixed(2))).toEqual(['0.00', '0.50']);
  });

  test('feels 2 m/s2 and 3 degrees/s from the motors, at up to 130 Hz', () => {
    const names = ['vibrationMps2', 'vibrationRadps'];
    const read = imuWith(names, { motor: 1 });
    const readings = Array.from({ length: 2000 }, () => read());
    expect(spread(readings.map((reading) => reading[0]))).toSatisfy(about(2, 0.05));
    expect(spread(readings.map((reading) => reading[5]))).toSatisfy(about(toRad(3), 0.05));
    const cycles = readings.filter((reading, i) => reading[0] > 0 && readings[i - 1]?.[0] <= 0).length;
    expect(cycles / 2).toSatisfy(about(130, 0.05));
    expect(Math.hypot(...imuWith(names)())).toBe(0);
  });
});

describe('the blob camera', () => {
  const FRAMES_PER_S = 20;

  function film(names, forS, ball = ballAt(1)) {
    const parts = partsWith(names, { view: () => [ball] });
    const frames = [];
    const exposed = ({ blobs, readableAtS }) =>
      frames.push({ blob: blobs[0], lateS: readableAtS - parts.clock.nowS() });
    new Camera(parts, { widthPx: 316, heightPx: 208, horizontalFovRad: toRad(60) }, FRAMES_PER_S, {
      exposed,
    });
    parts.clock.advance(forS);
    return frames;
  }

  test.each([
    ['lightSlowShare', 0.07, 5],
    ['lightFastShare', 0.03, 0.2],
  ])('sees a size that wanders with the light: %s is %f over %f s', (name, share, overS) => {
    const widths = film([name], 400 * overS).map(({ blob }) => blob.widthPx);
    expect(spread(widths) / mean(widths)).toSatisfy(about(share, 0.15));
    expect(correlation(widths, overS * FRAMES_PER_S)).toSatisfy(about(1 / Math.E, 0.3));
  });

  test('is 80 ms late, and draws the edge of the picture in', () => {
    const [plain, bent] = [[], ['barrel', 'cameraDelayS']].map(
      (names) => film(names, 0.1, ballAt(3, -0.45))[0],
    );
    expect(bent.lateS).toBeCloseTo(0.08, 6);
    expect(1 - (bent.blob.xPx - 158) / (plain.blob.xPx - 158)).toSatisfy(
      about(0.1 * Math.tan(0.45) ** 2, 0.35),
    );
    expect(bent.blob.widthPx).toBeLessThan(plain.blob.widthPx);
  });

  test('is blind for 0.3 to 2 s, about every 12 s', () => {
    const seen = film(['blindEveryS'], 600).map(({ blob }) => (blob ? ' ' : 'x'));
    const spellsS = seen
      .join('')
      .match(/x+(?= )/g)
      .map((spell) => spell.length / FRAMES_PER_S);
    expect(600 / spellsS.length).toSatisfy(about(12, 0.15));
    expect(Math.min(...spellsS)).toSatisfy(about(0.4, 0.3));
    expect(Math.max(...spellsS)).toSatisfy(about(1.95, 0.06));
  });

  test('sees a reflection of half the height, give or take a quarter, below the ball', () => {
    const blobs = film(['reflectionShare'], 100, ballAt(1.2)).map(({ blob }) => blob);
    const shares = blobs.map(({ widthPx, heightPx }) => heightPx / widthPx - 1);
    expect(mean(shares)).toSatisfy(about(0.5));
    expect(Math.min(...shares)).toSatisfy(about(0.25));
    expect(Math.max(...shares)).toSatisfy(about(0.75));
    expect(spread(blobs.map(({ yPx, heightPx }) => yPx - heightPx / 2))).toBeLessThan(0.5);
  });
});
