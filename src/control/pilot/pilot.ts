import type { ControlConfig } from '../config.js';
import type { LockLight } from '../outputs.js';
import { STOP } from '../modes/mode.js';
import { effortsFor } from '../actuation/drive.js';
import { hullOf } from '../model/derived-gains.js';
import { STOPPED, type Pair } from '../actuation/mixer.js';
import { quarryOf, startTask, stepTask, type Task } from '../modes/index.js';
import {
  initialNavigation,
  markerOf,
  ownMotionOf,
  stepNavigation,
  type Marker,
  type Navigation,
} from '../estimation/navigation.js';
import type { Quarry } from '../estimation/track.js';
import type { Orders, Outcome } from './orders.js';
import { nextPose, remember, type Pose } from '../estimation/pose.js';
import { IDLE_THRUSTERS, stepThrusters, stepThrustModel, type ThrustersState } from '../actuation/escs.js';
import { parkedTurret, stepTurret, type TurretState } from '../actuation/turret.js';

export { pilotReport, type PilotReport } from './report.js';

export interface PilotState {
  readonly pose: Pose;
  readonly history: readonly Pose[];
  /** By the model, from the throttles that were sent. */
  readonly thrustN: Pair;
  readonly navigation: Navigation;
  readonly quarry: Quarry | null;
  readonly task: Task;
  readonly doing: string;
  readonly wantedYawRateRadps: number;
  readonly trimNm: number;
  readonly thrusters: ThrustersState;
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
    quarry: quarryOf(config, 'disarmed', null),
    task: { mode: 'disarmed', memory: null },
    doing: 'Disarmed.',
    wantedYawRateRadps: 0,
    trimNm: 0,
    thrusters: IDLE_THRUSTERS,
    turret,
  };
}

/** One tick: work out where the craft is, ask the mode's behaviour what it wants, and turn that into commands. */
export function stepPilot(config: ControlConfig, state: PilotState, orders: Orders): PilotStep {
  const { timeS, dtS, mode, lastCommand } = orders;
  const hull = hullOf(config);
  const entered = orders.entered || mode !== state.task.mode;
  const previous = entered ? markerOf(state.navigation, timeS) : null;
  const quarry = entered ? quarryOf(config, mode, previous) : state.quarry;

  const pose = nextPose(config.turret, state.pose, orders.motion, lastCommand ?? state.pose, timeS, dtS);
  const history = remember(state.history, pose);
  const thrustN = stepThrustModel(
    config.thrusters,
    state.thrustN,
    state.thrusters,
    lastCommand ?? STOPPED,
    dtS,
  );
  const justArmed = state.task.mode === 'disarmed' && mode !== 'disarmed';
  const navigation = stepNavigation(config, state.navigation, {
    orders,
    pose,
    history,
    thrustN,
    quarry,
    justArmed,
  });

  const marker = markerOf(navigation, timeS);
  const aimRad = pose.headingRad + launchPanRad(state.turret, previous, quarry);
  const situation = {
    config,
    hull,
    orders,
    pose,
    navigation,
    own: ownMotionOf(navigation),
    marker,
    aimRad,
    previous,
  };
  const { task, demand } = stepTask(situation, entered ? startTask(situation, mode) : state.task);

  const drive = orders.mayThrust && mode !== 'disarmed' ? demand.drive : STOP;
  const { efforts, trimNm, wantedYawRateRadps } = effortsFor(situation, drive, justArmed ? 0 : state.trimNm);
  const thrusters = stepThrusters(config.thrusters, state.thrusters, efforts, dtS);
  const turret = stepTurret(situation, state.turret, demand.look);
  return {
    state: {
      pose,
      history,
      thrustN,

      navigation,
      quarry,
      task,
      doing: demand.doing,
      wantedYawRateRadps,
      trimNm,
      thrusters,
      turret,
    },
    left: thrusters.throttles.left,
    right: thrusters.throttles.right,
    panRad: turret.command.panRad,
    tiltRad: turret.command.tiltRad,
    lock: marker?.status === 'locked' ? 'green' : demand.look.kind === 'find' ? 'red' : 'off',
    outcome: demand.outcome ?? null,
  };
}

/** A turret that had strayed on to some other marker by itself does not show what the operator meant. */
function launchPanRad(turret: TurretState, previous: Marker | null, quarry: Quarry | null): number {
  const strayed = previous !== null && previous.status !== 'lost' && previous.id !== quarry?.id;
  return strayed ? turret.aim.panRad : turret.command.panRad;
}
