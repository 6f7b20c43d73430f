import * as z from 'zod';
import { DRIVING_MODES } from '../control/inputs.js';
import { HOMING_RANGES } from '../control/laws/homing-parameters.js';
import { toRad } from '../control/math/scalar.js';
import { MAX_WAYPOINTS } from '../control/paths/limits.js';
import { MAX_WAIT_S, MISSION_ENDS } from '../control/paths/route.js';
import { MAX_DRAWN_WAYPOINTS, SPEEDS, type Ping, type Request } from './messages.js';
import { ROWS_PER_PART } from './packed-route.js';

const stick = z.number().min(-1).max(1);
const key = z.number().min(0).max(1);
const share = z.number().min(0).max(1);
const name = z.string().max(1000);

// These only have to be places. Control refuses one that is too far away, and says so.
const mapM = z.number().min(-1e8).max(1e8);
const place = z.object({ x: mapM, y: mapM });
const latDeg = z.number().min(-90).max(90);
const lonDeg = z.number().min(-180).max(180);
const speedMps = z.number().min(0);
const waitS = z.number().min(0).max(MAX_WAIT_S);
const waypointRow = z.union([
  z.tuple([z.literal(0), mapM, mapM, speedMps, waitS]),
  z.tuple([z.literal(1), latDeg, lonDeg, speedMps, waitS]),
]);

const parameter = ([min, max]: readonly [number, number], size = (value: number) => value) =>
  z.number().min(size(min)).max(size(max)).nullable();
const homingParameters = z.object({
  law: z.enum(['steering', 'turn-rate']),
  speedMps: parameter(HOMING_RANGES.speedMps),
  steerForceMps2: parameter(HOMING_RANGES.steerForceMps2),
  rotateSpeedRadps: parameter(HOMING_RANGES.rotateSpeedDps, toRad),
});

// Only what is listed here gets through. `fence` and `homing` must never be: a real craft takes them from its files.
const action = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['arm', 'reset', 'set-home']) }),
  z.object({
    kind: z.literal('mode'),
    mode: z.enum(DRIVING_MODES),
  }),
  z.object({ kind: z.literal('goto'), xM: mapM, yM: mapM }),
  z.object({
    kind: z.literal('path'),
    shape: z.object({
      kind: z.literal('waypoints'),
      waypoints: z.array(place).min(3).max(MAX_DRAWN_WAYPOINTS),
      origin: z.null(),
    }),
  }),
]);

const request: z.ZodType<Request | Ping> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('move'),
    controls: z.object({
      thrust: stick,
      turn: stick,
      leftKey: key,
      rightKey: key,
      aimPan: stick,
      aimTilt: stick,
    }),
    seenMs: z.number(),
  }),
  z.object({ kind: z.literal('act'), action, seenMs: z.number() }),
  z.object({
    kind: z.literal('route-part'),
    from: z.int().min(0),
    count: z.int().min(1).max(MAX_WAYPOINTS),
    rows: z.array(waypointRow).min(1).max(ROWS_PER_PART),
    end: z.enum(MISSION_ENDS),
    seenMs: z.number(),
  }),
  z.object({ kind: z.literal('stop') }),
  z.object({ kind: z.literal('leave'), why: z.enum(['hidden', 'closed', 'slow', 'hung']) }),
  z.object({ kind: z.literal('ping'), sentMs: z.number() }),
  z.object({ kind: z.literal('pause'), paused: z.boolean() }),
  z.object({ kind: z.literal('speed'), speed: z.literal(SPEEDS) }),
  z.object({ kind: z.literal('seek'), timeS: z.number() }),
  z.object({ kind: z.literal('fault'), name, on: z.boolean() }),
  z.object({ kind: z.literal('marker'), index: z.int().min(0), positionM: place }),
  z.object({ kind: z.literal('homing'), parameters: homingParameters }),
  z.object({ kind: z.literal('demonstrate') }),
  z.object({ kind: z.literal('choose'), rig: name, scenario: name, weather: name }),
  z.object({ kind: z.literal('teach'), xShare: share, yShare: share, seenMs: z.number() }),
]);

/** Null for anything that our page would not send. */
export function parseRequest(text: string): Request | Ping | null {
  try {
    return request.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
