import { fileActions } from '../config/file-actions.js';
import { startSidecar } from '../sidecar/sidecar.js';
import type { Simulation } from '../sim/simulation.js';
import { WEATHER_NAMES, type WeatherName } from '../sim/weather-names.js';
import { checkOptions, isText, mustBe, oneOf, type Rules, text } from './options.js';
import { cockpitOf, COMMON_RULES, type CommonOptions, say } from './program.js';
import { type LiveSetup, startSimRun } from './sim-run.js';

export interface LaunchOptions extends CommonOptions {
  /** A second rig file, for the craft as it was really built. It replaces a scenario's random differences. */
  readonly trueRig?: string;
  /** A built-in name, or a scenario file's path. With none, nobody touches the controls but the caller. */
  readonly scenario?: string;
  /** The same seed gives the same run. */
  readonly seed?: number;
  /** A model of the board, or real firmware in an emulator: ours, or StandardFirmata. */
  readonly board?: 'virtual' | 'firmware' | 'stock';
  /** In place of the scenario's, which is `still` unless it says otherwise. */
  readonly weather?: WeatherName;
  /** What the simulated person holds when there is no scenario. The radio needs [rc] in the rig file. */
  readonly operator?: 'gamepad' | 'radio';
  /** Keeps a log in this file. */
  readonly record?: string | false;
}

const RULES: Rules<LaunchOptions> = {
  ...COMMON_RULES,
  trueRig: COMMON_RULES.rig,
  scenario: text("the path of a scenario file, or a built-in name such as 'follow'"),
  seed: mustBe('a number', Number.isFinite),
  board: oneOf(['virtual', 'firmware', 'stock']),
  weather: oneOf(WEATHER_NAMES),
  operator: oneOf(['gamepad', 'radio']),
  record: mustBe("a file's path, such as 'run.mcap'", (value) => value === false || isText(value)),
};

// Released programs may pass one object to both calls, so these of runRig's cannot be refused.
const IGNORED = ['port', 'allowStockFirmata'];

function liveSetup(options: LaunchOptions): LiveSetup | undefined {
  const { rig, scenario = 'your program', weather = 'still', joystick } = options;
  const cockpit = cockpitOf(options);
  if (!cockpit && joystick === undefined) return undefined;
  const scenarios = [{ name: scenario, description: '' }];
  return {
    sidecar: startSidecar({ cockpit, log: null, say }),
    joystick,
    menu: { rig, rigs: [rig], scenario, scenarios, weather, weathers: [weather], fixed: true },
    choose: () => undefined,
  };
}

/**
 * Powers up a simulated craft, and starts the real controller on it. With a cockpit or a joystick, somebody is
 * watching, so its time keeps pace with the wall clock from the start.
 */
export function launch(options: LaunchOptions): Simulation {
  const given = checkOptions('launch', "{ rig: 'boat' }", options, RULES, IGNORED);
  const record = given.record === false ? undefined : given.record;
  const live = liveSetup(given);
  try {
    return startSimRun({ ...given, record, live, readFiles: fileActions });
  } catch (error) {
    void live?.sidecar.close();
    throw error;
  }
}
