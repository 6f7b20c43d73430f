// Runs the set-up commands against the simulator, with a simulated person.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Changes, setKeys } from '../config/edit.js';
import { parseRig } from '../config/rig.js';
import { toDeg, toRad } from '../control/math/scalar.js';
import { ZERO } from '../control/math/vector.js';
import type { PadControl } from '../hardware/config.js';
import type { Rig } from '../runtime/types.js';
import type { Person, Question, PersonTask, RadioMove } from '../setup/person.js';
import { simEarthFieldUt } from '../sim/devices/compass/magnetometer.js';
import { DEFAULT_ORIGIN } from '../sim/devices/sim-sensors.js';
import type { SimPad } from '../sim/devices/pad.js';
import type { SimRadio } from '../sim/devices/rc/radio.js';
import { createWorkbench, type Workbench, type WorkbenchOptions } from '../sim/workbench.js';
import { markerAt } from '../sim/world/setting.js';

const SLICE_S = 0.01;
const BOW_UP_RAD = toRad(40);
const PRESS_S = 0.1;
// As long as it takes to find the plug.
const CONNECT_S = 1;
const REACTION_S = 0.3;
const CIRCLE_RADPS = toRad(24);
// A craft that is carried round is never quite level.
const WOBBLE = { roll: { amplitudeRad: toRad(4), hz: 0.45 }, pitch: { amplitudeRad: toRad(3), hz: 0.31 } };

/** The craft that somebody built in a hurry: thrusters swapped, one reversed, a servo and the radio's steering inverted, the IMU upside down, the compass askew among iron. */
export function miswired(rig: Rig): Rig {
  const { escs, pan, imu, compass, rc } = rig.hardware;
  const { hasThrusters, hasTurret } = rig.control;
  const mistakes: Changes = {
    ...(hasThrusters && { 'thrusters.left.pin': escs.right.pin, 'thrusters.right.pin': escs.left.pin }),
    ...(hasTurret && { 'turret.pan.reversed': !pan.reversed }),
    ...(hasThrusters && escs.kind === 'reversible' && { 'thrusters.left.reversed': !escs.right.reversed }),
    ...(imu && { 'imu.up': (imu.up.startsWith('+') ? '-' : '+') + imu.up.charAt(1) }),
    ...(rc && { 'rc.turn.reversed': !rc.turn.reversed }),
    ...(compass && {
      'compass.yaw_deg': 20,
      'compass.hard_iron_ut': [25, -40, 12],
      'compass.soft_iron': [
        [1.08, 0.05, 0],
        [0.05, 0.93, 0],
        [0, 0, 1],
      ],
    }),
  };
  return parseRig(setKeys(rig.text, mistakes), null, { driverTypes: 'any' });
}

function workControl(pad: SimPad, control: PadControl, on: boolean): void {
  const push = Number(on);
  if (control === 'leftY') pad.sticks({ thrust: push });
  else if (control === 'leftX') pad.sticks({ turn: -push });
  else if (control === 'rightY') pad.sticks({ aimTilt: push });
  else if (control === 'rightX') pad.sticks({ aimPan: -push });
  else if (control === 'leftTrigger') pad.triggers(push, 0);
  else if (control === 'rightTrigger') pad.triggers(0, push);
  else if (control !== 'dpadX' && control !== 'dpadY') pad[on ? 'hold' : 'release'](control);
}

function workRadio(radio: SimRadio, move: RadioMove, on: boolean): void {
  const push = Number(on);
  if (move === 'switch-on' || move === 'switch-off') radio.power(move === 'switch-on');
  else if (move === 'arm') radio.armSwitch(on);
  else if (move === 'mode') radio.modeSwitch(2 * push);
  else if (move === 'ahead' || move === 'astern') radio.sticks({ thrust: move === 'ahead' ? push : -push });
  else radio.sticks({ turn: move === 'right' ? push : -push });
}

/** A simulated craft with no controller, on which set-up runs in lockstep. */
export class SimulatedSetup {
  readonly workbench: Workbench;
  private readonly trueRig: Rig;
  private asking = false;
  private readonly keyListeners = new Set<() => void>();

  constructor(options: WorkbenchOptions) {
    this.trueRig = options.trueRig ?? options.rig;
    const { camera, follow } = this.trueRig.control;
    const marker = {
      ...markerAt(this.trueRig, { x: 2 * follow.standoffM, y: 0 }),
      heightM: camera?.offsetM.z ?? 0,
    };
    this.workbench = createWorkbench({ setting: { markers: [marker] }, ...options });
    this.workbench.radio?.power(true);
  }

  /** Runs the clock as fast as it will go until the work is done. It stands still while a question is open. */
  async finish<Result>(work: Promise<Result>): Promise<Result> {
    const progress = { done: false };
    const end = () => (progress.done = true);
    work.then(end, end);
    for (;;) {
      // Lets the work get as far as it can before time moves on, so that every run is the same.
      await nextTurn();
      if (progress.done) return work;
      if (this.asking) await new Promise((resolve) => setTimeout(resolve, 20));
      else this.workbench.clock.advance(SLICE_S);
    }
  }

  /** Adds a simulated person, who does each task and answers the questions about the turret. */
  withSimulatedPerson(person: Person): Person {
    const asked = async <Answer>(answer: Promise<Answer>): Promise<Answer> => {
      this.asking = true;
      return answer.finally(() => (this.asking = false));
    };
    const angleRad = ({ flag }: Question<unknown>): number | null => {
      const { panRad, tiltRad } = this.workbench.world.truth();
      return flag.startsWith('--pan-') ? panRad : flag.startsWith('--tilt-') ? tiltRad : null;
    };
    return {
      onKey: (pressed) => {
        const stop = person.onKey(pressed);
        this.keyListeners.add(pressed);
        return () => {
          stop();
          this.keyListeners.delete(pressed);
        };
      },
      say: (text, task) => {
        person.say(text, task);
        if (task) this.perform(task);
      },
      confirm: (question) => asked(person.confirm(question)),
      text: (question) => asked(person.text(question)),
      number(question, min, max) {
        const seenRad = angleRad(question);
        return seenRad === null ? asked(person.number(question, min, max)) : Promise.resolve(toDeg(seenRad));
      },
      choose<Name extends string>(question: Question<Name>, hints: Readonly<Record<Name, string>>) {
        const seenRad = angleRad(question);
        const [positive, negative] = Object.keys(hints) as Name[];
        if (seenRad === null || !positive || !negative) return asked(person.choose(question, hints));
        return Promise.resolve(seenRad > 0 ? positive : negative);
      },
    };
  }

  /** Presses a key each time that the motors do the next thing in the list. */
  private watchMotors(
    awaited: readonly ('stop' | 'start')[],
    wereStill = this.workbench.world.truth().escsNeutral,
  ): void {
    const { world, clock } = this.workbench;
    if (awaited.length === 0 || this.keyListeners.size === 0) return;
    const areStill = world.truth().escsNeutral;
    const seen = areStill !== wereStill && areStill === (awaited[0] === 'stop');
    if (seen) clock.after(REACTION_S, () => this.keyListeners.forEach((pressed) => pressed()));
    clock.after(SLICE_S, () => this.watchMotors(seen ? awaited.slice(1) : awaited, areStill));
  }

  private perform(task: PersonTask): void {
    const { world, pad, radio, clock } = this.workbench;
    switch (task.kind) {
      case 'level':
      case 'bow-up':
        world.lean(0, task.kind === 'level' ? 0 : -BOW_UP_RAD);
        return;
      case 'level-camera':
        world.lean(0, this.trueRig.hardware.tilt.parkRad);
        return;
      case 'marker': {
        const lensM = this.trueRig.control.camera?.offsetM ?? ZERO;
        world.place(ZERO, 0);
        world.moveMarker(0, { x: lensM.x + task.aheadM, y: lensM.y + task.leftM });
        return;
      }
      case 'face-north': {
        const { x, y } = simEarthFieldUt(this.trueRig.control.position?.origin ?? DEFAULT_ORIGIN);
        world.hold(true);
        world.place(ZERO, Math.atan2(y, x));
        return;
      }
      case 'turn-circles':
      case 'stop-turning': {
        const turning = task.kind === 'turn-circles';
        world.hold(turning);
        world.turnByHand(turning ? CIRCLE_RADPS : null);
        for (const axis of ['roll', 'pitch'] as const) world.swing(axis, turning ? WOBBLE[axis] : null);
        return;
      }
      case 'press':
        workControl(pad, task.control, true);
        clock.after(PRESS_S, () => workControl(pad, task.control, false));
        return;
      case 'radio':
        if (!radio) return;
        workRadio(radio, task.move, true);
        clock.after(PRESS_S, () => workRadio(radio, task.move, false));
        return;
      case 'disconnect-escs':
        world.powerEscs(false);
        return;
      case 'connect-escs':
        clock.after(CONNECT_S, () => world.powerEscs(true));
        return;
      case 'watch-motors':
        this.watchMotors(['stop', 'start']);
        return;
      case 'float':
        world.lean(0, 0);
        world.powerEscs(true);
    }
  }
}
