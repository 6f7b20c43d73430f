import type { ControlConfig } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import type { Marker } from '../estimation/marker.js';
import type { WantedMarker } from '../estimation/track.js';
import type { FaultClass, FaultCode, FaultResponse } from '../faults/fault.js';
import type { ModeInput, Order, Plans } from '../guidance/mode-input.js';
import type { Stepped } from '../guidance/setpoints.js';
import { PHRASES } from '../phrases.js';
import type { SensorKind } from '../sensing/sensors.js';

/** What settles which sensors a mode needs, and whether it may start. */
export interface ModeContext {
  readonly config: ControlConfig;
  readonly estimate: StateEstimate;
  /** As the tick began. Until then the launch has had no chance to be marked. */
  readonly armed: boolean;
}

/** All that there is to say about one mode. Its state is its own, and starts afresh each time that it is chosen. */
export interface Mode<Name extends string = string, State = unknown> {
  readonly name: Name;
  /** Its place among the cockpit's buttons and the fault table's columns. */
  readonly order: number;
  /** A few words, for its button. */
  readonly description: string;
  /** It moves the craft with the sticks at rest, and gives way when they move. */
  readonly automatic: boolean;
  /** It may use thrust to stay where it is, so that going nowhere is no sign of a snag. */
  readonly keepsStation: boolean;
  /** Nothing but the operator ever ends it, so it cannot be left to finish. */
  readonly endless: boolean;
  /** What follows when it is done. If that is null or refuses, `manual` does. */
  readonly next: Mode | null;
  /** Where its response to a fault, or to a whole class of them, is not the class's own. */
  readonly responses: Readonly<Partial<Record<FaultCode | FaultClass, FaultResponse>>>;
  /** The sensors that it steers by. `state` is null unless it is running. */
  needs(context: ModeContext, state: State | null): readonly SensorKind[];
  /** Why it cannot start, apart from a missing sensor or a fault. Null if it can. */
  refusal(context: ModeContext, plans: Plans): string | null;
  /** The marker that it looks for. `previous` is the one that the last mode had, and `order` what it starts with. */
  wantedMarker(config: ControlConfig, previous: Marker | null, order: Order | null): WantedMarker | null;
  start(input: ModeInput): State;
  step(input: ModeInput, state: State): Stepped<State>;
}

/** The marker of `follow`, which the turret also tracks in modes that have no marker of their own. */
export const followMarker = ({ follow }: ControlConfig): WantedMarker => ({
  id: follow.markerId,
  still: false,
});

export const homeMarker = ({ home }: ControlConfig): WantedMarker | null =>
  home?.kind === 'marker' ? { id: home.markerId, still: true } : null;

export const HOME_UNKNOWN = `Home is not known, because there was no good position fix at the launch. You can drive back by hand. ${PHRASES.setHome}`;

export const NO_HOME = 'This craft has no home to return to. Add [home] to the rig file.';

export function refusalWithoutHome({ config: { home }, estimate, armed }: ModeContext): string | null {
  if (!home) return NO_HOME;
  return armed && home.kind !== 'marker' && !estimate.places.homeM ? HOME_UNKNOWN : null;
}
