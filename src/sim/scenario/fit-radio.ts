import type { Changes } from '../../config/edit.js';
import { isTable } from '../../config/toml-document.js';
import type { Rig } from '../../runtime/types.js';

const SPARE_PORT = '/dev/ttyAMA4';

/**
 * A scenario's changes to a rig, with the radio fitted in. `rc = {}` asks for any radio: the rig's own, or else a
 * CRSF receiver. The rig's own moves aside if the scenario gives its port to a sensor.
 */
export function withRadio({ hardware: { rc } }: Rig, changes: Changes): Changes {
  const { rc: whole, ...others } = changes;
  if (whole !== undefined && !isTable(whole)) return changes;
  if (rc) return Object.values(others).includes(rc.path) ? { 'rc.port': SPARE_PORT, ...others } : others;
  const wanted = Object.keys(changes).some((key) => key.split('.')[0] === 'rc');
  return wanted ? { 'rc.protocol': 'crsf', 'rc.port': SPARE_PORT, ...others } : changes;
}
