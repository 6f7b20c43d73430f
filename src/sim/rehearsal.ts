import { filesOf, type ChosenFiles, type RigFiles } from '../config/rig-files.js';
import { routeOnRig } from '../config/route-on-rig.js';
import { routeTimeS } from '../config/route-summary.js';
import { isTable } from '../config/toml-document.js';
import type { RigAction } from '../control/inputs.js';
import type { LatLon } from '../control/math/geo.js';
import { ZERO } from '../control/math/vector.js';
import { isOnMap, type Route } from '../control/paths/route.js';
import { packagePath } from '../package.js';
import type { Rig } from '../runtime/types.js';
import { DEFAULT_ORIGIN } from './devices/sim-sensors.js';
import { fitRig } from './scenario/fit-rig.js';
import type { Scenario } from './scenario/load.js';
import { scenarioSchema } from './scenario/schema.js';
import { launchPlaceOf, routeIn, siteOf } from './site.js';

// The built-in scenario `mission` has a route of its own. Given the user's, it becomes a rehearsal of that one.

const LONGEST_S = 86_400;
// Corners, wind and the way to the first waypoint all take time that the legs' lengths do not show.
const SLOWER_BY = 1.5;
const TO_START_S = 120;
// A route that ends stops the run by itself, so its limit only has to leave room for the way home.
const SPARE = 3;
/** A route that will be refused ends the run while the craft is still saying why. */
const REFUSED = { duration_s: 2, ends_after: 'mission' } as const;

export const isBuiltIn = ({ source }: Scenario): boolean => source.startsWith(packagePath('scenarios'));
export const isRehearsal = (scenario: Scenario): boolean =>
  isBuiltIn(scenario) && scenario.name === 'mission';

/** The scenario without these sections of its `[rig]`, so that the rig file's own apply. */
export function withRigsOwn(scenario: Scenario, sections: readonly string[]): Scenario {
  const rig = Object.fromEntries(
    Object.entries(scenario.file.rig).filter(([key]) => !sections.includes(key)),
  );
  return { ...scenario, file: { ...scenario.file, rig } };
}

/** A rig with no position source is lent one, and a home. One that is ready for the lake goes as it is. */
function withUsersRig(scenario: Scenario, { control }: Rig): Scenario {
  // The scenario sets out no marker, so a home marker cannot be rehearsed.
  const own = control.position ? ['position', ...(control.home?.kind === 'marker' ? [] : ['home'])] : [];
  return withRigsOwn(scenario, ['mission', ...own]);
}

/** The scenario, lasting as long as the user's route needs, with checks that suit it. */
function rehearsalOf(scenario: Scenario, rig: Rig, route: Route): Scenario {
  const { file } = withUsersRig(scenario, rig);
  const neededS = TO_START_S + SLOWER_BY * routeTimeS(rig.control, route);
  const fenced = scenarioSchema.parse({
    check: [{ measure: 'outside-fence', as_gps_sees: true, at_most: 0 }],
  });
  const { position } = rig.control;
  return {
    ...scenario,
    file: {
      ...file,
      duration_s: Math.min(route.end === 'repeat' ? neededS : SPARE * neededS, LONGEST_S),
      ends_after: ({ hold: 'mission', return: 'return', repeat: undefined } as const)[route.end],
      check: [
        // With one waypoint there is no leg to keep to.
        ...file.check.filter(({ measure }) => route.waypoints.length > 1 || measure !== 'route-error'),
        ...(position?.polygon || position?.fence ? fenced.check : []),
      ],
    },
  };
}

/** A lat/lon path takes the place of the scenario's own, if that has a place on Earth. */
function pathOrigin({ file }: Scenario, actions: readonly RigAction[]): LatLon | null {
  const shape = actions.findLast((action) => action.kind === 'path')?.shape;
  const hasPlace = isTable(file.rig.position) && 'origin' in file.rig.position;
  return hasPlace && shape?.kind === 'waypoints' ? shape.origin : null;
}

/** Fits the scenario to the user's files, and the rig to the scenario. `origin` is where the world has moved to. */
export function stage(planned: Scenario, given: Rig, actions: readonly RigAction[]) {
  const route = isRehearsal(planned) ? routeIn(given.control, actions) : null;
  const scenario = route ? rehearsalOf(planned, given, route) : planned;
  const unmoved = fitRig(given, scenario, null);
  const { position } = unmoved.control;
  const isRigsOwn = !('position' in scenario.file.rig);
  const site = isRigsOwn && position?.origin ? null : siteOf(unmoved.control, actions);
  if (!route) {
    const origin = pathOrigin(scenario, actions) ?? site;
    return { scenario, rig: origin ? fitRig(given, scenario, origin) : unmoved, origin };
  }

  // With no origin, a GPS counts metres from its first fix. So a route in metres is launched at 0, 0.
  const countsFromLaunch = position?.kind === 'gps' && !position.origin && route.waypoints.every(isOnMap);
  const origin = site ?? (countsFromLaunch ? DEFAULT_ORIGIN : null);
  const rig = fitRig(given, scenario, origin);
  const [x, y] = scenario.file.craft.at;
  const startM = countsFromLaunch ? ZERO : launchPlaceOf(rig.control, actions, { x, y });
  const craft = { ...scenario.file.craft, at: [startM.x, startM.y] satisfies [number, number] };
  const corners = actions.findLast((action) => action.kind === 'fence')?.corners;
  const refused = routeOnRig(rig.control, route, corners).problem === null ? {} : REFUSED;
  return { scenario: { ...scenario, file: { ...scenario.file, craft, ...refused } }, rig, origin };
}

/** The files that a simulated run reads: those chosen, else the scenario's, else the rig's. */
export function filesToRead(rig: Rig, scenario: Scenario | undefined, chosen: ChosenFiles): RigFiles {
  const own = filesOf(rig, chosen);
  if (!scenario) return own;
  const rehearses = isRehearsal(scenario) && (own.mission ?? rig.control.mission.route) !== null;
  return filesOf(fitRig(rig, rehearses ? withUsersRig(scenario, rig) : scenario, null), chosen);
}
