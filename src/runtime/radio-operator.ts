import type { Inputs } from '../control/inputs.js';
import type { Status } from '../control/outputs.js';
import type { Cancel, Host } from '../hardware/host.js';
import type { RcConfig } from '../hardware/rc/config.js';
import { startRadio } from '../hardware/rc/radio.js';
import type { OperatorArbiter } from './operator-arbiter.js';
import { radioTelemetry } from './radio-telemetry.js';

const NAME = 'radio';

export interface RadioOperatorOptions {
  readonly config: RcConfig;
  readonly host: Host;
  readonly arbiter: OperatorArbiter;
  /** The radio is a demonstration's, and gives way to any other operator. */
  readonly yields: boolean | undefined;
  readonly status: () => Status;
  readonly warn: (text: string) => void;
}

/** The rig's radio, as one of the craft's operators. */
export class RadioOperator {
  readonly close: Cancel;
  private satellites = 0;

  constructor({ config, host, arbiter, yields, status, warn }: RadioOperatorOptions) {
    const operator = arbiter.addOperator(NAME, { yields, person: true, mayArriveHeld: true });
    const leave = (reason?: string): void => {
      operator.leave(reason);
      // With nobody else there, the status gives this reason.
      if (reason && !yields && arbiter.driverName !== null) warn(reason);
    };
    this.close = startRadio(
      config,
      host,
      { ...operator, leave },
      {
        // A demonstration's switch must not stop the person who has taken over from it.
        isArmed: () => arbiter.taken && (!yields || arbiter.driverName === NAME),
        telemetry: () => radioTelemetry(status(), this.satellites),
        notify: warn,
      },
    );
  }

  noteFixes({ samples }: Inputs['position']): void {
    const fix = samples.at(-1);
    if (fix?.kind === 'earth') this.satellites = fix.satellites ?? 0;
  }
}
