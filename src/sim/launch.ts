import { driverTypesOf } from '../config/driver-types.js';
import type { ChosenFiles, RigFiles } from '../config/rig-files.js';
import { loadRig } from '../config/rig.js';
import type { RigAction } from '../control/inputs.js';
import type { LatLon } from '../control/math/geo.js';
import { UserError } from '../errors.js';
import { BehaviourRunner } from '../runtime/behaviour/runner.js';
import { startCraft, type CraftOptions } from '../runtime/craft.js';
import type { Rig } from '../runtime/types.js';
import { padOperator, programOperator, suitsPad } from './operator.js';
import { radioOperator, suitsRadio } from './radio-operator.js';
import { Random } from './random.js';
import { filesToRead, stage } from './rehearsal.js';
import { RunningSimulation } from './running.js';
import { conditionsOf } from './scenario/conditions.js';
import { fitRig } from './scenario/fit-rig.js';
import { handOver } from './scenario/hand-over.js';
import { loadScenario, type Scenario } from './scenario/load.js';
import { sampleSupplier } from './scenario/playground.js';
import { ScenarioRun } from './scenario/run.js';
import { scenarioSchema } from './scenario/schema.js';
import { setUpScenario } from './scenario/setup.js';
import { spellOutWeather, withWeather } from './scenario/weather.js';
import { builtAtSite } from './site.js';
import type { WeatherName } from './weather-names.js';
import { createWorkbench, type WorkbenchOptions } from './workbench.js';
import { asBuilt } from './world/as-built.js';

export interface WorkbenchLaunchOptions
  extends
    Omit<WorkbenchOptions, 'rig' | 'trueRig'>,
    ChosenFiles,
    Pick<CraftOptions, 'onTick' | 'drivers' | 'actions' | 'takeAction' | 'outputs'> {
  /** A preset's name, a rig file's path, or a loaded rig. */
  readonly rig: string | Rig;
  /** The craft as it was really built, in place of the scenario's random differences. */
  readonly trueRig?: string | Rig;
  /** A built-in name, a path, or a loaded scenario. With none, nobody touches the controls but the caller. */
  readonly scenario?: string | Scenario;
  /** In place of the scenario's, which is `still` unless it says otherwise. */
  readonly weather?: WeatherName;
  /** What the simulated person holds when there is no scenario. The radio needs [rc] in the rig file. */
  readonly operator?: 'gamepad' | 'radio';
  /** Supplies a sample path or route when its mode is chosen and the craft has none. */
  readonly lendsSamples?: boolean;
  /** Homes by the plain laws, with no braking and no standoff. */
  readonly plain?: boolean;
  /** The file of a behaviour that drives in place of `follow`, and of the scenario's own modes. */
  readonly behaviour?: string;
  /** Reads the files, unless `actions` has them already. It is passed in since the readers are large. */
  readonly readFiles?: (files: RigFiles) => RigAction[];
}

const USUAL_LEFT_TO_RIGHT = 0.05;

/** The craft that a seed builds from a rig file, with the differences that a scenario allows. */
export function trueRigOf(rig: Rig, { file }: Pick<Scenario, 'file'>, seed: number): Rig {
  const { craft } = spellOutWeather(file);
  const differences = {
    parameters: craft.differs_by,
    leftToRight: craft.left_to_right ?? USUAL_LEFT_TO_RIGHT,
  };
  return asBuilt(rig, differences, new Random(seed).fork('as built'));
}

/** Fitting goes by a rig's text, so values that a program has changed since loading are carried over. */
function fitKeepingValues(rig: Rig, scenario: Scenario, origin: LatLon | null): Rig {
  const fitted = fitRig(rig, scenario, origin);
  if (['craft', 'thrusters', 'turret'].some((section) => section in scenario.file.rig)) return fitted;
  const { craft, thrusters, turret } = rig.control;
  return { ...fitted, control: { ...fitted.control, craft, thrusters, turret } };
}

function withLaws(rig: Rig, { plain }: WorkbenchLaunchOptions): Rig {
  return plain ? { ...rig, control: { ...rig.control, follow: { ...rig.control.follow, plain } } } : rig;
}

/** What the weather alone makes of a workbench that has no scenario. */
function outdoors(options: WorkbenchLaunchOptions, rig: Rig, built: Rig | undefined) {
  const { weather = 'still', seed = 1 } = options;
  if (weather === 'still') return {};
  const file = scenarioSchema.parse({ weather, craft: { differs_by: 0 } });
  const trueRig = built ?? trueRigOf(rig, { file }, seed);
  const { setting, flaws } = conditionsOf(file, trueRig, new Random(seed).fork('stage'));
  return { trueRig, setting: { ...setting, ...options.setting }, flaws: { ...flaws, ...options.flaws } };
}

const behaviourOf = ({ behaviour }: WorkbenchLaunchOptions): BehaviourRunner | undefined =>
  behaviour === undefined ? undefined : new BehaviourRunner(behaviour, { lockstep: true });

/** Powers up a simulated craft, and starts the real controller on it. */
export function launchOnWorkbench(options: WorkbenchLaunchOptions): RunningSimulation {
  const { seed = 1, board, onTick, drivers, takeAction, outputs } = options;
  const driverTypes = driverTypesOf(drivers);
  const load = (rig: string | Rig) => (typeof rig === 'object' ? rig : loadRig(rig, { driverTypes }));
  const given = load(options.rig);
  const built = options.trueRig === undefined ? undefined : load(options.trueRig);
  const written = typeof options.scenario === 'string' ? loadScenario(options.scenario) : options.scenario;
  const planned = written && withWeather(written, options.weather);
  const actions = options.actions ?? options.readFiles?.(filesToRead(given, planned, options)) ?? [];
  const controller = { onTick, drivers, actions, takeAction, outputs, allowStockFirmata: board === 'stock' };

  if (!planned) {
    const day = { trueRig: built ?? given, ...outdoors(options, given, built) };
    const trueRig = builtAtSite(day.trueRig, given, actions);
    const workbench = createWorkbench({ ...options, rig: given, ...day, trueRig });
    const craft = startCraft({
      ...controller,
      rig: withLaws(given, options),
      behaviour: behaviourOf(options),
      host: workbench.host,
    });
    const person =
      options.operator === 'radio' ? radioOperator(workbench, given) : padOperator(workbench.pad);
    return new RunningSimulation(workbench, craft, person, seed, null);
  }

  const givenShape = actions.findLast((action) => action.kind === 'path')?.shape;
  const { scenario: staged, rig, origin } = stage(planned, given, actions);
  // The turret would track by itself, and the behaviour would get the credit.
  if (options.behaviour !== undefined && !rig.control.hasThrusters)
    throw new UserError(
      `The rig "${rig.name}" has no thrusters for a behaviour to drive. Try the rig "boat".`,
    );
  const scenario = options.behaviour === undefined ? staged : handOver(staged);
  const trueRig = built ? fitKeepingValues(built, scenario, origin) : trueRigOf(rig, scenario, seed);
  const setup = setUpScenario(
    scenario,
    rig,
    trueRig,
    givenShape ?? rig.control.path.shape,
    new Random(seed).fork('stage'),
    built ? trueRig : rig,
  );
  const setting = { ...setup.setting, ...options.setting };
  const workbench = createWorkbench({
    ...options,
    rig,
    trueRig,
    setting,
    flaws: { ...setup.flaws, ...options.flaws },
  });
  const behaviour = behaviourOf(options);
  const craft = startCraft({
    ...controller,
    rig: withLaws(rig, options),
    host: workbench.host,
    padYields: true,
    amendActions: options.lendsSamples ? sampleSupplier(rig.control, scenario.file) : undefined,
    behaviour,
  });

  const onPad = suitsPad(workbench.pad, scenario.file.step);
  const onRadio = workbench.radio && suitsRadio(workbench.radio, scenario.file.step);
  const operatorName = onRadio ? 'radio' : onPad ? 'gamepad' : 'scenario';
  const simOperator = onRadio
    ? radioOperator(workbench, rig)
    : onPad
      ? padOperator(workbench.pad)
      : programOperator(craft.addOperator(operatorName, { yields: true }));
  const run = new ScenarioRun({
    scenario,
    setup,
    trueRig,
    workbench,
    craft,
    actions,
    simOperator,
    operatorName,
    behaviour,
  });
  return new RunningSimulation(workbench, craft, simOperator, seed, { name: scenario.name, run });
}
