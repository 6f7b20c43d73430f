import { inspect } from 'node:util';
import type { Action } from '../../control/inputs.js';
import { UserError } from '../../errors.js';
import type { CraftRuntime, Telemetry } from '../types.js';
import { type Condition, Helm } from './helm.js';
import { type Limit, type Pilot, type Script, ScriptInterrupted } from './pilot.js';

// Long enough for a GPS to find its satellites from cold.
const ARM_WITHIN_S = 120;
// A long path is measured before its mode begins.
const BEGIN_WITHIN_S = 30;

const running = new WeakSet<CraftRuntime>();

function seconds(what: string, value: unknown): number {
  if (typeof value === 'number' && value >= 0) return value;
  throw new UserError(`${what} is ${inspect(value)}. Give a number of seconds that is not negative.`);
}

function limitS(limit: Limit | undefined, usualS = Infinity): number {
  if (limit === undefined) return usualS;
  if (typeof limit !== 'object' || Object.keys(limit).some((key) => key !== 'withinS'))
    throw new UserError(`The time limit is ${inspect(limit)}. Give one such as { withinS: 60 }.`);
  return seconds('withinS', limit.withinS ?? usualS);
}

/** A pad may arm a craft whose sensors do not work, but a script would fail at its first order. */
function whyNotArm({ ready, armed, reason, sensors, place }: Telemetry): string | null {
  if (!ready && !armed) return reason;
  const broken = Object.values(sensors).find(({ state }) => state === 'fault');
  if (broken) return broken.problem ?? reason;
  return sensors.position.state === 'ok' && place === null ? 'There is no position fix.' : null;
}

function pilotOf(craft: CraftRuntime, helm: Helm): Pilot {
  const late = (what: string, withinS: number) => (telemetry: Telemetry) =>
    `${what} within ${withinS} s. The mode is ${telemetry.mode}: ${telemetry.reason}`;
  const carryOut = (what: string, actions: Action[], isDone: Condition, withinS: number) =>
    helm.watch(helm.order(actions, isDone), withinS, late(what, withinS));
  const elapsed = (durationS: number): Condition => {
    const endS = craft.telemetry().timeS + durationS;
    return ({ timeS }) => timeS >= endS;
  };
  const always = (holds: Condition) => helm.watch(holds, Infinity, () => '');

  return {
    telemetry: () => craft.telemetry(),
    async arm(limit) {
      const withinS = limitS(limit, ARM_WITHIN_S);
      await helm.watch(
        (telemetry) => whyNotArm(telemetry) === null,
        withinS,
        (telemetry) => `The craft was not ready within ${withinS} s. ${whyNotArm(telemetry) ?? ''}`,
      );
      await carryOut('The craft did not arm', [{ kind: 'arm' }], ({ armed }) => armed, BEGIN_WITHIN_S);
    },
    async goTo(place, limit) {
      const goto = { ...place, kind: 'goto' } as const;
      await carryOut('The craft did not arrive', [goto], ({ mode }) => mode !== 'guided', limitS(limit));
    },
    async driveRoute(waypoints, limit) {
      const actions: Action[] = [
        { kind: 'mission', waypoints, end: 'hold' },
        { kind: 'mode', mode: 'mission' },
      ];
      await carryOut('The route was not finished', actions, ({ mode }) => mode !== 'mission', limitS(limit));
    },
    async returnHome(limit) {
      const home = { kind: 'mode', mode: 'return' } as const;
      await carryOut('The craft did not come home', [home], ({ mode }) => mode !== 'return', limitS(limit));
    },
    async steer(motion, forS) {
      const isOver = elapsed(seconds("steer's time", forS));
      const steer = { ...motion, kind: 'steer' } as const;
      await always(
        helm.order([steer], (telemetry) => {
          // A steer that is refused again soon after the last makes no event.
          if (telemetry.mode !== 'guided') throw new ScriptInterrupted('refused', telemetry.reason);
          const over = isOver(telemetry);
          helm.repeat(over ? { kind: 'steer', speedMps: 0, yawRateRadps: 0 } : steer);
          return over;
        }),
      );
    },
    async choose(mode) {
      const hasBegun: Condition = (telemetry) => mode !== 'path' || telemetry.mode === mode;
      await carryOut(`The mode ${mode} did not begin`, [{ kind: 'mode', mode }], hasBegun, BEGIN_WITHIN_S);
    },
    async wait(durationS) {
      await always(elapsed(seconds("wait's time", durationS)));
    },
    async until(holds, limit) {
      if (typeof holds !== 'function')
        throw new UserError("until takes a function, such as (telemetry) => telemetry.lock === 'green'.");
      const withinS = limitS(limit);
      await helm.watch(holds, withinS, late('What the script waited for did not happen', withinS));
    },
    async stop() {
      helm.stop('The script stopped the craft.');
      await always(() => true);
    },
  };
}

/** A call that nobody awaits must not end the process when a person takes over, since that would stop them too. */
function withHandledRejections(pilot: Pilot): Pilot {
  const calls = Object.entries(pilot) as [string, (...given: unknown[]) => unknown][];
  const guarded = calls.map(([name, call]) => [
    name,
    (...given: unknown[]) => {
      const result = call(...given);
      if (result instanceof Promise) result.catch(() => undefined);
      return result;
    },
  ]);
  return Object.fromEntries(guarded) as Pilot;
}

export async function runScript<Result>(craft: CraftRuntime, script: Script<Result>): Promise<Result> {
  if (typeof script !== 'function')
    throw new UserError('runScript takes a function, such as async (pilot) => { await pilot.arm(); }.');
  if (running.has(craft)) throw new UserError('A script is running on this craft. Await it before the next.');
  running.add(craft);
  const helm = new Helm(craft);
  let failure: { error: unknown } | null = null;
  try {
    return await script(withHandledRejections(pilotOf(craft, helm)));
  } catch (error) {
    failure = { error };
    throw error;
  } finally {
    await helm.release(failure).finally(() => running.delete(craft));
  }
}
