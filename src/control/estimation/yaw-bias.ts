import type { ControlConfig } from '../config.js';
import { toRad } from '../math/scalar.js';
import { cross, dot, subtract } from '../math/vector.js';
import type { BiasState } from './attitude/bias.js';
import { restingYawRadps } from './attitude/steadiness.js';
import { MARKER_OFFSET, MARKER_VELOCITY, valueOf, vectorOf, VELOCITY, YAW_BIAS } from './filter.js';
import { correct, restart, type Draft } from './kalman.js';
import { restartMotion, type Track, type WantedMarker } from './track.js';

// A gyro alone takes any steady reading for its bias, and a hull that swings in the wind gives one. So while the map or
// a marker shows how the craft really turns, the filter takes the bias of the yaw axis over.

// All chosen in simulation. A reading as steady as this was taken on land, or on still water.
const FIRM_ERROR_RADPS = toRad(0.1);
const FIRM_DEVIATION_RADPS = toRad(0.3);
// Any other may be mostly swing, and most gyros have a small bias.
const AFLOAT_DEVIATION_RADPS = toRad(1.5);
const SWING_SHARE = 0.7;
const UNLEARNT_SHARE = 0.4;
// Enough to show how the marker seems to move.
const MIN_SIGHTINGS = 30;
// A smaller error does no harm, and a marker that moves would add as much.
const MIN_CIRCLING_RADPS = toRad(3);
const RESTING_NOISE_RADPS = toRad(0.1);

const isFirm = ({ z }: BiasState): boolean => z.bestErrorRadps < FIRM_ERROR_RADPS;

const deviationRadps = (bias: BiasState): number =>
  isFirm(bias)
    ? FIRM_DEVIATION_RADPS
    : Math.hypot(
        AFLOAT_DEVIATION_RADPS,
        SWING_SHARE * bias.z.radps,
        UNLEARNT_SHARE * Math.sqrt(bias.z.variance),
      );

/** What could show how the craft really turns. */
export interface Witnesses {
  readonly mapIsAligned: boolean;
  readonly marker: { readonly track: Track | null; readonly wanted: WantedMarker | null } | null;
}

/** Whose word the bias goes by. While it is the gyro's own, the filter has no part in it. */
export type BiasOwner = 'gyro' | 'marker' | 'map';

/** Takes the bias over from the gyro, or hands it back. */
export function passYawBias(
  config: ControlConfig,
  draft: Draft,
  owner: BiasOwner,
  bias: BiasState,
  { mapIsAligned, marker }: Witnesses,
): BiasOwner {
  if (owner === 'map') return owner;
  if (mapIsAligned) {
    restart(draft, YAW_BIAS, bias.z.radps, deviationRadps(bias));
    return 'map';
  }
  if (owner === 'marker') {
    if (!marker) restart(draft, YAW_BIAS, 0, 0);
    return marker ? owner : 'gyro';
  }
  // A marker shows the bias far less well than a map does, so it is asked only about one that may be mostly swing.
  if (!marker?.track || marker.track.sightings < MIN_SIGHTINGS || isFirm(bias)) return owner;
  takeOverForMarker(config, draft, marker.wanted, bias);
  return 'marker';
}

/** The bias can be wrong only by about as much as the marker seems to circle the craft. */
function takeOverForMarker(
  config: ControlConfig,
  draft: Draft,
  wanted: WantedMarker | null,
  bias: BiasState,
): void {
  const offsetM = vectorOf(draft, MARKER_OFFSET);
  const passingMps = subtract(vectorOf(draft, MARKER_VELOCITY), vectorOf(draft, VELOCITY));
  const circlingRadps = Math.abs(cross(offsetM, passingMps)) / dot(offsetM, offsetM);
  restart(
    draft,
    YAW_BIAS,
    bias.z.radps,
    circlingRadps > MIN_CIRCLING_RADPS ? Math.min(deviationRadps(bias), circlingRadps) : 0,
  );
  restartMotion(config, draft, wanted);
}

/** A heading that went far wrong shows that the bias may be wrong too. */
export function doubtYawBias(draft: Draft): void {
  restart(draft, YAW_BIAS, valueOf(draft, YAW_BIAS), AFLOAT_DEVIATION_RADPS);
}

/** A craft that lies quite still shows nothing to a GPS, but then its gyro reads nothing but the bias. */
export function applyRest(draft: Draft, { blocks }: BiasState): void {
  const restingRadps = restingYawRadps(blocks);
  if (restingRadps === null) return;
  correct(draft, [[YAW_BIAS, 1]], restingRadps - valueOf(draft, YAW_BIAS), RESTING_NOISE_RADPS ** 2);
}
