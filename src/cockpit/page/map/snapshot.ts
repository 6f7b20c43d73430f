import { wrapAngle } from '../../../control/math/scalar.js';
import { add, rotate, scale, subtract, type Vec2 } from '../../../control/math/vector.js';
import type { Estimate } from '../../../control/outputs.js';
import type { Scene, TelemetryFrame } from '../../messages.js';
import type { Chart } from './chart.js';
import type { Ghost } from './ghost.js';

export interface MapPose {
  readonly positionM: Vec2;
  readonly headingRad: number;
}

/** One frame, with everything in the metres of the view. */
export interface MapSnapshot {
  /** The truth in a simulation, else the estimate. */
  readonly craft: MapPose & {
    readonly panRad: number;
    /** Shares of full thrust. */
    readonly left: number;
    readonly right: number;
  };
  /** Null while the craft is upright and has health left. */
  readonly mishap: 'capsized' | 'wrecked' | null;
  /** Where a simulated craft believes that it is. Null when it has nothing to go by. */
  readonly estimated: MapPose | null;
  readonly ghost: Ghost | null;
  readonly trueMarkers: readonly { readonly id: number; readonly positionM: Vec2; readonly sizeM: number }[];
  readonly seenMarkers: Estimate['markers'];
  readonly homeM: Vec2 | null;
  readonly fence: Estimate['fence'];
  readonly goalM: Vec2 | null;
}

function mishapOf({ telemetry, truth }: TelemetryFrame, { menu }: Scene): MapSnapshot['mishap'] {
  // Only the IMU can tell for a real craft, and in a log from before the truth included this.
  if (truth?.capsized ?? (!menu && telemetry.faults.includes('capsize'))) return 'capsized';
  return telemetry.health === 0 ? 'wrecked' : null;
}

export function snapshotOf(
  frame: TelemetryFrame,
  scene: Scene,
  chart: Chart,
  ghost: Ghost | null,
): MapSnapshot {
  const { telemetry, truth } = frame;
  const { config } = scene;
  const mishap = mishapOf(frame, scene);
  const { estimate, command, home } = telemetry;
  const { positionM, headingRad, panRad, markers, fence, goalM } = estimate;
  const homeM = estimate.homeM ?? (home && { x: home.xM, y: home.yM });
  if (!truth) {
    const craft = { positionM, headingRad, panRad, left: command.left, right: command.right };
    return {
      craft,
      mishap,
      estimated: null,
      ghost,
      trueMarkers: [],
      seenMarkers: markers,
      homeM,
      fence,
      goalM,
    };
  }
  // With no position source the controller knows only where things lie from the craft, and its own metres
  // drift. Its beliefs are then laid out around the true craft.
  const place = (pointM: Vec2): Vec2 =>
    config.position
      ? chart.fromMap(pointM)
      : add(truth.positionM, rotate(subtract(pointM, positionM), truth.headingRad - headingRad));
  const { maxForwardN } = config.thrusters;
  return {
    craft: { ...truth, left: truth.leftN / maxForwardN, right: truth.rightN / maxForwardN },
    mishap,
    ghost,
    estimated: config.position ? { positionM: place(positionM), headingRad } : null,
    trueMarkers: truth.markers,
    seenMarkers: markers.map((marker) => ({ ...marker, positionM: place(marker.positionM) })),
    homeM: homeM && place(homeM),
    fence: fence && { ...fence, centreM: place(fence.centreM) },
    goalM: goalM && place(goalM),
  };
}

/** Frames come twenty times a second. This fills in between them, for a smooth picture. */
export function interpolate(from: MapSnapshot, to: MapSnapshot, share: number): MapSnapshot {
  const point = (a: Vec2, b: Vec2) => add(a, scale(subtract(b, a), share));
  const angle = (aRad: number, bRad: number) => aRad + wrapAngle(bRad - aRad) * share;
  const pose = (a: MapPose, b: MapPose): MapPose => ({
    positionM: point(a.positionM, b.positionM),
    headingRad: angle(a.headingRad, b.headingRad),
  });
  const markers = <Marker extends { id: number; positionM: Vec2 }>(
    a: readonly Marker[],
    b: readonly Marker[],
  ) =>
    b.map((marker, at) =>
      a[at]?.id === marker.id ? { ...marker, positionM: point(a[at].positionM, marker.positionM) } : marker,
    );
  return {
    ...to,
    craft: { ...to.craft, ...pose(from.craft, to.craft), panRad: angle(from.craft.panRad, to.craft.panRad) },
    estimated: from.estimated && to.estimated && pose(from.estimated, to.estimated),
    ghost:
      to.ghost && to.ghost.releasedS === from.ghost?.releasedS
        ? { ...to.ghost, ...pose(from.ghost, to.ghost) }
        : to.ghost,
    trueMarkers: markers(from.trueMarkers, to.trueMarkers),
    seenMarkers: markers(from.seenMarkers, to.seenMarkers),
  };
}
