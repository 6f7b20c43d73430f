import type { PathShape } from '../config.js';
import { clamp } from '../math/scalar.js';
import { cross, distance, dot, length, subtract, unit, type Vec2 } from '../math/vector.js';
import { cyclicPieces } from './cyclic.js';
import { around, type Piece } from './parametric.js';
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
  readonly tightestTurn: { readonly radiusM: number; readonly alongM: number };
  at(alongM: number): CurvePoint;
  /**
   * How far along the curve its nearest point lies. With a window, only that stretch is searched and the answer
   * lies inside it, unwrapped: that is quick, and keeps to the right branch where a figure of eight crosses itself.
   */
  nearestAlongM(pointM: Vec2, window?: { readonly fromM: number; readonly toM: number }): number;
}

/** A nearly straight part of a piece. */
interface Arc {
  readonly piece: Piece;
  readonly from: number;
  readonly to: number;
  readonly startM: number;
  readonly lengthM: number;
  readonly startPointM: Vec2;
}

// An arc is halved until the curve's velocity changes by less than this share across each half.
const MAX_CHANGE = 0.15;
const MAX_HALVINGS = 16;
// Stands for a cusp, which has no radius at all.
const MAX_CURVATURE_PER_M = 1e9;
const GAUSS_NODE = Math.sqrt(3 / 5);

const curves = new WeakMap<PathShape, Curve>();

/** Measures each shape once. Throws a RangeError that names the fix if the shape makes no loop. */
export function curveOf(shape: PathShape): Curve {
  let curve = curves.get(shape);
  if (!curve) {
    curve = measure(
      shape.kind === 'waypoints'
        ? splinePieces(shape.waypoints)
        : cyclicPieces({ ...shape, speedModifier: 1 }),
    );
    curves.set(shape, curve);
  }
  return curve;
}

function measure(pieces: readonly Piece[]): Curve {
  const arcs: Arc[] = [];
  for (const piece of pieces) addArcs(arcs, piece, piece.from, piece.to, 0);
  const lengthM = endOf(arcs);
  if (!(lengthM > 1e-12 && lengthM < Infinity)) {
    throw new RangeError('The path has no length that can be travelled. Check its figures and their units.');
  }

  function at(alongM: number): CurvePoint {
    const wrappedM = alongM - lengthM * Math.floor(alongM / lengthM);
    const arc = around(arcs, indexAt(arcs, wrappedM));
    return pointOn(arc.piece, parameterAt(arc, wrappedM - arc.startM));
  }

  function nearestAlongM(pointM: Vec2, window?: { fromM: number; toM: number }): number {
    const fromM = window?.fromM ?? 0;
    const toM = Math.min(window?.toM ?? lengthM, fromM + lengthM);
    let alongM = nearestOnChords(arcs, pointM, fromM, toM);
    // Newton's method on the true curve. Near a bend's centre every point is as near, so the step is held back.
    for (let i = 0; i < 3; i++) {
      const { positionM, tangent, curvaturePerM } = at(alongM);
      const offsetM = subtract(pointM, positionM);
      alongM += dot(offsetM, tangent) / Math.max(1 - curvaturePerM * cross(tangent, offsetM), 0.5);
      if (window) alongM = clamp(alongM, fromM, toM);
    }
    return window ? alongM : alongM - lengthM * Math.floor(alongM / lengthM);
  }

  return { lengthM, tightestTurn: tightestTurn(arcs), at, nearestAlongM };
}

function endOf(arcs: readonly Arc[]): number {
  const last = arcs.at(-1);
  return last ? last.startM + last.lengthM : 0;
}

function addArcs(arcs: Arc[], piece: Piece, from: number, to: number, halvings: number): void {
  const half = (from + to) / 2;
  const start = piece.at(from);
  const middle = piece.at(half).first;
  const change = Math.max(distance(start.first, middle), distance(piece.at(to).first, middle));
  if (change > MAX_CHANGE * length(middle) + 1e-12 && halvings < MAX_HALVINGS) {
    addArcs(arcs, piece, from, half, halvings + 1);
    addArcs(arcs, piece, half, to, halvings + 1);
    return;
  }
  const lengthM = lengthBetween(piece, from, to);
  if (lengthM !== 0)
    arcs.push({ piece, from, to, startM: endOf(arcs), lengthM, startPointM: start.position });
}

/** Three-point Gauss quadrature of the speed. */
function lengthBetween(piece: Piece, from: number, to: number): number {
  const middle = (from + to) / 2;
  const reach = (GAUSS_NODE * (to - from)) / 2;
  const sides = length(piece.at(middle - reach).first) + length(piece.at(middle + reach).first);
  return ((to - from) * (5 * sides + 8 * length(piece.at(middle).first))) / 18;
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

function indexAt(arcs: readonly Arc[], alongM: number): number {
  let low = 0;
  let high = arcs.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((arcs[middle]?.startM ?? 0) <= alongM) low = middle;
    else high = middle - 1;
  }
  return low;
}

function nearestOnChords(arcs: readonly Arc[], pointM: Vec2, fromM: number, toM: number): number {
  const lapM = endOf(arcs);
  const lapStartM = lapM * Math.floor(fromM / lapM);
  let index = indexAt(arcs, fromM - lapStartM);
  let startM = lapStartM + around(arcs, index).startM;
  let bestM = fromM;
  let minSquared = Infinity;
  for (let count = 0; startM <= toM && count <= arcs.length; count++, index++) {
    const { startPointM, lengthM } = around(arcs, index);
    const chordM = subtract(around(arcs, index + 1).startPointM, startPointM);
    const offsetM = subtract(pointM, startPointM);
    const onChord = clamp(dot(offsetM, chordM) / (dot(chordM, chordM) || 1), 0, 1);
    const alongM = clamp(startM + onChord * lengthM, fromM, toM);
    const share = (alongM - startM) / lengthM;
    const squared = (offsetM.x - share * chordM.x) ** 2 + (offsetM.y - share * chordM.y) ** 2;
    if (squared < minSquared) {
      minSquared = squared;
      bestM = alongM;
    }
    startM += lengthM;
  }
  return bestM;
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
