import geomagnetism from 'geomagnetism';
import { inverse, Matrix } from 'ml-matrix';
import type { LatLon } from '../../../control/math/geo.js';
import { toDeg, toRad, TURN_RAD } from '../../../control/math/scalar.js';
import { addScaled3, cross3 } from '../../../control/math/space.js';
import type { Vec3 } from '../../../control/math/vector.js';
import type { ChipAxis, CompassConfig } from '../../../hardware/config.js';
import { afterYaw } from '../../world/axes.js';
import type { SimSensorParts } from '../parts.js';

// The day that the simulated GPS reports.
const DATE = new Date('2026-06-01');

const triple = ({ x, y, z }: Vec3): number[] => [x, y, z];

function unit(axis: ChipAxis): Vec3 {
  const part = (name: string) => (axis.endsWith(name) ? Number(`${axis.charAt(0)}1`) : 0);
  return { x: part('x'), y: part('y'), z: part('z') };
}

/** East, north and up. */
export function simEarthFieldUt({ latRad, lonRad }: LatLon): Vec3 {
  const { x: north, y: east, z: down } = geomagnetism.model(DATE).point([toDeg(latRad), toDeg(lonRad)]);
  return { x: east / 1000, y: north / 1000, z: -down / 1000 };
}

/** What a compass's sensing elements feel, in right-handed chip axes. The craft has the iron that its rig describes. */
export class Magnetometer {
  private readonly earthUt: Vec3;
  /** From the field along the mount's forward, left and up to what the chip feels of it. */
  private readonly response: number[][];
  private readonly ways: Readonly<Record<'steel' | 'magnet' | 'motors', Vec3>>;

  constructor(
    private readonly parts: SimSensorParts,
    private readonly config: CompassConfig,
    place: LatLon,
  ) {
    this.earthUt = simEarthFieldUt(place);
    const [forward, up] = [unit(config.forward), unit(config.up)];
    const left = config.mirrored ? cross3(forward, up) : cross3(up, forward);
    const axes = new Matrix([forward, left, up].map(triple)).transpose();
    this.response = inverse(new Matrix(config.softIron.map(triple)))
      .mmul(axes)
      .to2DArray();
    // Mostly level, since that is the part of a stray field that turns the needle.
    const way = (name: string): Vec3 => {
      const random = parts.random.fork(name);
      const [aroundRad, upRad] = [random.between(0, TURN_RAD), random.between(-0.6, 0.6)];
      return {
        x: Math.cos(aroundRad) * Math.cos(upRad),
        y: Math.sin(aroundRad) * Math.cos(upRad),
        z: Math.sin(upRad),
      };
    };
    this.ways = { steel: way('steel'), magnet: way('magnet'), motors: way('motors') };
  }

  /** Microtesla on x, y and z. */
  measure(): number[] {
    const { truth, lies, flaws, random } = this.parts;
    const { config, ways } = this;
    const outsideUt = addScaled3(this.earthUt, ways.steel, lies.get('compass-disturbed') ?? 0);
    const { fieldUt, currentShare } = truth.magnetic(outsideUt);
    const motorsUt = currentShare * (lies.get('compass-motors') ?? flaws.compassMotorUt);
    const withMagnetUt = addScaled3(fieldUt, ways.magnet, lies.get('compass-magnet') ?? 0);
    const aboardUt = addScaled3(withMagnetUt, ways.motors, motorsUt);
    const { x, y, z } = afterYaw(aboardUt, config.yawRad + toRad(lies.get('compass-turned') ?? 0));
    const across = lies.has('compass-mirrored') ? -y : y;
    const offsetUt = triple(addScaled3(config.hardIronUt, flaws.compassOffsetUt, 1));
    return this.response.map(
      ([a = 0, b = 0, c = 0], axis) =>
        a * x + b * across + c * z + (offsetUt[axis] ?? 0) + random.normal(flaws.compassNoiseUt),
    );
  }
}
