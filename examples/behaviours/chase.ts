// Turn toward the marker, and go faster the farther away it is. It suits a boat, which goes where it points.
//   twinhelm sim follow --behaviour chase.ts
import type { Behaviour } from 'twinhelm';

const TURN_GAIN_PER_S = 2;
const RANGE_GAIN_PER_S = 0.7;

const chase: Behaviour = ({ marker, standoffM, headingRad, currentMps }) => {
  // Coast while the turret looks for it.
  if (!marker) return null;

  // Match the speed at which the marker is leaving, or the boat would always trail behind.
  const directionRad = headingRad + marker.bearingRad;
  const leavingMps =
    (marker.velocityMps.x - currentMps.x) * Math.cos(directionRad) +
    (marker.velocityMps.y - currentMps.y) * Math.sin(directionRad);
  const closingMps = RANGE_GAIN_PER_S * (marker.rangeM - standoffM);

  return {
    speedMps: (leavingMps + closingMps) * Math.max(Math.cos(marker.bearingRad), 0),
    yawRateRadps: TURN_GAIN_PER_S * marker.bearingRad,
  };
};

export default chase;
