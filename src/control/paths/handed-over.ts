import type { Waypoint } from './route.js';

// An operator's route is checked and copied as it is given, which takes milliseconds for a long one. That can be
// spared for a list that was checked as it was built, and that its maker will not touch again.

const handedOver = new WeakSet<readonly Waypoint[]>();

export function handOver(waypoints: readonly Waypoint[]): readonly Waypoint[] {
  handedOver.add(waypoints);
  return waypoints;
}

export const isHandedOver = (waypoints: readonly Waypoint[]): boolean => handedOver.has(waypoints);
