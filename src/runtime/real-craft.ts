import { UserError } from '../errors.js';
import { nodeHost } from '../hardware/node/host.js';
import { type CraftOptions, startCraft } from './craft.js';
import { guardProcess } from './process-guard.js';
import type { CraftRuntime, Rig } from './types.js';

export interface DevicePaths {
  readonly port?: string;
  readonly joystick?: string;
}

/** The rig, with devices named elsewhere in place of its file's. */
export function withDevices(rig: Rig, { port, joystick }: DevicePaths): Rig {
  const { board, gamepad } = rig.hardware;
  return {
    ...rig,
    hardware: {
      ...rig.hardware,
      board: { ...board, port: port === 'auto' ? null : (port ?? board.port) },
      gamepad: { ...gamepad, path: joystick ?? gamepad.path },
    },
  };
}

/** A craft on this computer's own devices, which stops its thrusters however the process ends. */
export function startRealCraft(options: Omit<CraftOptions, 'host'> & DevicePaths): CraftRuntime {
  // No file or option leads here. This is for a mistake in our own code, which would end in a collision.
  if (options.rig.control.follow.plain)
    throw new UserError('The plain laws do not brake, so they run only in the simulator: use sim --plain.');
  const craft = startCraft({ ...options, rig: withDevices(options.rig, options), host: nodeHost() });
  const release = guardProcess(() => craft.close());
  craft.events$.subscribe({ complete: () => void craft.close().then(release) });
  return craft;
}
