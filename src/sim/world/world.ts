import { GRAVITY_MPS2, wrapAngle } from '../../control/math/scalar.js';
import { add, angleOf, length, subtract, ZERO, type Vec2, type Vec3 } from '../../control/math/vector.js';
import type { Clock } from '../../hardware/host.js';
import type { ObjectInView, SensorTruth } from '../devices/truth.js';
import { Random } from '../random.js';
import { afterPitch, afterRoll, afterYaw } from './axes.js';
import { Battery } from './battery.js';
import { Chop, FLAT } from './chop.js';
import { ImposedAngle, type Swing } from './deck.js';
import { Hull } from './hull.js';
import { axesOf, type Outlook } from './outlook.js';
import { glide, still, type Route } from './routes.js';
import { blocks, solidsOf, type Obstacle, type Solid, type Wall } from './scenery.js';
import { Servo } from './servo.js';
import type { CraftAsBuilt, MarkerSetting, WorldSetting } from './setting.js';
import { STEP_S } from './step.js';
import { Thruster } from './thruster.js';
import type { MarkerTruth, Truth } from './truth.js';
import { Wind } from './wind.js';

interface SimMarker {
  readonly id: number;
  readonly heightM: number;
  sizeM: number;
  route: Route;
  setOffAtS: number;
  hidden: boolean;
}

/**
 * The craft and all around it. Pulses on pins drive it, and it knows nothing of the controller.
 * It has no timer: it catches up with the clock whenever it is touched or looked at.
 */
export class World implements SensorTruth {
  readonly left: Thruster;
  readonly right: Thruster;
  readonly battery: Battery;
  /** It was switched on adrift. */
  readonly afloat: boolean;
  /** Each ESC's signal lead is on the other's pin. */
  escsSwapped = false;
  private readonly pan: Servo;
  private readonly tilt: Servo;
  private readonly hull: Hull;
  private readonly roll = new ImposedAngle();
  private readonly pitch = new ImposedAngle();
  private readonly yaw = new ImposedAngle();
  private readonly markers: SimMarker[];
  private readonly walls: readonly Wall[];
  private readonly obstacles: readonly Obstacle[];
  private readonly solids: readonly Solid[];
  private readonly wind: Wind | null;
  private readonly chop: Chop | null;
  private readonly downhillMps2: Vec2;
  private currentMps: Vec2;
  private streamMps = ZERO;
  private moored: boolean;
  private held = false;
  private handRadps: number | null = null;
  private steps = 0;

  constructor(
    private readonly clock: Pick<Clock, 'nowS'>,
    private readonly craft: CraftAsBuilt,
    setting: WorldSetting = {},
    random = new Random(1),
  ) {
    const { control, hardware } = craft;
    const errors = setting.actuatorErrors;
    this.left = new Thruster('left', control.thrusters, hardware.escs, errors?.left);
    this.right = new Thruster('right', control.thrusters, hardware.escs, errors?.right);
    this.pan = new Servo(control.turret.pan, hardware.pan, errors?.pan);
    this.tilt = new Servo(control.turret.tilt, hardware.tilt, errors?.tilt);
    this.battery = new Battery(control.battery, errors?.supply);
    this.walls = setting.walls ?? [];
    this.obstacles = setting.obstacles ?? [];
    this.solids = solidsOf(this.walls, this.obstacles);
    this.hull = new Hull(control.craft, this.solids, setting);
    this.hull.place(setting.startM ?? ZERO, setting.headingRad ?? 0);
    this.currentMps = setting.currentMps ?? ZERO;
    this.wind = setting.wind ? new Wind(setting.wind, random.fork('wind')) : null;
    this.chop = setting.chop ? new Chop(setting.chop, this.hull.radiusM, random.fork('chop')) : null;
    this.downhillMps2 = setting.downhillMps2 ?? ZERO;
    this.afloat = setting.afloat ?? false;
    this.moored = (setting.moored ?? false) && !this.afloat;
    const setOffAtS = setting.moored ? Infinity : 0;
    this.markers = (setting.markers ?? []).map((marker) => ({ ...marker, setOffAtS, hidden: false }));
  }

  /** A pulse has just ended on a pin of the board. */
  pulse(pin: number, widthUs: number): void {
    const nowS = this.catchUp();
    const { left, right, escsSwapped } = this;
    if (pin === left.pin) (escsSwapped ? right : left).esc.pulse(widthUs, nowS);
    else if (pin === right.pin) (escsSwapped ? left : right).esc.pulse(widthUs, nowS);
    else if (pin === this.pan.pin) this.pan.pulse(widthUs);
    else if (pin === this.tilt.pin) this.tilt.pulse(widthUs);
  }

  inertial(): { gyroRadps: Vec3; accelMps2: Vec3 } {
    this.catchUp();
    const { hull, chop, downhillMps2 } = this;
    const pitchRadps = this.pitch.rateRadps + (chop?.pitchRadps ?? 0);
    const rollRadps = this.roll.rateRadps + (chop?.rollRadps ?? 0);
    const turning = afterPitch({ x: 0, y: pitchRadps, z: hull.yawRateRadps }, this.pitchRad);
    return {
      gyroRadps: afterRoll({ x: turning.x + rollRadps, y: turning.y, z: turning.z }, this.rollRad),
      // An accelerometer cannot feel gravity's pull, so a puck that slides freely down a slope reads level.
      accelMps2: this.inBodyAxes({
        x: hull.axMps2 - downhillMps2.x,
        y: hull.ayMps2 - downhillMps2.y,
        z: GRAVITY_MPS2 + (chop?.heaveMps2 ?? 0),
      }),
    };
  }

  motorSpeeds(): number[] {
    this.catchUp();
    return [this.left.speedShare, this.right.speedShare];
  }

  magnetic(fieldUt: Vec3): { fieldUt: Vec3; currentShare: number } {
    this.catchUp();
    const currentShare = (this.left.esc.throttle ** 2 + this.right.esc.throttle ** 2) / 2;
    return { fieldUt: this.inBodyAxes(fieldUt), currentShare };
  }

  view(): ObjectInView[] {
    this.catchUp();
    const objects: ObjectInView[] = [];
    this.markers.forEach((marker, key) => {
      const positionM = this.positionOf(marker);
      if (!this.inSight(marker, positionM)) return;
      objects.push({ id: marker.id, key, offsetM: this.fromLens(marker, positionM), sizeM: marker.sizeM });
    });
    return objects;
  }

  /** For a camera that draws pictures. */
  outlook(): Outlook {
    const timeS = this.catchUp();
    const { hull, chop, solids } = this;
    const body = axesOf((v) => this.inBodyAxes(v));
    const lens = this.craft.control.camera?.offsetM ?? { x: 0, y: 0, z: 0 };
    const out = (axis: keyof Vec3) =>
      body.ahead[axis] * lens.x + body.left[axis] * lens.y + body.up[axis] * lens.z;
    const atM = { x: hull.xM + out('x'), y: hull.yM + out('y'), z: (chop?.ride.heaveM ?? 0) + out('z') };
    const markers = this.markers.flatMap((marker, key) => {
      const positionM = this.positionOf(marker);
      if (!this.inSight(marker, positionM)) return [];
      const surfaceM = chop?.surfaceM(positionM) ?? 0;
      const centreM = { x: positionM.x, y: positionM.y, z: marker.heightM + surfaceM };
      return { id: marker.id, key, centreM, sizeM: marker.sizeM, surfaceM };
    });
    const axes = axesOf((v) => this.inTurretAxes(this.inBodyAxes(v)));
    return { timeS, viewpoint: { atM, ...axes }, markers, solids };
  }

  pose(): { positionM: Vec2; velocityMps: Vec2; headingRad: number } {
    this.catchUp();
    const { xM, yM, vxMps, vyMps, headingRad } = this.hull;
    return { positionM: { x: xM, y: yM }, velocityMps: { x: vxMps, y: vyMps }, headingRad };
  }

  truth(): Truth {
    const timeS = this.catchUp();
    const { hull, left, right } = this;
    const { positionM, velocityMps, headingRad } = this.pose();
    const markers = this.markers.map((marker) => this.truthOf(marker));
    return {
      timeS,
      positionM,
      velocityMps,
      speedMps: length(velocityMps),
      headingRad,
      yawRateRadps: hull.yawRateRadps,
      rollRad: this.rollRad,
      pitchRad: this.pitchRad,
      panRad: this.pan.angleRad,
      tiltRad: this.tilt.angleRad,
      left: { forceN: left.forceN, throttle: left.esc.throttle, pulseUs: left.esc.widthUs },
      right: { forceN: right.forceN, throttle: right.esc.throttle, pulseUs: right.esc.widthUs },
      escsNeutral: left.esc.throttle === 0 && right.esc.throttle === 0,
      batteryV: this.battery.volts,
      markers,
      rangeM: markers[0]?.rangeM ?? null,
      touching: hull.touching,
      collisions: hull.collisions,
      hardestHitMps: hull.hardestHitMps,
      hullRadiusM: hull.radiusM,
      currentMps: this.currentMps,
      windMps: this.wind?.velocityMps ?? ZERO,
      walls: this.walls,
      obstacles: this.obstacles,
    };
  }

  /** Lets the craft go, and sets the markers off. */
  castOff(): void {
    const nowS = this.catchUp();
    this.moored = false;
    for (const marker of this.markers) marker.setOffAtS = Math.min(marker.setOffAtS, nowS);
  }

  /** Holds the hull still, as a hand or a clump of weed would. */
  hold(held: boolean): void {
    this.catchUp();
    this.held = held;
  }

  place(positionM: Vec2, headingRad: number): void {
    this.catchUp();
    this.hull.place(positionM, headingRad);
  }

  setCurrent(currentMps: Vec2): void {
    this.catchUp();
    this.currentMps = add(currentMps, this.streamMps);
  }

  /** A stream on top of the current, in place of any earlier one. */
  setStream(streamMps: Vec2): void {
    const currentMps = subtract(this.currentMps, this.streamMps);
    this.streamMps = streamMps;
    this.setCurrent(currentMps);
  }

  /** Positive roll lifts the left side, and positive pitch dips the bow. It takes about a second. */
  lean(rollRad: number, pitchRad: number): void {
    this.catchUp();
    this.roll.leanRad = rollRad;
    this.pitch.leanRad = pitchRad;
  }

  /** Rocks the deck. A swing in yaw turns the hull, whatever the thrusters do. */
  swing(axis: 'roll' | 'pitch' | 'yaw', swing: Swing | null): void {
    this.catchUp();
    this[axis].setSwing(swing);
  }

  /** Turns the hull on the spot at a steady rate, as a person would. Null lets go. */
  turnByHand(rateRadps: number | null): void {
    this.catchUp();
    this.handRadps = rateRadps;
    this.hull.yawRateRadps = rateRadps ?? 0;
  }

  /** Connects or disconnects the ESCs' battery. */
  powerEscs(on: boolean): void {
    this.catchUp();
    this.left.esc.power(on);
    this.right.esc.power(on);
  }

  /** Takes a marker off its route and carries it to a place: at once, unless a speed is given. */
  moveMarker(index: number, toM: Vec2, speedMps = Infinity): void {
    const marker = this.markers[index];
    if (!marker || !Number.isFinite(toM.x + toM.y)) return;
    const nowS = this.catchUp();
    marker.route = speedMps > 0 ? glide(this.positionOf(marker), toM, speedMps) : still(toM);
    marker.setOffAtS = nowS;
  }

  changeMarker(index: number, change: { readonly hidden?: boolean; readonly sizeM?: number }): void {
    const marker = this.markers[index];
    if (marker) Object.assign(marker, change);
  }

  /** Returns the new marker's index. */
  addMarker(marker: MarkerSetting): number {
    return this.markers.push({ ...marker, setOffAtS: this.catchUp(), hidden: false }) - 1;
  }

  /** Call this before changing a thruster or the battery directly. Returns the time. */
  catchUp(): number {
    const nowS = this.clock.nowS();
    // The margin keeps rounding from losing a step that is due exactly now.
    while ((this.steps + 1) * STEP_S <= nowS + 1e-9) this.step(++this.steps * STEP_S);
    return nowS;
  }

  private step(timeS: number): void {
    const { left, right, hull, battery, yaw, wind, chop, currentMps } = this;
    left.step(timeS, battery.thrustShare);
    right.step(timeS, battery.thrustShare);
    battery.step((left.esc.throttle ** 2 + right.esc.throttle ** 2) / 2);
    this.pan.step();
    this.tilt.step();
    this.roll.step();
    this.pitch.step();
    wind?.step(timeS);
    chop?.step(timeS, hull);

    const headingRad = hull.headingRad;
    const torqueNm = ((right.forceN - left.forceN) * this.craft.control.thrusters.separationM) / 2;
    if (this.held || this.moored || !this.craft.control.hasThrusters) hull.stepHeld();
    else
      hull.step(left.forceN + right.forceN, torqueNm, {
        currentMps,
        ride: chop?.ride ?? FLAT,
        windMps: wind?.velocityMps,
      });
    if (this.handRadps !== null) {
      hull.yawRateRadps = this.handRadps;
      hull.headingRad = headingRad + this.handRadps * STEP_S;
    } else if (yaw.swinging) {
      yaw.step();
      hull.yawRateRadps = yaw.rateRadps;
      hull.headingRad = headingRad + yaw.rateRadps * STEP_S;
    }
  }

  private get rollRad(): number {
    return this.roll.angleRad + (this.chop?.ride.rollRad ?? 0);
  }

  private get pitchRad(): number {
    return this.pitch.angleRad + (this.chop?.ride.pitchRad ?? 0);
  }

  private positionOf(marker: SimMarker): Vec2 {
    return marker.route(Math.max(0, this.steps * STEP_S - marker.setOffAtS));
  }

  private inBodyAxes(v: Vec3): Vec3 {
    return afterRoll(afterPitch(afterYaw(v, this.hull.headingRad), this.pitchRad), this.rollRad);
  }

  private inSight(marker: SimMarker, toM: Vec2): boolean {
    const sight = { fromM: { x: this.hull.xM, y: this.hull.yM }, toM };
    return !marker.hidden && !this.solids.some((solid) => blocks(solid, sight));
  }

  private fromLens(marker: SimMarker, { x, y }: Vec2): Vec3 {
    const liftM = this.chop ? this.chop.surfaceM({ x, y }) - this.chop.ride.heaveM : 0;
    const body = this.inBodyAxes({ x: x - this.hull.xM, y: y - this.hull.yM, z: marker.heightM + liftM });
    const lens = this.craft.control.camera?.offsetM;
    const offsetM = lens ? { x: body.x - lens.x, y: body.y - lens.y, z: body.z - lens.z } : body;
    return this.inTurretAxes(offsetM);
  }

  private inTurretAxes(body: Vec3): Vec3 {
    // Tilt is positive upward, the opposite of pitch.
    return afterPitch(afterYaw(body, this.pan.angleRad), -this.tilt.angleRad);
  }

  private truthOf(marker: SimMarker): MarkerTruth {
    const { camera } = this.craft.control;
    const positionM = this.positionOf(marker);
    const awayM = { x: positionM.x - this.hull.xM, y: positionM.y - this.hull.yM };
    const { x, y, z } = this.fromLens(marker, positionM);
    const inPicture =
      camera !== null &&
      Math.abs(y) < x * Math.tan(camera.horizontalFovRad / 2) &&
      Math.abs(z) < x * Math.tan(camera.verticalFovRad / 2);
    return {
      id: marker.id,
      positionM,
      heightM: marker.heightM,
      sizeM: marker.sizeM,
      rangeM: length(awayM),
      bearingRad: wrapAngle(angleOf(awayM) - this.hull.headingRad),
      inView: inPicture && this.inSight(marker, positionM),
      aimErrorRad: Math.atan2(Math.sqrt(y * y + z * z), x),
      hidden: marker.hidden,
    };
  }
}
