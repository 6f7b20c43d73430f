import type { HardwareConfig } from '../hardware/config.js';
import type { Host } from '../hardware/host.js';
import type { Hardware } from '../hardware/index.js';
import type { LinkState } from '../hardware/link/link.js';
import { withoutSensorPorts } from '../hardware/port-names.js';
import { mayBeBoard } from '../hardware/profiles.js';
import { pollUntil } from './waiting.js';

// The link judges a port in 4.5 s, so this is enough for two.
const VERDICT_WITHIN_S = 9.5;

/** Waits until the link is up, or has said why not. With several ports to try, it gives the next its turn. */
export async function linkVerdict(
  { link }: Hardware,
  config: HardwareConfig,
  host: Host,
  withinS = VERDICT_WITHIN_S,
): Promise<LinkState> {
  const ports = withoutSensorPorts(host.ports, config);
  const portCount =
    config.board.port === null ? ports.list().filter(({ usbId }) => mayBeBoard(usbId)).length : 1;
  const verdicts = new Map<string | null, LinkState>();
  const watching = link.state$.subscribe((state) => {
    if (state.link === 'down' && state.kind !== 'connecting') verdicts.set(state.path, state);
  });
  await pollUntil(host.clock, withinS, () => link.state.link === 'up' || verdicts.size >= (portCount || 1));
  watching.unsubscribe();
  if (link.state.link === 'up') return link.state;
  // A port that said anything at all is the likelier to be the board.
  const all = [...verdicts.values()];
  return all.find((state) => state.link === 'down' && state.kind !== 'silent') ?? all[0] ?? link.state;
}
