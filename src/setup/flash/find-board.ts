import { UserError } from '../../errors.js';
import type { BoardType } from '../../hardware/config.js';
import type { PortInfo, Ports } from '../../hardware/host.js';
import { portFault } from '../../hardware/link/faults.js';
import { BRLTTY } from '../../hardware/port-advice.js';
import { BOARD_PROFILES, boardOfUsbId, mayBeBoard } from '../../hardware/profiles.js';

/** Null where the user has not said. */
export interface BoardChoice {
  readonly port: string | null;
  readonly type: BoardType | null;
}

/** Nothing on a Nano or a clone shows which bootloader it has, so each that it might have is tried in turn. */
const TO_TRY: Readonly<Record<BoardType | 'unknown', readonly BoardType[]>> = {
  uno: ['uno'],
  nano: ['nano', 'nano-old'],
  'nano-old': ['nano-old', 'nano'],
  mega: ['mega'],
  unknown: ['uno', 'nano-old', 'mega'],
};

export function findBoard(choice: BoardChoice, ports: readonly PortInfo[]) {
  const port = choice.port ?? onlyBoard(ports);
  const named = boardOfUsbId(ports.find(({ path }) => path === port)?.usbId ?? null);
  if (named && choice.type && BOARD_PROFILES[named].chip !== BOARD_PROFILES[choice.type].chip) {
    throw new UserError(
      `The board on ${port} is an Arduino ${BOARD_PROFILES[named].name}, not "${choice.type}". ` +
        `Use --board ${named}, and set type = "${named}" under [board] in the rig file.`,
    );
  }
  return { port, types: TO_TRY[named ?? choice.type ?? 'unknown'] };
}

function onlyBoard(ports: readonly PortInfo[]): string {
  const [first, ...others] = ports.filter(({ usbId }) => mayBeBoard(usbId)).map(({ path }) => path);
  if (first === undefined) {
    throw new UserError(
      `No board is on USB. Plug it in with a data cable, or name its port with --port. ${BRLTTY}`,
      1,
    );
  }
  if (others.length === 0) return first;
  throw new UserError(
    `There may be a board on each of ${[first, ...others].join(' and ')}. Choose with --port.`,
  );
}

/** avrdude ignores the lock of a running twinhelm, and would reset a board that is driving a craft. */
export function checkPortIsFree(ports: Ports, path: string, baud: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const port = ports.open(path, baud, {
      opened: () => port.close(resolve),
      data: () => undefined,
      failed(problem) {
        const missing = `The port ${path} does not exist. Plug the board in, or correct the port's name.`;
        reject(new UserError(problem.kind === 'missing' ? missing : portFault(path, problem).reason, 1));
      },
    });
  });
}
