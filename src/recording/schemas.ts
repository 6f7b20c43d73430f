import type { Topic } from './format.js';

// Viewers' schema parsers take one plain type for each field. So a union is given as all of its members'
// fields, none required, and a field that can be null is left out, which JSON Schema allows.

const number = { type: 'number' };
const string = { type: 'string' };
const integer = { type: 'integer' };
const boolean = { type: 'boolean' };
const object = (properties: Record<string, object>) => ({ type: 'object', properties });
const list = (items: object) => ({ type: 'array', items });
const numbers = (...names: string[]) => Object.fromEntries(names.map((name) => [name, number]));
const vec2 = object(numbers('x', 'y'));
const vec3 = object(numbers('x', 'y', 'z'));
const sensor = (sample: Record<string, object>) =>
  object({ samples: list(object({ capturedAtS: number, ...sample })) });

const inputs = object({
  timeS: number,
  board: object({ link: string, reason: string, pulsesSinceS: number, killSwitchOpen: boolean }),
  imu: sensor({ gyroRadps: vec3, accelMps2: vec3 }),
  camera: sensor({
    sightings: list(object({ ...numbers('id', 'bearingRad', 'elevationRad', 'rangeM'), clipped: boolean })),
  }),
  position: sensor({
    kind: string,
    positionM: vec2,
    place: object(numbers('latRad', 'lonRad')),
    ...numbers('satellites', 'hdop', 'unixTimeS'),
  }),
  compass: sensor({ fieldUt: vec3 }),
  operator: object({
    present: boolean,
    reason: string,
    heardAtS: number,
    controls: object(numbers('thrust', 'turn', 'leftKey', 'rightKey', 'aimPan', 'aimTilt')),
  }),
  actions: list(object({ kind: string, mode: string, reason: string })),
});

export const SCHEMAS: Record<Topic, { readonly name: string; readonly schema: object }> = {
  '/tick': {
    name: 'twinhelm.Tick',
    schema: object({
      inputs,
      command: object({ armed: boolean, ...numbers('left', 'right', 'panRad', 'tiltRad'), lock: string }),
      events: list(
        object({
          timeS: number,
          level: string,
          kind: string,
          text: string,
          mode: string,
          code: string,
          reason: string,
        }),
      ),
    }),
  },
  '/status': {
    name: 'twinhelm.Status',
    schema: object({
      mode: string,
      reason: string,
      lock: string,
      ...numbers('timeS', 'xM', 'yM', 'headingRad', 'yawRateRadps', 'wantedYawRateRadps'),
      ...numbers('rangeM', 'bearingRad', 'fuel', 'health', 'batteryV'),
    }),
  },
  '/truth': {
    name: 'twinhelm.Truth',
    schema: object({
      positionM: vec2,
      ...numbers('timeS', 'headingRad', 'panRad', 'leftN', 'rightN'),
      windMps: vec2,
      markers: list(object({ id: number, positionM: vec2, sizeM: number })),
    }),
  },
  '/checkpoint': { name: 'twinhelm.Checkpoint', schema: object({ timeS: number, state: object({}) }) },
  // Foxglove's map panel knows a topic by this name. These are the fields that its schema requires.
  '/gps': {
    name: 'foxglove.LocationFix',
    schema: object({
      timestamp: object({ sec: integer, nsec: integer }),
      frame_id: string,
      ...numbers('latitude', 'longitude', 'altitude'),
      position_covariance: list(number),
      position_covariance_type: integer,
    }),
  },
};
