import { loadRig, type LoadedRig } from '../config/rig.js';
import type { PathShape } from '../control/config.js';
import type { Action } from '../control/inputs.js';
import type { LatLon } from '../control/math/geo.js';
import { startCraft, type CraftOptions } from '../runtime/craft.js';
import type { Rig } from '../runtime/types.js';
import { handsOnPad, handsOnProgram } from './operator.js';
import { Random } from './random.js';
import { RunningSimulation } from './running.js';
import { fitRig } from './scenario/fit-rig.js';
import { loadScenario, type Scenario } from './scenario/load.js';
import { ScenarioRun } from './scenario/run.js';
import { setStage } from './scenario/stage.js';
import { createWorkbench, type WorkbenchOptions } from './workbench.js';
import { asBuilt } from './world/as-built.js';

export interface LaunchOptions
  extends Omit<WorkbenchOptions, 'rig' | 'trueRig'>, Pick<CraftOptions, 'onTick' | 'drivers' | 'actions'> {
  /** A preset's name, a rig file's path, or a loaded rig. */
  readonly rig: string | Rig;
  /** The craft as it was really built, in place of the scenario's random differences. */
  readonly trueRig?: string | Rig;
  /** A built-in name, a path, or a loaded scenario. With none, nobody touches the controls but the caller. */
  readonly scenario?: string | Scenario;
  /** Reads the waypoint file that the rig names. It is passed in since the CSV and XML readers are large. */
  readonly readPath?: (file: string) => PathShape;
}

/** The craft that a seed builds from a rig file, with the differences that a scenario allows. */
export function trueRigOf(rig: Rig, { file: { craft } }: Scenario, seed: number): Rig {
  const differences = { figures: craft.differs_by, leftToRight: craft.left_to_right };
  return asBuilt(rig, differences, new Random(seed).fork('as built'));
}

/** Fitting goes by a rig's text, so figures that a program has changed since loading are carried over. */
function fitKeepingFigures(rig: Rig, scenario: Scenario, origin: LatLon | null): Rig {
  const fitted = fitRig(rig, scenario, origin);
  if (['craft', 'thrusters', 'turret'].some((section) => section in scenario.file.rig)) return fitted;
  const { craft, thrusters, turret } = rig.control;
  return { ...fitted, control: { ...fitted.control, craft, thrusters, turret } };
}

function ownPath(
  rig: Rig | LoadedRig,
  scenario: Scenario | undefined,
  read: LaunchOptions['readPath'],
): Action[] {
  const file = 'pathFile' in rig ? rig.pathFile : null;
  if (!read || file === null || (scenario && 'path' in scenario.file.rig)) return [];
  return [{ kind: 'path', shape: read(file) }];
}

/** Powers up a simulated craft, and starts the real controller on it. */
export function launch(options: LaunchOptions): RunningSimulation {
  const { seed = 1, board, onTick, drivers } = options;
  const driverTypes = Object.keys({ ...drivers?.imu, ...drivers?.tracker, ...drivers?.position });
  const load = (rig: string | Rig) => (typeof rig === 'string' ? loadRig(rig, { driverTypes }) : rig);
  const given = load(options.rig);
  const built = options.trueRig === undefined ? undefined : load(options.trueRig);
  const scenario = typeof options.scenario === 'string' ? loadScenario(options.scenario) : options.scenario;
  const actions = options.actions ?? ownPath(given, scenario, options.readPath);
  const controller = { onTick, drivers, actions, allowStockFirmata: board === 'stock' };

  if (!scenario) {
    const workbench = createWorkbench({ ...options, rig: given, trueRig: built });
    const craft = startCraft({ ...controller, rig: given, host: workbench.host });
    return new RunningSimulation(workbench, craft, handsOnPad(workbench.pad), seed, null);
  }

  const givenShape = actions.findLast((action) => action.kind === 'path')?.shape;
  const origin = givenShape?.kind === 'waypoints' ? givenShape.origin : null;
  const rig = fitRig(given, scenario, origin);
  const trueRig = built ? fitKeepingFigures(built, scenario, origin) : trueRigOf(rig, scenario, seed);
  const stage = setStage(
    scenario,
    rig,
    trueRig,
    givenShape ?? rig.control.path.shape,
    new Random(seed).fork('stage'),
  );
  const setting = { ...stage.setting, ...options.setting };
  const workbench = createWorkbench({
    ...options,
    rig,
    trueRig,
    setting,
    flaws: { ...stage.flaws, ...options.flaws },
  });
  const craft = startCraft({ ...controller, rig, host: workbench.host, padYields: true });

  const onPad = scenario.file.step.every((step) => step.mode !== 'tune');
  const operatorName = onPad ? 'gamepad' : 'scenario';
  const hands = onPad
    ? handsOnPad(workbench.pad)
    : handsOnProgram(craft.addOperator(operatorName, { yields: true }));
  const run = new ScenarioRun({ scenario, stage, trueRig, workbench, craft, hands, operatorName });
  return new RunningSimulation(workbench, craft, hands, seed, { name: scenario.name, run });
}
