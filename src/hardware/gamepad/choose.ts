import type { PadIdentity, Pads } from '../host.js';
import { hasControlsOfPad, isNamedAsOtherDevice } from './capabilities.js';
import { familyOf, layoutFor, padId, type PadMapping } from './layouts.js';

/** Lower is better; null is no pad at all. */
function rank(pad: PadIdentity | null, config: PadMapping): number | null {
  if (!pad) return 2;
  // A pad's motion sensors share its id, so the name is asked first.
  if (isNamedAsOtherDevice(pad)) return null;
  if (padId(pad) === config.mappedFor) return 0;
  if (familyOf(pad)) return 1;
  if (!hasControlsOfPad(pad)) return null;
  return layoutFor(pad, config).problem === null ? 2 : 3;
}

/** The joystick that is likeliest to be in the operator's hands. Of equals it is the first. */
export function choosePad(pads: Pads, config: PadMapping): string | undefined {
  return pads
    .list()
    .flatMap((path) => {
      const order = rank(pads.identify(path), config);
      return order === null ? [] : [{ path, order }];
    })
    .sort((a, b) => a.order - b.order)[0]?.path;
}
