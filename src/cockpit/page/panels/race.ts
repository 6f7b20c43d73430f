import { describeFinish, type RaceState } from '../../race.js';
import { button, byId, setText } from '../dom.js';
import type { PageSession } from '../session.js';

function raceText(race: RaceState, armed: boolean, isOut: boolean): string {
  const finish = describeFinish(race);
  if (finish) return `${finish} Press Restart to race again.`;
  if (isOut) return 'The race is over. Press Restart to try again.';
  if (race.timeS !== null)
    return `${race.isDemo ? 'Demonstration' : 'Race to the finish'}: ${race.timeS.toFixed(0)} s`;
  return `${armed ? 'Drive' : 'Arm, and drive'} to the finish.`;
}

/** The start, the clock and the result of a scenario that has a course. */
export function showRace(session: PageSession): void {
  button('race-demo').addEventListener('click', () => session.send({ kind: 'demonstrate' }));
  session.onFrame(({ pace, telemetry: { armed, fuel, health } }) => {
    const race = pace?.race;
    byId('race').hidden = !race;
    if (!race) return;
    byId('race').classList.toggle('finished', race.result !== null);
    setText(byId('race-text'), raceText(race, armed, fuel === 0 || health === 0));
    button('race-demo').hidden = !race.offersDemo;
  });
}
