import type { ControlConfig, HomingLaw, HomingParameters } from '../../../control/config.js';
import {
  HOMING_RANGES,
  rigParameters,
  withDerived,
  type HomingValues,
} from '../../../control/laws/homing-parameters.js';
import { clamp, toRad } from '../../../control/math/scalar.js';
import { button, byId, find, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';

interface Slider {
  readonly parameter: Exclude<keyof HomingParameters, 'law'>;
  readonly key: string;
  readonly label: string;
  readonly unit: string;
  /** One of that unit, in SI. */
  readonly size: number;
  /** The one law that it is for. */
  readonly law?: HomingLaw;
  readonly allowed: readonly [number, number];
  /** Where there is something to see on this craft. */
  span(derived: HomingValues): readonly [number, number];
}

const SLIDERS: readonly Slider[] = [
  {
    parameter: 'speedMps',
    key: 'speed_mps',
    label: 'Speed',
    unit: 'm/s',
    size: 1,
    allowed: HOMING_RANGES.speedMps,
    span: ({ speedMps }) => [speedMps / 10, speedMps],
  },
  {
    parameter: 'steerForceMps2',
    key: 'steer_force_mps2',
    label: 'Steering force',
    unit: 'm/s²',
    size: 1,
    law: 'steering',
    allowed: HOMING_RANGES.steerForceMps2,
    span: ({ steerForceMps2 }) => [steerForceMps2 / 100, steerForceMps2],
  },
  {
    parameter: 'rotateSpeedRadps',
    key: 'rotate_speed_dps',
    label: 'Rotate speed',
    unit: '°/s',
    size: toRad(1),
    law: 'turn-rate',
    allowed: HOMING_RANGES.rotateSpeedDps,
    span: () => [5, 360],
  },
];

const STEPS = 40;
/** Long enough for the server's frames to catch up with a slider. */
const HOLD_MS = 500;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** Each step is the same factor, since halving a small force matters as much as halving a large one. */
function addSlider(slider: Slider, onMove: (value: number) => void) {
  const input = Object.assign(make('input'), { id: slider.key, type: 'range', min: 0, max: STEPS });
  const output = make('b');
  const row = make('label', 'slider', make('span', '', slider.label), input, output);
  byId('sliders').append(row);
  let [low, high] = slider.allowed;
  input.addEventListener('input', () => {
    const value = rounded(low * (high / low) ** (input.valueAsNumber / STEPS), 3);
    onMove(clamp(Math.min(value, high), ...slider.allowed) * slider.size);
  });

  return (values: HomingValues, derived: HomingValues, { follow }: ControlConfig) => {
    const [from, to] = slider.span(derived);
    const rigs = (follow[slider.parameter] ?? derived[slider.parameter]) / slider.size;
    [low, high] = [Math.min(from, rigs), Math.max(to, rigs)];
    const value = values[slider.parameter] / slider.size;
    row.hidden = (slider.law ?? values.law) !== values.law;
    input.valueAsNumber = (STEPS * Math.log(value / low)) / Math.log(high / low);
    input.ariaValueText = `${rounded(value, 3)} ${slider.unit}`;
    setText(output, input.ariaValueText);
  };
}

/** The lines that give a rig file these parameters. */
function rigLines(parameters: HomingParameters): string {
  const lines = SLIDERS.flatMap(({ parameter, key, size, law = parameters.law }) => {
    const value = parameters[parameter];
    return value === null || law !== parameters.law ? [] : [`${key} = ${rounded(value / size, 6)}`];
  });
  return [`law = "${parameters.law}"`, ...lines].join('\n');
}

/** The simulator's sliders for the homing laws. */
export function showLaws(session: PageSession): void {
  const card = find('law-card', HTMLDetailsElement);
  const law = find('law', HTMLSelectElement);
  const reset = button('laws-reset');
  let shown: HomingParameters | null = null;
  let unsent = false;
  let movedAtMs = -Infinity;
  let lastRig: unknown = null;

  function set(change: Partial<HomingParameters>): void {
    if (!shown) return;
    shown = { ...shown, ...change };
    unsent = true;
    movedAtMs = performance.now();
  }

  const sliders = SLIDERS.map((slider) => addSlider(slider, (value) => set({ [slider.parameter]: value })));
  card.addEventListener('toggle', () => {
    if (card.open) card.scrollIntoView({ block: 'end' });
  });
  law.addEventListener('change', () => set({ law: law.value as HomingLaw }));
  reset.addEventListener('click', () => set(session.scene ? rigParameters(session.scene.config.follow) : {}));

  session.onScene(({ menu, config }) => {
    card.hidden = !config.hasThrusters || !config.camera;
    const rig = [menu?.rig, rigParameters(config.follow)];
    // A restart keeps the sliders, so that one approach can be watched again with other values.
    if (isSame(rig, lastRig) && !reset.disabled) set({});
    else shown = null;
    lastRig = rig;
  });

  session.onFrame(({ homing, pace }, { menu, config }) => {
    if (!homing || !menu) return;
    // One request for each frame that comes back, however fast a slider moves.
    if (unsent && shown) session.send({ kind: 'homing', parameters: shown });
    // A paused craft takes nothing in, so until it has run again the page keeps its own values.
    if (unsent || (pace?.paused && movedAtMs > -Infinity)) movedAtMs = performance.now();
    unsent = false;
    if (!shown || performance.now() - movedAtMs > HOLD_MS)
      [shown, movedAtMs] = [homing.parameters, -Infinity];

    if (law.value !== shown.law) law.value = shown.law;
    for (const show of sliders) show(withDerived(shown, homing.derived), homing.derived, config);
    reset.disabled = isSame(shown, rigParameters(config.follow));
    setText(byId('law-lines'), rigLines(shown));
  });
}
