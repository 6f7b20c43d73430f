// Ask for a velocity, and leave the turning to the controller. This also suits a craft that slides.
//   twinhelm sim follow --rig air-table --behaviour keep-pace.ts
import type { Behaviour } from 'twinhelm';

const RANGE_GAIN_PER_S = 0.6;

const keepPace: Behaviour = ({ marker, standoffM, headingRad }) => {
  if (!marker) return null;

  // The marker's own velocity, and some more toward it to close the gap.
  const directionRad = headingRad + marker.bearingRad;
  const closingMps = RANGE_GAIN_PER_S * (marker.rangeM - standoffM);
  return {
    velocityMps: {
      x: marker.velocityMps.x + closingMps * Math.cos(directionRad),
      y: marker.velocityMps.y + closingMps * Math.sin(directionRad),
    },
    facesMarker: true,
  };
};

export default keepPace;
