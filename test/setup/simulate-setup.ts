import { SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { calibrate } from '../../src/setup/calibrate/calibrate.js';
import { rigWith } from '../support/rigs.js';

/** Agrees to everything, unless `answers` has another answer under a question's flag. */
export function scriptedPerson(answers = {}) {
  const keyListeners = new Set<() => void>();
  const answer = async ({ flag, usual }) => answers[flag] ?? usual ?? true;
  const person = {
    heard: [],
    onTask: null,
    say(text, task) {
      person.heard.push(text);
      if (task) person.onTask?.(task);
    },
    confirm: answer,
    choose: answer,
    number: answer,
    text: answer,
    onKey(pressed) {
      keyListeners.add(pressed);
      return () => keyListeners.delete(pressed);
    },
    pressKey: () => keyListeners.forEach((pressed) => pressed()),
  };
  return person;
}

/** A craft as it was really built, and a way to calibrate it from a rig file that may be wrong. */
export function simulateSetup({ rig = rigWith(), answers = {}, cooperates = true, ...options } = {}) {
  const simulated = new SimulatedSetup({ rig, ...options });
  const person = scriptedPerson(answers);
  const { workbench } = simulated;
  const run = (steps, more = {}) =>
    simulated.finish(
      calibrate({
        rig,
        steps,
        host: workbench.host,
        person: cooperates ? simulated.withSimulatedPerson(person) : person,
        save: false,
        ...more,
      }),
    );
  return { ...workbench, person, calibrate: run };
}
