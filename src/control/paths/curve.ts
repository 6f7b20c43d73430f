import type { PathShape } from '../config.js';
import { clamp } from '../math/scalar.js';
import { cross, dot, length, subtract, unit, type Vec2 } from '../math/vector.js';
import { cutIntoArcs, endOf, indexAt, lengthBetween, type Arc } from './arcs.js';
import { cyclicPieces } from './cyclic.js';
import { chordTree, nearestInWindow, nearestOnLap, type ChordTree } from './nearest.js';
import { around, type Piece, type Work } from './parametric.js';
import { splinePieces } from './spline.js';

export interface CurvePoint {
  readonly positionM: Vec2;
  /** A unit vector along the direction of travel. */
  readonly tangent: Vec2;
  /** One over the turn's radius, left positive. Always finite. */
  readonly curvaturePerM: number;
}

/** A closed curve, addressed by the distance along it. Any distance will do: it wraps round. */
export interface Curve {
  readonly lengthM: number;
  /** Searches the whole curve when first read, so it is not for use inside a tick. */
  readonly tightestTurn: { readonly radiusM: number; readonly alongM: number };
  at(alongM: number): CurvePoint;
  /**
   * How far along the curve its nearest point lies. With a window, only that stretch is searched and the answer
   * lies inside it, unwrapped: that is quick, and keeps to the right branch where a figure of eight crosses itself.
   */
  nearestAlongM(pointM: Vec2, window?: { readonly fromM: number; readonly toM: number }): number;
}

// Stands for a cusp, which has no radius at all.
const MAX_CURVATURE_PER_M = 1e9;

// About a millisecond on a desktop computer. Counting work, not time, keeps a simulation repeatable.
const WORK_PER_SLICE = 4000;

// A cache only: a shape's curve is the same whenever it is measured, so `step` stays pure.
const measured = new WeakMap<PathShape, Curve | RangeError>();

/** Measures each shape once. Throws a RangeError that names the fix if the shape makes no loop. */
export function curveOf(shape: PathShape): Curve {
  const slices = measureInSlices(shape);
  let result = measured.get(shape);
  while (!result) result = slices.next().value;
  if (result instanceof RangeError) throw result;
  return result;
}

/** Does the work of `curveOf` ahead of time, a bounded slice at each call of `next`. */
export function* measureInSlices(shape: PathShape): Generator<undefined, Curve | RangeError> {
  const work = measure(shape);
  let result = measured.get(shape);
  try {
    for (let spent = 0; !result;) {
      const next = work.next();
      if (next.done) result = next.value;
      else if ((spent += next.value) >= WORK_PER_SLICE) {
        spent = 0;
        yield;
      }
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    result = error;
  }
  measured.set(shape, result);
  return result;
}

function* measure(shape: PathShape): Work<Curve> {
  const arcs = yield* shape.kind === 'waypoints'
    ? cutIntoArcs(yield* splinePieces(shape.waypoints), 1)
    : cutIntoArcs(cyclicPieces({ ...shape, speedModifier: 1 }), (shape.x.length + shape.y.length) / 2);
  const lengthM = endOf(arcs);
  if (!(lengthM > 1e-12 && lengthM < Infinity)) {
    throw new RangeError('The path is too short or too long to drive. Check its values and their units.');
  }
  return curveOver(arcs, yield* chordTree(arcs));
}

function curveOver(arcs: readonly Arc[], tree: ChordTree): Curve {
  const lengthM = endOf(arcs);
  let tightest: Curve['tightestTurn'] | undefined;

  function at(alongM: number): CurvePoint {
    const wrappedM = alongM - lengthM * Math.floor(alongM / lengthM);
    const arc = around(arcs, indexAt(arcs, wrappedM));
    return pointOn(arc.piece, parameterAt(arc, wrappedM - arc.startM));
  }

  function nearestAlongM(pointM: Vec2, window?: { fromM: number; toM: number }): number {
    const fromM = window?.fromM ?? 0;
    const toM = Math.min(window?.toM ?? lengthM, fromM + lengthM);
    let alongM = window ? nearestInWindow(arcs, pointM, fromM, toM) : nearestOnLap(arcs, tree, pointM);
    // Newton's method on the true curve. Near a bend's centre every point is as near, so the step is held back.
    for (let i = 0; i < 3; i++) {
      const { positionM, tangent, curvaturePerM } = at(alongM);
      const offsetM = subtract(pointM, positionM);
      alongM += dot(offsetM, tangent) / Math.max(1 - curvaturePerM * cross(tangent, offsetM), 0.5);
      if (window) alongM = clamp(alongM, fromM, toM);
    }
    return window ? alongM : alongM - lengthM * Math.floor(alongM / lengthM);
  }

  return {
    lengthM,
    get tightestTurn() {
      return (tightest ??= tightestTurn(arcs));
    },
    at,
    nearestAlongM,
  };
}

function parameterAt(arc: Arc, intoM: number): number {
  const { piece, from, to } = arc;
  let parameter = from + ((to - from) * intoM) / arc.lengthM;
  // The guess is within a few per cent, and each of Newton's steps squares the error.
  for (let i = 0; i < 2; i++) {
    const speed = length(piece.at(parameter).first);
    if (speed === 0) break;
    parameter = clamp(parameter + (intoM - lengthBetween(piece, from, parameter)) / speed, from, to);
  }
  return parameter;
}

function pointOn(piece: Piece, parameter: number): CurvePoint {
  const { position, first, second } = piece.at(parameter);
  const speed = length(first);
  if (speed < 1e-12) {
    // At a cusp the curve sets off again along its acceleration.
    const tangent = length(second) > 0 ? unit(second) : { x: 1, y: 0 };
    return { positionM: position, tangent, curvaturePerM: MAX_CURVATURE_PER_M };
  }
  const curvaturePerM = cross(first, second) / (speed * speed * speed);
  return {
    positionM: position,
    tangent: { x: first.x / speed, y: first.y / speed },
    curvaturePerM: clamp(curvaturePerM, -MAX_CURVATURE_PER_M, MAX_CURVATURE_PER_M),
  };
}

function tightestTurn(arcs: readonly Arc[]): Curve['tightestTurn'] {
  let tightest = { radiusM: Infinity, alongM: 0 };
  for (const { piece, from, to, startM, lengthM } of arcs) {
    // A path that runs to and fro along a line has no curvature, and yet turns on the spot.
    const reverses = dot(piece.at(from).first, piece.at(to).first) <= 0;
    for (const share of [0, 0.25, 0.5, 0.75]) {
      const radiusM = reverses ? 0 : 1 / Math.abs(pointOn(piece, from + share * (to - from)).curvaturePerM);
      if (radiusM < tightest.radiusM) tightest = { radiusM, alongM: startM + share * lengthM };
    }
  }
  return tightest;
}
