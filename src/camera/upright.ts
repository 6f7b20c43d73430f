import type { Frame } from '../vision/index.js';

/** Gives a function that turns frames half a turn, into one buffer. A source's own frame may be shown again. */
export function uprighter(upsideDown: boolean): (frame: Frame) => Frame {
  if (!upsideDown) return (frame) => frame;
  let store = new Uint8Array(0);
  return (frame) => {
    const length = frame.y.length + 2 * frame.u.length;
    if (store.length !== length) store = new Uint8Array(length);
    const turn = (plane: Uint8Array, at: number) => {
      store.set(plane, at);
      return store.subarray(at, at + plane.length).reverse();
    };
    const { y, u, v } = frame;
    return { ...frame, y: turn(y, 0), u: turn(u, y.length), v: turn(v, y.length + u.length) };
  };
}
