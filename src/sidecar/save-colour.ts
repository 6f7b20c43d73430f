import type { Taught } from '../cockpit/video/messages.js';
import { updateRigFile } from '../config/edit.js';
import { parseRigFile } from '../config/rig.js';
import { readTextFile } from '../config/text.js';
import { messageOf } from '../errors.js';
import type { ColourToSave } from './ipc-messages.js';

/** Writes a taught colour to the rig file, and says how that went. */
export function saveColour({ pageId, colour, path }: ColourToSave): Taught {
  const say = (text: string): Taught => ({
    pageId,
    colour,
    text: `The ball's colour is now ${colour}${text}`,
  });
  try {
    const { tracker } = parseRigFile(readTextFile(path, 'rig file').text, path, { driverTypes: 'any' });
    // The camera may be a scenario's, or the file may have been changed since it was loaded.
    if (tracker.type !== 'camera' || tracker.marker !== 'ball') {
      return say(` for this run. It was not saved, since ${path} follows no ball.`);
    }
    updateRigFile(path, { 'tracker.ball_colour': colour });
    return say(`, in place of ${tracker.ball_colour}. It is saved in ${path}.`);
  } catch (error) {
    return say(` for this run, but it was not saved. ${messageOf(error)}`);
  }
}
