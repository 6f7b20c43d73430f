import type { CameraListener, Cameras } from '../../hardware/camera.js';

/** The cameras as a process finds them. `run` holds a call back while that process is frozen. */
export function camerasThrough(cameras: Cameras, run: (call: () => void) => void): Cameras {
  return {
    open(place, config, listener) {
      let open = true;
      const whileOpen = (call: () => void) =>
        run(() => {
          if (open) call();
        });
      const held: CameraListener = {
        found: (name) => whileOpen(() => listener.found(name)),
        result: (result) => whileOpen(() => listener.result(result)),
        problem: (problem) => whileOpen(() => listener.problem(problem)),
      };
      const camera = cameras.open(place, config, held);
      return {
        preview: (viewer) => camera.preview(viewer),
        teach: (xShare, yShare, done) => camera.teach(xShare, yShare, done),
        close() {
          open = false;
          camera.close();
        },
      };
    },
  };
}
