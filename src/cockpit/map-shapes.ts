import type { ControlConfig } from '../control/config.js';
import { pathOnMap, polygonOf, routeOf } from '../control/status.js';
import type { ControlState } from '../control/step.js';
import type { Update } from './messages.js';

/** The path, the route and the polygon fence can each be long, so pages are told of them only when they change. */
export class MapShapes {
  private readonly shown = new Map<Update['kind'], unknown>();

  constructor(private readonly config: ControlConfig) {}

  /** All three, the first time. */
  changes(state: ControlState): Update[] {
    const shape = pathOnMap(this.config, state);
    const route = routeOf(this.config, state);
    const corners = polygonOf(this.config, state);
    return [
      ...this.ifChanged(shape, { kind: 'path', shape }),
      ...this.ifChanged(route, { kind: 'route', route }),
      ...this.ifChanged(corners, { kind: 'polygon', corners }),
    ];
  }

  private ifChanged(value: unknown, update: Update): Update[] {
    if (this.shown.get(update.kind) === value) return [];
    this.shown.set(update.kind, value);
    return [update];
  }
}
