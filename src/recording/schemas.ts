import type { Inputs } from '../control/inputs.js';
import type { LoggedTick, StatusSummary, Topic } from './format.js';
import type { LoggedTruth } from './truth.js';

// Foxglove's schema parser takes one plain type for each field. So a union is given as all of its members' fields,
// none required, and a field that can be null is marked with OpenAPI's `nullable`.

type KeyOfAny<Union> = Union extends unknown ? keyof Union : never;
type FieldOfAny<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;

/** With this, a field that is added to a logged type does not compile until it is declared here. */
type SchemaOf<Value> = PlainSchemaOf<NonNullable<Value>> &
  (null extends Value ? { nullable: true } : unknown);
type PlainSchemaOf<Value> = [Value] extends [number]
  ? typeof number
  : [Value] extends [string]
    ? typeof string
    : [Value] extends [boolean]
      ? typeof boolean
      : [Value] extends [readonly (infer Item)[]]
        ? { items: SchemaOf<Item> }
        : { properties: { [Key in KeyOfAny<Value>]: SchemaOf<FieldOfAny<Value, Key>> } };

const number = { type: 'number' } as const;
const string = { type: 'string' } as const;
const integer = { type: 'integer' } as const;
const boolean = { type: 'boolean' } as const;
const object = <Fields>(properties: Fields) => ({ type: 'object', properties });
const list = <Item>(items: Item) => ({ type: 'array', items });
const nullable = <Schema>(schema: Schema) => ({ ...schema, nullable: true as const });
const numbers = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, number])) as Record<Name, typeof number>;

const vec2 = object(numbers('x', 'y'));
const vec3 = object(numbers('x', 'y', 'z'));
const latLon = object(numbers('latRad', 'lonRad'));
const place = numbers('xM', 'yM', 'latDeg', 'lonDeg');
const terms = list(object({ wave: string, ...numbers('amplitude', 'numerator', 'denominator', 'phase') }));
const sensor = <Fields>(sample: Fields) =>
  object({ problem: nullable(string), samples: list(object({ capturedAtS: number, ...sample })) });

const action = object({
  kind: string,
  mode: string,
  reason: string,
  ...place,
  ...numbers('speedMps', 'yawRateRadps'),
  shape: object({
    kind: string,
    waypoints: list(vec2),
    origin: nullable(latLon),
    x: terms,
    y: terms,
    offset: vec2,
  }),
  waypoints: list(object({ ...place, ...numbers('speedMps', 'waitS') })),
  end: string,
  corners: list(object(place)),
  gains: object(numbers('yawRate', 'heading', 'position')),
  setpoints: nullable(
    object({ ...numbers('speedMps', 'yawRateRadps'), velocityMps: vec2, facesMarker: boolean }),
  ),
  parameters: object({
    law: string,
    speedMps: nullable(number),
    steerForceMps2: nullable(number),
    rotateSpeedRadps: nullable(number),
  }),
});

const inputs: SchemaOf<Inputs> = object({
  timeS: number,
  board: object({
    link: string,
    reason: string,
    pulsesSinceS: number,
    trip: nullable(string),
    killSwitchOpen: boolean,
    batteryV: nullable(number),
  }),
  imu: sensor({ gyroRadps: vec3, accelMps2: vec3 }),
  camera: sensor({
    sightings: list(object({ ...numbers('id', 'bearingRad', 'elevationRad', 'rangeM'), clipped: boolean })),
  }),
  position: sensor({
    kind: string,
    positionM: vec2,
    headingRad: nullable(number),
    place: latLon,
    velocityMps: nullable(vec2),
    ...numbers('satellites', 'hdop', 'unixTimeS'),
  }),
  compass: sensor({ fieldUt: vec3, earthFieldUt: nullable(vec3) }),
  operator: object({
    present: boolean,
    reason: string,
    heardAtS: number,
    controls: object(numbers('thrust', 'turn', 'leftKey', 'rightKey', 'aimPan', 'aimTilt')),
  }),
  actions: list(action),
});

const tick: SchemaOf<Pick<LoggedTick, 'inputs' | 'command' | 'events'>> = object({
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
});

const status: SchemaOf<StatusSummary> = object({
  mode: string,
  reason: string,
  lock: string,
  ...numbers('timeS', 'xM', 'yM', 'headingRad', 'yawRateRadps', 'wantedYawRateRadps'),
  ...numbers('rangeM', 'bearingRad', 'fuel', 'health', 'batteryV'),
});

const truth: SchemaOf<LoggedTruth> = object({
  positionM: vec2,
  ...numbers('timeS', 'headingRad', 'panRad', 'leftN', 'rightN'),
  windMps: vec2,
  capsized: boolean,
  markers: list(object({ id: number, positionM: vec2, sizeM: number })),
});

export const SCHEMAS: Record<Topic, { readonly name: string; readonly schema: object }> = {
  '/tick': { name: 'twinhelm.Tick', schema: tick },
  '/status': { name: 'twinhelm.Status', schema: status },
  '/truth': { name: 'twinhelm.Truth', schema: truth },
  // The state is JSON in a string: its fields are no part of the format, and a viewer should not plot them all.
  '/checkpoint': { name: 'twinhelm.Checkpoint', schema: object({ timeS: number, state: string }) },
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
