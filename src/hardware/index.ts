import { BehaviorSubject } from 'rxjs';
import type { Inputs } from '../control/inputs.js';
import type { Command } from '../control/outputs.js';
import type { HardwareConfig } from './config.js';
import { type Sensors, type SensorsOptions, startSensors } from './devices/sensors.js';
import { BoardLink, type LinkOptions } from './link/link.js';
import { Outputs, restCommand } from './link/outputs.js';
import type { LoopRate } from './loop-rate.js';
import { withoutSensorPorts } from './port-names.js';
import type { Board } from './spare/components.js';
import { SpareBoard } from './spare/spare-board.js';

export interface HardwareOptions extends LinkOptions, Pick<SensorsOptions, 'drivers' | 'loopRate'> {
  /** Called once all the bytes that came with a new IMU sample have been read. */
  readonly onImuSample?: () => void;
}

export interface Hardware {
  readonly link: Pick<BoardLink, 'state' | 'state$' | 'bus$' | 'health'>;
  readonly sensors: Pick<Sensors, 'describe' | 'view' | 'loopHz'>;
  readonly loopRate: LoopRate;
  /** For a user's components. What they write leaves with the next command. */
  readonly spareBoard: Board;
  /** Empties the mailboxes. */
  drain(): Pick<Inputs, 'board' | 'imu' | 'camera' | 'position' | 'compass'>;
  /** Nothing repeats a command: while armed, send one at least every 50 ms, or the board's deadline acts. */
  send(command: Command): void;
  /** Stops both thrusters in one write. Armed commands are then ignored until a disarmed one has been sent. */
  stop(): void;
  close(): Promise<void>;
}

/** The board and the sensors, with no controller. It returns at once, and they connect when they can. */
export function connectHardware(config: HardwareConfig, options: HardwareOptions): Hardware {
  const { host, drivers, onImuSample, loopRate = new BehaviorSubject(config.board.loopHz) } = options;
  const batch = { reading: false, sampled: false };
  const outputs = new Outputs(config);
  const spare = new SpareBoard(config);

  const linkOptions = { ...options, host: { ...host, ports: withoutSensorPorts(host.ports, config) } };
  // After a stall many samples come at once, and deserve one tick between them, not one each.
  const link = new BoardLink(config, linkOptions, outputs.frame(restCommand(config)), (read) => {
    batch.reading = true;
    try {
      read();
    } finally {
      batch.reading = false;
    }
    if (batch.sampled) {
      batch.sampled = false;
      onImuSample?.();
    }
    if (link.state.link === 'up') spare.update(link.readings);
  });
  let sensors: Sensors;
  try {
    sensors = startSensors(config, {
      host,
      drivers,
      bus$: link.bus$,
      loopRate,
      onImuSample() {
        if (batch.reading) batch.sampled = true;
        else onImuSample?.();
      },
    });
  } catch (error) {
    // Or the link would go on to open the port, and hold it with nobody left to close it.
    link.close();
    spare.close();
    throw error;
  }

  return {
    link,
    sensors,
    loopRate,
    spareBoard: spare.board,
    drain() {
      const { imu, camera, position, compass } = sensors.drain();
      const board = link.drain();
      return compass ? { board, imu, camera, position, compass } : { board, imu, camera, position };
    },
    send: (command) => link.commit(outputs.frame(command, spare.levels)),
    stop: () => link.stop(),
    close: () =>
      new Promise((resolve) => {
        link.stop();
        sensors.close();
        link.close(resolve);
        spare.close();
      }),
  };
}
