/** The craft as its IMU can know it: every force is over the mass, and every torque over the inertia. */
export const BASIC_PARAMETERS = [
  /** Of one thruster at full throttle. */
  'thrustMps2',
  'turnRadps2',
  'balance',
  /** Full reverse over full forward. */
  'reverse',
  'deadband',
  'expo',
  'lagS',
  /** Each drag is the rate at which it slows the craft from a typical speed, and the quadratic share of that. */
  'surgePerS',
  'surgeShare',
  'swayPerS',
  'swayShare',
  'yawPerS',
  'yawShare',
  'gyroBiasRadps',
  /** Where the IMU sits. Off the centre of mass it feels every turn. */
  'imuAheadM',
  'imuLeftM',
] as const;

/** What cheap parts and open water add. Each is 0 for a craft that has none of it. */
export const EXTRA_PARAMETERS = [
  /** Where each ESC's neutral really is, and how much wider the left dead band is than the mean, in throttle. */
  'leftNeutral',
  'rightNeutral',
  'deadbandSplit',
  /** A motor with no sensors gives nothing for this long when it starts, and for `reversalS` more if it must stop first. */
  'leftStartS',
  'rightStartS',
  'reversalS',
  /** The share of thrust that the supply loses at full load. */
  'sag',
  /** How much more mass the hull has sideways than ahead, as a share, from the water that moves with it. */
  'addedSway',
  /** The Munk moment, which turns a hull broadside: yaw acceleration over the product of its two speeds. */
  'munkPerM2',
  /** The yaw acceleration from a steady wind, on the first heading and a quarter turn left of it. */
  'windCosRadps2',
  'windSinRadps2',
  /** How far the IMU is turned on the deck, and how much more its sideways axis reads than its forward one. */
  'imuSkewRad',
  'imuSwayScale',
] as const;

export const HULL_PARAMETERS = [...BASIC_PARAMETERS, ...EXTRA_PARAMETERS] as const;
export type HullParameter = (typeof HULL_PARAMETERS)[number];
export type HullParameters = Readonly<Record<HullParameter, number>>;
