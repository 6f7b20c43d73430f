// A reckless behaviour: flat out at the marker, or straight on if there is none. The controller holds it back.
//   twinhelm sim arrive --behaviour full-ahead.js

/** @type {import('twinhelm').Behaviour} */
const fullAhead = ({ marker, maxSpeedMps }) => ({
  speedMps: maxSpeedMps,
  yawRateRadps: marker ? 2 * marker.bearingRad : 0,
});

export default fullAhead;
