// Some advice depends on what the user has in their hands, which the controller does not know. So it uses phrases
// that are true of any controls, and the runtime and the cockpit put those of the user's own in their place.
import { capitalised } from './sentences.js';

/** `keyboard`, `touch` and `page-gamepad` are a cockpit page's. `gamepad` is one that is plugged into the craft. */
export type InputDevice = 'keyboard' | 'touch' | 'page-gamepad' | 'gamepad' | 'radio' | 'terminal';

export const PHRASES = {
  drive: 'The craft thrusts only while a control is held.',
  aim: 'The aim controls turn the turret.',
  reset: 'Reset it to go on.',
  setHome: 'Set home to make this place home.',
  throttle: 'Let go of the throttle',
  steering: 'Let go of the steering',
  leftKey: 'Let go of the left thruster key',
  rightKey: 'Let go of the right thruster key',
  turret: "Let go of the turret's controls",
  beforeArming: 'before arming.',
} as const;

type Wording = Partial<Record<keyof typeof PHRASES, string>>;

const KEYS: Wording = {
  drive: 'Hold W, A, S, D or an arrow key to move.',
  aim: 'I, J, K and L turn the turret.',
  throttle: 'Let go of the driving keys',
  steering: 'Let go of the steering keys',
  turret: 'Let go of the aiming keys',
};
const BUTTONS: Wording = {
  reset: 'Press Reset in the cockpit to go on.',
  setHome: 'Press "Set home here" in the cockpit to make this place home.',
};
const PAD: Wording = {
  drive: 'Use the left stick or the triggers to move.',
  aim: 'The right stick turns the turret.',
  reset: 'Hold B for 3 s to reset it.',
  setHome: 'Hold left on the D-pad for 2 s to make this place home.',
  throttle: 'Let go of the throttle (left stick)',
  steering: 'Let go of the steering (left stick)',
  leftKey: 'Let go of the left bumper or trigger',
  rightKey: 'Let go of the right bumper or trigger',
  turret: 'Let go of the aim (right stick)',
};

const WORDINGS: Readonly<Record<InputDevice, Wording>> = {
  keyboard: { ...KEYS, ...BUTTONS },
  terminal: { ...KEYS, ...BUTTONS, reset: 'Press R to reset it.' },
  touch: {
    ...BUTTONS,
    drive: 'Drag the Drive stick to move.',
    aim: 'The Turret stick turns the turret.',
    throttle: 'Let go of the Drive stick',
    steering: 'Let go of the Drive stick',
    turret: 'Let go of the Turret stick',
  },
  'page-gamepad': PAD,
  gamepad: {
    ...PAD,
    beforeArming: 'before arming. If nobody is touching it, run "twinhelm calibrate gamepad".',
  },
  // A transmitter's throttle may have no spring, so letting go of it is not enough.
  radio: {
    ...BUTTONS,
    drive: "Use the transmitter's throttle and steering to move.",
    throttle: 'Move the throttle to its stop position',
    steering: 'Centre the steering',
    turret: "Centre the turret's channels",
    beforeArming: 'before arming. If it is there already, run "twinhelm calibrate radio".',
  },
};

type PhraseName = keyof typeof PHRASES;

const NAMES = new Map(
  [PHRASES, ...Object.values(WORDINGS)].flatMap((wording: Wording) =>
    Object.entries(wording).map(([name, phrase]) => [phrase, name as PhraseName] as const),
  ),
);
// The longest first, since some begin with others.
const ANY_PHRASE = new RegExp(
  [...NAMES.keys()]
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[.()]/g, '\\$&'))
    .join('|'),
  'gi',
);

/** The text with its advice worded for this device, whichever it was worded for before. */
export const wordedFor = (device: InputDevice, text: string): string =>
  text.replace(ANY_PHRASE, (phrase) => {
    // After a colon a phrase has no capital.
    const name = NAMES.get(phrase) ?? NAMES.get(capitalised(phrase));
    if (!name) return phrase;
    const worded = WORDINGS[device][name] ?? PHRASES[name];
    return NAMES.has(phrase) ? worded : worded.charAt(0).toLowerCase() + worded.slice(1);
  });
