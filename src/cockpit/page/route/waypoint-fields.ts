import { clamp } from '../../../control/math/scalar.js';
import { MAX_WAIT_S } from '../../../control/paths/route.js';
import type { ControlConfig } from '../../../control/config.js';
import { button, byId, find, setText } from '../dom.js';
import type { RouteDraft } from './draft.js';

const MIN_SPEED_MPS = 0.01;

interface Field {
  readonly key: 'speedMps' | 'waitS';
  readonly id: string;
  /** What an empty field means. */
  usual(config: ControlConfig): number;
  range(config: ControlConfig): readonly [min: number, max: number];
  step(value: number, direction: number): number;
}

const FIELDS: readonly Field[] = [
  {
    key: 'speedMps',
    id: 'leg-speed',
    usual: ({ mission }) => mission.speedMps,
    range: ({ craft }) => [MIN_SPEED_MPS, craft.maxSpeedMps],
    step: (valueMps, direction) => (valueMps + direction * 0.01 < 0.3 ? 0.05 : 0.1),
  },
  {
    key: 'waitS',
    id: 'leg-wait',
    usual: () => 0,
    range: () => [0, MAX_WAIT_S],
    step: (valueS, direction) => (valueS + direction <= 5 ? 1 : valueS + direction <= 60 ? 5 : 30),
  },
];

const toHundredth = (value: number): number => Math.round(value * 100) / 100;

/**
 * The selected waypoint's speed and wait. They have buttons, since a phone's keyboard would cover STOP.
 * `edit` is given each change to make. Returns the function that shows the draft's values.
 */
export function useWaypointFields(
  draft: RouteDraft,
  configNow: () => ControlConfig | undefined,
  edit: (change: () => void, note?: string) => void,
): () => void {
  const selected = () => draft.route.waypoints[draft.selected ?? -1];

  const shows = FIELDS.map((field) => {
    const input = find(field.id, HTMLInputElement);
    let shown: unknown;

    function set(wanted: (value: number) => number | undefined): void {
      const config = configNow();
      if (!config) return;
      const [min, max] = field.range(config);
      const given = wanted(selected()?.[field.key] ?? field.usual(config));
      const value = given === undefined ? undefined : toHundredth(clamp(given, min, max));
      const fits = given === undefined || (given >= min && given <= max);
      const note = `${input.ariaLabel ?? ''} must be a number from ${min} to ${toHundredth(max)}.`;
      shown = undefined;
      edit(() => !Number.isNaN(value) && draft.set({ [field.key]: value }), fits ? '' : note);
    }

    input.addEventListener('change', () => {
      set(() => (input.value.trim() === '' ? undefined : Number(input.value.replace(',', '.'))));
      // While it has the focus, the driving keys are its own.
      input.blur();
    });
    for (const [name, direction] of Object.entries({ less: -1, more: 1 })) {
      button(`${field.id}-${name}`).addEventListener('click', () =>
        set((value) => value + direction * field.step(value, direction)),
      );
    }

    return (config: ControlConfig) => {
      // Only a change is written, so as not to undo what is being typed.
      if (shown === selected()) return;
      shown = selected();
      input.value = String(selected()?.[field.key] ?? '');
      input.placeholder = String(toHundredth(field.usual(config)));
    };
  });
  button('leg-delete').addEventListener('click', () => edit(() => draft.remove()));

  return () => {
    const config = configNow();
    byId('leg').classList.toggle('empty', draft.selected === null);
    setText(byId('leg-number'), String((draft.selected ?? 0) + 1));
    if (config) for (const show of shows) show(config);
  };
}
