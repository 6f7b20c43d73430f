import type { ControlEvent } from '../../../control/outputs.js';
import { button, byId, find, make, setPressed, setText } from '../dom.js';
import type { PageSession } from '../session.js';

/** The choice of craft, scenario and weather, and the fault switches. */
export function showSimulator(session: PageSession): void {
  const rig = find('rig', HTMLSelectElement);
  const scenario = find('scenario', HTMLSelectElement);
  const weather = find('weather', HTMLSelectElement);
  let switches: { name: string; element: HTMLButtonElement }[] = [];
  let lastWarning: ControlEvent | undefined;
  const isOn = (name: string) => session.frame?.pace?.faults.includes(name) ?? false;

  const choose = () =>
    session.send({ kind: 'choose', rig: rig.value, scenario: scenario.value, weather: weather.value });
  for (const select of [rig, scenario, weather]) select.addEventListener('change', choose);
  button('restart').addEventListener('click', choose);

  session.onScene(({ menu }) => {
    if (!menu) return;
    // A program's simulation is the program's to choose.
    for (const control of [rig, scenario, weather, button('restart')]) control.disabled = menu.fixed ?? false;
    const option = (name: string, chosen: string) => new Option(name, name, false, name === chosen);
    rig.replaceChildren(...menu.rigs.map((name) => option(name, menu.rig)));
    scenario.replaceChildren(...menu.scenarios.map(({ name }) => option(name, menu.scenario)));
    weather.replaceChildren(...menu.weathers.map((name) => option(name, menu.weather)));
    const description = menu.scenarios.find(({ name }) => name === menu.scenario)?.description ?? '';
    setText(byId('description'), description);
    byId('description').title = description;
    switches = menu.faults.map(({ name, label }) => {
      const element = make('button', 'switch', label);
      element.dataset.fault = name;
      element.addEventListener('click', () => session.send({ kind: 'fault', name, on: !isOn(name) }));
      return { name, element };
    });
    byId('faults').replaceChildren(...switches.map(({ element }) => element));
  });

  session.onFrame(({ pace }, { menu }) => {
    const warning = session.events.findLast(({ kind, level }) => kind === 'cockpit' && level !== 'info');
    // A choice that has failed must not stay in its list, as if it were running.
    if (menu && warning && warning !== lastWarning)
      [rig.value, scenario.value, weather.value] = [menu.rig, menu.scenario, menu.weather];
    lastWarning = warning;
    for (const { name, element } of switches) setPressed(element, isOn(name));
    setText(byId('fault-count'), pace?.faults.length ? `${pace.faults.length} on` : '');
  });
}
