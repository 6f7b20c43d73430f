// A simulation as the cockpit and a log see it.
import type { RaceState } from '../cockpit/race.js';
import type { Simulator, SimulatorMenu } from '../cockpit/simulator.js';
import { length } from '../control/math/vector.js';
import { UserError } from '../errors.js';
import type { TruthSource } from '../recording/truth.js';
import type { FaultName } from '../sim/faults.js';
import type { TurretView } from '../sim/picture/turret-view.js';
import { setSpeed, type Pacer } from '../sim/real-time.js';
import type { RunningSimulation } from '../sim/running.js';

// Quick enough to feel like dragging, yet the marker moves and does not jump.
const DRAG_TOP_SPEEDS = 3;

/** What else a page may have simulated, and the way to start it. */
export interface Choices {
  readonly menu: Omit<SimulatorMenu, 'faults'>;
  readonly choose: Simulator['choose'];
}

/** The simulated world, as the cockpit draws it and a log keeps it. */
export function truthSourceOf(sim: RunningSimulation): TruthSource {
  const { walls, obstacles, hullRadiusM, currentMps } = sim.truth();
  const course = sim.scenarioRun?.race?.lines;
  const minUpright = Math.cos(sim.craft.rig.control.safety.capsizeRad);
  return {
    scenery: {
      walls,
      obstacles,
      hullRadiusM,
      currentMps,
      origin: sim.simSensors.origin,
      ...(course && { course }),
    },
    truth() {
      const { positionM, headingRad, rollRad, pitchRad, panRad, left, right, markers, windMps } = sim.truth();
      return {
        positionM,
        headingRad,
        panRad,
        leftN: left.forceN,
        rightN: right.forceN,
        ...(length(windMps) > 0 && { windMps }),
        ...(Math.cos(rollRad) * Math.cos(pitchRad) < minUpright && { capsized: true }),
        markers: markers.map((marker) => ({
          id: marker.id,
          positionM: marker.positionM,
          sizeM: marker.sizeM,
        })),
      };
    },
  };
}

export function raceOf({ scenarioRun: run }: RunningSimulation): RaceState | undefined {
  if (!run?.race) return undefined;
  const { timeS, result } = run.race;
  return { timeS, result, offersDemo: run.isWaiting && run.canDemonstrate(), isDemo: run.hasDemonstrated };
}

export function simulatorOf(
  sim: RunningSimulation,
  turretView: TurretView,
  choices: Choices,
  setHoming: Simulator['setHoming'],
): Simulator {
  const dragMps = DRAG_TOP_SPEEDS * sim.craft.rig.control.craft.maxSpeedMps;
  // A program may ask for another pacer at any time.
  const pacer = (): Pacer => sim.pacer ?? sim.realTime();
  return {
    ...truthSourceOf(sim),
    turretView,
    menu: { ...choices.menu, faults: sim.faults.available() },
    state: () => ({
      paused: pacer().paused,
      speed: pacer().speed,
      faults: sim.faults.active(),
      race: raceOf(sim),
    }),
    setPaused: (paused) => (pacer().paused = paused),
    setSpeed: (speed) => setSpeed(pacer(), speed),
    setFault: (name, on) => sim.faults.set(name as FaultName, on),
    moveMarker: (index, positionM) => sim.moveMarker(index, positionM, dragMps),
    setHoming,
    demonstrate() {
      if (!raceOf(sim)?.offersDemo)
        throw new UserError('A demonstration begins at the start. Press Restart first.');
      sim.scenarioRun?.demonstrate();
    },
    choose: choices.choose,
  };
}
