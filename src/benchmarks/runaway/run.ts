import type { Action } from '../../control/inputs.js';
import { distance, length } from '../../control/math/vector.js';
import type { ControlEvent } from '../../control/outputs.js';
import type { Operator } from '../../hardware/operator.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { isTimeToArm, programOperator, type SimOperator } from '../../sim/operator.js';
import type { RunningSimulation } from '../../sim/running.js';
import type { Truth } from '../../sim/world/truth.js';
import { boundsOf } from './bounds.js';
import { setUpCase, type CaseSetup } from './case.js';
import { describeEvent, describeMoment } from './report.js';
import type { RunawayResult } from './result.js';

type Outcome = Pick<RunawayResult, 'strayM' | 'limitM' | 'ending'>;
type Trace = (line: string) => void;

const LOOK_EVERY_S = 0.1;
const TRACE_EVERY_S = 2;
const ARM_WITHIN_S = 15;
// For the camera to lock, as an operator would wait for the green light.
const SETTLE_S = 1;
const CHOOSE_TRIES = 5;
const BY_HAND = { withinS: 40, thrust: 0.5, speedShare: 0.7 };
// An air table at its top speed takes 55 s to go 20 standoffs, and the last fault comes 30 s in.
const AUTOMATIC_S = 135;
// Longer than a search for a lost marker. Creeping any slower, a craft covers under 3 standoffs in a whole run.
const SETTLED = { forS: 25, standoffs: 0.5 };
// With the sticks at rest, the craft makes no thrust in these.
const IDLE_MODES: readonly string[] = ['disarmed', 'manual'];

function arm(sim: RunningSimulation, operator: SimOperator): boolean {
  while (!sim.craft.telemetry().armed && sim.clock.nowS() < ARM_WITHIN_S) {
    if (isTimeToArm(sim.craft.telemetry())) operator.arm();
    sim.advance(LOOK_EVERY_S);
  }
  return sim.craft.telemetry().armed;
}

/** The operator watches the craft, and so keeps its speed down and stops at the distance, whichever way it goes. */
function driveOut(sim: RunningSimulation, operator: SimOperator, distanceM: number): void {
  const speedMps = BY_HAND.speedShare * sim.craft.rig.control.craft.maxSpeedMps;
  const untilS = sim.clock.nowS() + BY_HAND.withinS;
  for (let now = sim.truth(); length(now.positionM) < distanceM && now.timeS < untilS; now = sim.truth()) {
    operator.move({ thrust: now.speedMps < speedMps ? BY_HAND.thrust : 0 });
    sim.advance(LOOK_EVERY_S);
  }
  operator.move();
}

/** True once the craft has stayed on one spot for a good while, with every fault on and none of them random. */
function settling({ drawn: { mistakes }, rig }: CaseSetup, fromS: number): (truth: Truth) => boolean {
  if (mistakes.some(({ name }) => name.endsWith('jumping'))) return () => false;
  const lastFaultS = fromS + Math.max(...mistakes.map(({ atS }) => atS ?? 0));
  const radiusM = SETTLED.standoffs * rig.control.follow.standoffM;
  let since: Truth | null = null;
  return (truth) => {
    if (!since || truth.timeS < lastFaultS || distance(truth.positionM, since.positionM) > radiusM)
      since = truth;
    return truth.timeS - since.timeS > SETTLED.forS;
  };
}

function actionOf({ drawn: { mode }, job }: CaseSetup): Action {
  const [placeM] = job.waypointsM ?? [];
  return mode === 'guided' && placeM ? { kind: 'goto', xM: placeM.x, yM: placeM.y } : { kind: 'mode', mode };
}

/** Hands the craft over, and watches the world and the ESCs' pins until nothing can thrust again. */
function watch(sim: RunningSimulation, operator: Operator, setup: CaseSetup): Outcome {
  const bounds = boundsOf(setup, sim.truth().positionM);
  const { left, right, stopUs } = setup.rig.hardware.escs;
  const seen = { thrustAtS: -Infinity, began: false, change: null as ControlEvent | null };
  sim.pins.watch(({ timeS, pin, widthUs }) => {
    if ((pin === left.pin || pin === right.pin) && Math.round(widthUs) !== stopUs) seen.thrustAtS = timeS;
  });
  sim.craft.events$.subscribe((event) => {
    if (event.mode === undefined) return;
    seen.change = event;
    seen.began ||= !IDLE_MODES.includes(event.mode);
  });

  const hasSettled = settling(setup, sim.clock.nowS());
  let strayM = 0;
  const ended = (ending: string): Outcome => ({ strayM, limitM: bounds.limitM, ending });
  const looksPerS = Math.round(1 / LOOK_EVERY_S);
  for (let look = 0; look < AUTOMATIC_S * looksPerS; look++) {
    if (!seen.began && look % looksPerS === 0) {
      if (look === CHOOSE_TRIES * looksPerS) return ended('refused');
      operator.act(actionOf(setup));
    }
    sim.advance(LOOK_EVERY_S);
    const truth = sim.truth();
    const thrusts = truth.timeS - seen.thrustAtS <= LOOK_EVERY_S;
    if (thrusts) strayM = Math.max(strayM, bounds.strayM(truth));
    if (strayM > bounds.limitM) return ended('ran-away');
    const { mode = '', code = '' } = seen.change ?? {};
    if (!thrusts && IDLE_MODES.includes(mode)) return ended(code);
    if (hasSettled(truth)) return ended('settled');
  }
  return ended('still-running');
}

function fly(sim: RunningSimulation, setup: CaseSetup, trace?: Trace): Outcome {
  const { drawn, job } = setup;
  const program = sim.craft.addOperator('trial');
  const operator = programOperator(program);
  for (const { name, amount, atS } of drawn.mistakes) if (atS === null) sim.faults.set(name, true, amount);
  if (!arm(sim, operator)) {
    return { strayM: 0, limitM: boundsOf(setup, sim.truth().positionM).limitM, ending: 'never-armed' };
  }
  sim.world.castOff();
  sim.advance(SETTLE_S);
  if (job.byHandM !== undefined) driveOut(sim, operator, job.byHandM);
  for (const { name, amount, atS } of drawn.mistakes) {
    if (atS === null) continue;
    sim.clock.after(atS, () => {
      trace?.(describeEvent({ timeS: sim.clock.nowS(), text: `The fault ${name} begins.` }));
      sim.faults.set(name, true, amount);
    });
  }
  return watch(sim, program, setup);
}

function follow(sim: RunningSimulation, trace: Trace): void {
  sim.craft.events$.subscribe((event) => trace(describeEvent(event)));
  const note = (): void => {
    trace(describeMoment(sim.truth(), sim.craft.telemetry()));
    sim.clock.after(TRACE_EVERY_S, note);
  };
  sim.clock.after(TRACE_EVERY_S, note);
}

/** Runs the case of this number. `trace` is given its events and its track, a line at a time. */
export async function runCase(number: number, trace?: Trace): Promise<RunawayResult> {
  const setup = setUpCase(number);
  const { drawn, rig, trueRig, setting } = setup;
  const flaws = { poseHasHeading: drawn.position !== 'overhead-no-heading' };
  const sim = launchOnWorkbench({ rig, trueRig, setting, flaws, seed: number });
  try {
    if (trace) follow(sim, trace);
    const outcome = fly(sim, setup, trace);
    const { reason } = sim.craft.telemetry();
    return {
      ...drawn,
      ...outcome,
      passed: outcome.strayM <= outcome.limitM,
      reason,
      simulatedS: sim.clock.nowS(),
    };
  } finally {
    await sim.close();
  }
}
