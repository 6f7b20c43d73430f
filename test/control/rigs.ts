/** Everything that a rig file can add, so that every mode can run and every fault can happen. */
export const FULLY_FITTED = {
  'home.marker_id': 2,
  'position.type': 'json-lines',
  'position.port': '/dev/ttyUSB1',
  'fence.radius_m': 30,
  'path.waypoints_m': [
    [0, 0],
    [6, -1],
    [8, 3],
    [3, 5],
    [-1, 3],
  ],
  'mission.waypoints_m': [
    [8, 0],
    [8, 5],
  ],
  'fuel.capacity_s': 1000,
  'health.threshold': 0.3,
  'battery.pin': 'A0',
  'battery.divider': 4,
  'battery.low_v': 10.5,
  'battery.critical_v': 9.9,
  'kill_switch.pin': 2,
};
