import type { EscConfig, EscWiring, ServoWiring } from '../config.js';

// johnny-five sends NaN as zero, which is full reverse, so every width is made finite and bounded here.

const within = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/** The pulse for a throttle of -1..1. Anything that is not a number is a stop. */
export function escPulseUs(escs: EscConfig, { reversed }: EscWiring, throttle: number): number {
  if (!Number.isFinite(throttle)) return escs.stopUs;
  const demand = reversed ? -throttle : throttle;
  const size = Math.min(Math.abs(demand), 1);
  const forwardUs = escs.maxUs - escs.stopUs;
  if (demand >= 0) return Math.round(escs.stopUs + size * forwardUs);

  // The dead band is as wide in reverse as forward, but the span beyond it may differ.
  const edge = escs.deadbandUs / forwardUs;
  const beyondUs = escs.stopUs - escs.minUs - escs.deadbandUs;
  const offsetUs =
    size <= edge ? size * forwardUs : escs.deadbandUs + ((size - edge) / (1 - edge)) * beyondUs;
  return escs.kind === 'forward-only'
    ? escs.stopUs
    : Math.max(Math.round(escs.stopUs - offsetUs), escs.minUs);
}

/** The pulse for an angle. Anything that is not a number parks the servo. */
export function servoPulseUs(servo: ServoWiring, angleRad: number): number {
  // The stand-in for a servo that the rig lacks has no travel.
  if (servo.maxRad === servo.minRad) return servo.minUs;
  const share =
    ((Number.isFinite(angleRad) ? angleRad : servo.parkRad) - servo.minRad) / (servo.maxRad - servo.minRad);
  const pulseUs =
    servo.minUs + (servo.reversed ? 1 - share : share) * (servo.maxUs - servo.minUs) + servo.trimUs;
  return within(Math.round(pulseUs), servo.minUs, servo.maxUs);
}
