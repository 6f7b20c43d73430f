import { Observable } from 'rxjs';
import type { Clock } from './host.js';

/** Like rxjs's `timer`, but on the host's clock, which may be simulated. */
export const wait$ = (clock: Clock, delayS: number): Observable<void> =>
  new Observable((subscriber) =>
    clock.after(delayS, () => {
      subscriber.next();
      subscriber.complete();
    }),
  );
