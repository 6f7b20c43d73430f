import { NEVER_TOO_CLOSE, trial, type Limit, type Trial } from './trial.js';

// These limits are the scenarios' own checks, so a run that meets them all is one that `sim` passes.
const PART = 'rigs';
const CLOSEST: Limit = { check: 'closest', label: 'closest', atLeast: 0.8 };
const IN_VIEW: Limit = { check: 'in-view', label: 'marker in view once found', atLeast: 0.95 };
const NO_RAIL: Limit = { check: 'collisions', label: 'touches of a rail', atMost: 0 };
const rangeError = (atMost: number): Limit => ({
  check: 'range-error',
  label: 'range RMS error after 15 s',
  atMost,
});

export const OTHER_RIG_TRIALS: readonly Trial[] = [
  trial(PART, 'arrive', 'fixed-camera', [
    { check: 'on-station-by', label: 'within 10% of S for good by', atMost: 45 },
    CLOSEST,
    NEVER_TOO_CLOSE,
  ]),
  trial(PART, 'follow', 'fixed-camera', [
    rangeError(0.08),
    CLOSEST,
    IN_VIEW,
    { check: 'final-range', label: 'ends this far from the marker', atLeast: 0.9, atMost: 1.1 },
    NEVER_TOO_CLOSE,
  ]),
  trial(PART, 'track', 'desk-turret', [
    { check: 'aim-error', label: 'pointing RMS error after 5 s', atMost: 1.5 },
    IN_VIEW,
  ]),
  trial(PART, 'table', 'small-table', [NO_RAIL, rangeError(0.025), IN_VIEW]),
  trial(PART, 'table-path', 'small-table', [
    NO_RAIL,
    { check: 'cross-track', label: 'cross-track RMS after joining', atMost: 0.05 },
    { check: 'laps', label: 'laps', atLeast: 1 },
  ]),
];
