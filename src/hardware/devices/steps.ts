// A driver is a generator, so that "write, wait, read" reads in order. Promises would do the same,
// but they resume later, and the simulator could then not keep the driver in step with its clock.

/** Starts something and calls `resume` when it is over, never from inside this call. */
export type Wait = (resume: () => void) => void;

/** Part of a driver's work. Run it with `yield*`, as you would `await` a promise. */
export type Steps<Result = void> = Generator<Wait, Result, void>;

/** Turns a call that takes a callback into a step that gives the callback's argument. */
export function* waitFor<Result>(start: (done: (result: Result) => void) => void): Steps<Result> {
  let outcome: Result | undefined;
  yield (resume) =>
    start((result) => {
      outcome = result;
      resume();
    });
  return outcome as Result;
}
