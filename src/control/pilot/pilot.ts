import { effortsFor } from '../actuation/drive.js';
import { IDLE_ESCS, stepEscs, stepThrustModel, type EscState } from '../actuation/escs.js';
import { STOPPED, type Pair } from '../actuation/mixer.js';
import { parkedTurret, stepTurret, type TurretState } from '../actuation/turret.js';
import type { ControlConfig } from '../config.js';
import {
  initialNavigation,
  ownMotionOf,
  stepNavigation,
  trackedMarkerOf,
  type Marker,
  type Navigation,
} from '../estimation/navigation.js';
import { nextPose, remember, type Pose } from '../estimation/pose.js';
import type { WantedMarker } from '../estimation/track.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import { startMode, stepMode, wantedMarkerOf, type ActiveMode } from '../modes/index.js';
import { STOP } from '../modes/mode.js';
import type { LockLight } from '../outputs.js';
import type { Orders, Outcome } from './orders.js';

export { pilotReport, type PilotReport } from './report.js';

export interface PilotState {
  readonly pose: Pose;
  readonly history: readonly Pose[];
  /** By the model, from the throttles that were sent. */
  readonly thrustN: Pair;
  readonly navigation: Navigation;
  readonly wanted: WantedMarker | null;
  readonly active: ActiveMode;
  readonly doing: string;
  readonly wantedYawRateRadps: number;
  readonly trimNm: number;
  readonly thrusters: EscState;
  readonly turret: TurretState;
}

export interface PilotStep {
  readonly state: PilotState;
  /** Throttles as in `Command`. Exactly zero while disarmed, and while the supervisor allows no thrust. */
  readonly left: number;
  readonly right: number;
  readonly panRad: number;
  readonly tiltRad: number;
  readonly lock: LockLight;
  readonly outcome: Outcome | null;
}

export function initialPilot(config: ControlConfig): PilotState {
  const turret = parkedTurret(config);
  const { panRad, tiltRad } = turret.command;
  return {
    pose: { timeS: 0, headingRad: 0, rollRad: 0, pitchRad: 0, yawRateRadps: 0, panRad, tiltRad },
    history: [],
    thrustN: STOPPED,
    navigation: initialNavigation(config),
    wanted: wantedMarkerOf(config, 'disarmed', null),
    active: { mode: 'disarmed', memory: null },
    doing: 'Disarmed.',
    wantedYawRateRadps: 0,
    trimNm: 0,
    thrusters: IDLE_ESCS,
    turret,
  };
}

/** One tick: work out where the craft is, ask the mode's behaviour what it wants, and turn that into commands. */
export function stepPilot(config: ControlConfig, state: PilotState, orders: Orders): PilotStep {
  const { timeS, dtS, mode, lastCommand } = orders;
  const derived = derivedGainsOf(config);
  const entered = orders.entered || mode !== state.active.mode;
  const previous = entered ? trackedMarkerOf(state.navigation, timeS) : null;
  const wanted = entered ? wantedMarkerOf(config, mode, previous) : state.wanted;

  const pose = nextPose(config.turret, state.pose, orders.motion, lastCommand ?? state.pose, timeS, dtS);
  const history = remember(state.history, pose);
  const thrustN = stepThrustModel(
    config.thrusters,
    state.thrustN,
    state.thrusters,
    lastCommand ?? STOPPED,
    dtS,
  );
  const justArmed = state.active.mode === 'disarmed' && mode !== 'disarmed';
  const navigation = stepNavigation(config, state.navigation, {
    orders,
    pose,
    history,
    thrustN,
    wanted,
    justArmed,
  });

  const marker = trackedMarkerOf(navigation, timeS);
  const aimRad = pose.headingRad + launchPanRad(state.turret, previous, wanted);
  const input = {
    config,
    derived,
    orders,
    pose,
    navigation,
    own: ownMotionOf(navigation),
    marker,
    aimRad,
    previous,
  };
  const { active, setpoints } = stepMode(input, entered ? startMode(input, mode) : state.active);

  const drive = orders.mayThrust && mode !== 'disarmed' ? setpoints.drive : STOP;
  const { efforts, trimNm, wantedYawRateRadps } = effortsFor(input, drive, justArmed ? 0 : state.trimNm);
  const thrusters = stepEscs(config.thrusters, state.thrusters, efforts, dtS);
  const turret = stepTurret(input, state.turret, setpoints.look);
  return {
    state: {
      pose,
      history,
      thrustN,

      navigation,
      wanted,
      active,
      doing: setpoints.doing,
      wantedYawRateRadps,
      trimNm,
      thrusters,
      turret,
    },
    left: thrusters.throttles.left,
    right: thrusters.throttles.right,
    panRad: turret.command.panRad,
    tiltRad: turret.command.tiltRad,
    lock: marker?.status === 'locked' ? 'green' : setpoints.look.kind === 'find' ? 'red' : 'off',
    outcome: setpoints.outcome ?? null,
  };
}

/** A turret that had strayed on to some other marker by itself does not show what the operator meant. */
function launchPanRad(turret: TurretState, previous: Marker | null, wanted: WantedMarker | null): number {
  const strayed = previous !== null && previous.status !== 'lost' && previous.id !== wanted?.id;
  return strayed ? turret.aim.panRad : turret.command.panRad;
}
