import { z } from 'zod';
import { DRIVING_MODES } from '../control/inputs.js';
import { MAX_DRAWN_WAYPOINTS, SPEEDS, type Request } from './messages.js';

const stick = z.number().min(-1).max(1);
const key = z.number().min(0).max(1);
const share = z.number().min(0).max(1);
const metres = z.number().min(-10_000).max(10_000);
const place = z.object({ x: metres, y: metres });
const name = z.string().max(1000);

const action = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['arm', 'reset', 'set-home']) }),
  z.object({
    kind: z.literal('mode'),
    mode: z.enum(DRIVING_MODES),
  }),
  z.object({
    kind: z.literal('path'),
    shape: z.object({
      kind: z.literal('waypoints'),
      waypoints: z.array(place).min(3).max(MAX_DRAWN_WAYPOINTS),
      origin: z.null(),
    }),
  }),
]);

const request: z.ZodType<Request> = z.discriminatedUnion('kind', [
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
  z.object({ kind: z.literal('stop') }),
  z.object({ kind: z.literal('leave'), why: z.enum(['hidden', 'closed']) }),
  z.object({ kind: z.literal('pause'), paused: z.boolean() }),
  z.object({ kind: z.literal('speed'), speed: z.literal(SPEEDS) }),
  z.object({ kind: z.literal('seek'), timeS: z.number() }),
  z.object({ kind: z.literal('fault'), name, on: z.boolean() }),
  z.object({ kind: z.literal('marker'), index: z.int().min(0), positionM: place }),
  z.object({ kind: z.literal('choose'), rig: name, scenario: name, weather: name }),
  z.object({ kind: z.literal('teach'), xShare: share, yShare: share, seenMs: z.number() }),
]);

/** Null for anything that our page would not send. */
export function parseRequest(text: string): Request | null {
  try {
    return request.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
