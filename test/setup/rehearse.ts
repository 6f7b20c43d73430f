import { Rehearsal } from '../../src/cli/rehearsal.js';
import { calibrate } from '../../src/setup/calibrate/calibrate.js';
import { rigWith } from '../support/rigs.js';

/** Agrees to everything, unless `answers` has another answer under a question's flag. */
export function scriptedPerson(answers = {}) {
  const keyListeners = new Set<() => void>();
  const answer = async ({ flag, usual }) => answers[flag] ?? usual ?? true;
  const person = {
    heard: [],
    onTask: null,
    tell(text, task) {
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
export function rehearse({ rig = rigWith(), answers = {}, hands = true, ...options } = {}) {
  const rehearsal = new Rehearsal({ rig, ...options });
  const person = scriptedPerson(answers);
  const { workbench } = rehearsal;
  const run = (steps, more = {}) =>
    rehearsal.finish(
      calibrate({
        rig,
        steps,
        host: workbench.host,
        person: hands ? rehearsal.withHands(person) : person,
        save: false,
        ...more,
      }),
    );
  return { ...workbench, person, calibrate: run };
}
