import { copyFileSync, existsSync, linkSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.js';
import { LogCollector, logHeader } from '../../src/recording/collector.js';
import { exportGpx } from '../../src/recording/gpx.js';
import { openLog } from '../../src/recording/reader.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { recordsOf, writeLog } from './support.js';

// The scenario's origin, and the length of a degree there from the published series for WGS 84.
const ORIGIN = { latDeg: 51.506, lonDeg: -0.1833 };
const M_PER_DEG = { north: 111_258, east: 69_432 };

async function sail() {
  const places = [];
  const sim = launchOnWorkbench({
    rig: 'boat',
    scenario: 'gps-path',
    seed: 3,
    onTick(tick) {
      collector.add(tick);
      places.push({ timeS: tick.inputs.timeS, ...sim.truth().positionM });
    },
  });
  const collector = new LogCollector(sim.craft.rig.control, () => undefined);
  sim.advance(14);
  await sim.close();
  return { header: logHeader(sim.craft.rig), entries: collector.take(), places };
}

const trip = await sail();

/** How far a place on Earth is from where the simulated boat really was. */
function errorM(latDeg, lonDeg, timeS) {
  const { x, y } = trip.places.find((place) => place.timeS >= timeS) ?? trip.places.at(-1);
  return Math.hypot(
    (lonDeg - ORIGIN.lonDeg) * M_PER_DEG.east - x,
    (latDeg - ORIGIN.latDeg) * M_PER_DEG.north - y,
  );
}

function trackIn(path) {
  const text = readFileSync(path, 'utf8');
  expect(XMLValidator.validate(text)).toBe(true);
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    htmlEntities: true,
    isArray: (name) => ['trkseg', 'trkpt'].includes(name),
  });
  const { gpx } = parser.parse(text);
  expect(gpx).toMatchObject({ version: '1.1', xmlns: 'http://www.topografix.com/GPX/1/1' });
  return { name: gpx.trk.name, segments: gpx.trk.trkseg.map(({ trkpt }) => trkpt) };
}

function trackOfEdited({ header = {}, position = (input) => input, keeps = () => true }) {
  const entries = trip.entries
    .filter(({ topic, inputs }) => topic === '/tick' && keeps(inputs.timeS))
    .map((tick) => ({
      ...tick,
      inputs: { ...tick.inputs, position: position(tick.inputs.position, tick.inputs.timeS) },
    }));
  const path = join(scratchDir(), 'track.gpx');
  exportGpx(openLog(writeLog({ header: { ...trip.header, ...header }, entries })), path);
  return trackIn(path);
}

const withFixes = (change) => (input, timeS) => ({
  ...input,
  samples: input.samples.map((fix) => ({ ...fix, ...change(fix, timeS) })),
});

test('the GPX track and the CSV put the boat where it was', async () => {
  const cwd = scratchDir();
  const { status } = await inProcess(['replay', writeLog(trip), '--gpx', 'run.gpx', '--csv', 'run.csv'], {
    cwd,
  });
  expect(status).toBe(0);
  const [points, ...others] = trackIn(join(cwd, 'run.gpx')).segments;
  expect(others).toEqual([]);
  expect(points.length).toBeGreaterThan(10);
  // The simulated GPS says that it is noon when the run begins.
  const timeOf = ({ time }) => (Date.parse(time) - Date.parse('2026-06-01T12:00:00Z')) / 1000;
  expect(timeOf(points.at(-1))).toBeCloseTo(13.5, -0.3);
  for (const point of points) expect(errorM(point.lat, point.lon, timeOf(point))).toBeLessThan(2.5);

  const rows = parse(readFileSync(join(cwd, 'run.csv')), { columns: true });
  const { columns } = JSON.parse(readFileSync(packagePath('test/compatibility/0.1.0/log.json'), 'utf8'));
  expect(Object.keys(rows[0])).toEqual([...columns, 'latDeg', 'lonDeg']);
  expect(rows[0].latDeg).toBe('');
  const { latDeg, lonDeg, timeS } = rows.at(-1);
  expect(errorM(latDeg, lonDeg, timeS)).toBeLessThan(2.5);
});

test("the topic /gps has all that Foxglove's LocationFix requires", () => {
  const records = recordsOf(readFileSync(writeLog(trip)));
  const channel = records.find(({ topic }) => topic === '/gps');
  const schema = records.find(({ type, id }) => type === 'Schema' && id === channel.schemaId);
  expect(schema).toMatchObject({ name: 'foxglove.LocationFix', encoding: 'jsonschema' });
  const messages = records.filter(({ type, channelId }) => type === 'Message' && channelId === channel.id);
  expect(messages.length).toBeGreaterThan(10);
  for (const { data } of messages) {
    const fix = JSON.parse(Buffer.from(data));
    expect(fix).toMatchObject({
      frame_id: 'gps',
      altitude: 0,
      position_covariance: Array(9).fill(0),
      position_covariance_type: 0,
    });
    const timeS = fix.timestamp.sec + fix.timestamp.nsec / 1e9 - Date.parse(trip.header.startedAt) / 1000;
    expect(errorM(fix.latitude, fix.longitude, timeS)).toBeLessThan(2.5);
  }
});

test('a poor fix is left out, and it or a gap in the log begins a new segment', () => {
  const { segments } = trackOfEdited({
    position: withFixes((_, timeS) => timeS > 4 && timeS < 6 && { satellites: 3, hdop: 25 }),
    keeps: (timeS) => timeS < 9 || timeS > 10,
  });
  expect(segments).toHaveLength(3);
  expect(segments.flat().every(({ sat }) => sat === 10)).toBe(true);
});

test.each([
  ['none, as in an older log', undefined],
  ['one that has rolled over', Date.parse('2010-09-01') / 1000],
])("with %s for the GPS's date, the computer's is used", (_, unixTimeS) => {
  const { segments } = trackOfEdited({
    header: { startedAt: '2030-04-05T06:07:00.000Z' },
    position: withFixes(() => ({ unixTimeS })),
  });
  expect(segments[0][0].time).toMatch(/^2030-04-05T06:07:0/);
});

test("the rig's name stays text, and the date line is a valid longitude", () => {
  const { name, segments } = trackOfEdited({
    header: { rigName: '</name>A & B\0' },
    position: withFixes(() => ({ place: { latRad: -0.3, lonRad: Math.PI } })),
  });
  expect(name).toBe('</name>A & B');
  expect(segments[0][0]).toMatchObject({ lat: '-17.18873385', lon: '-180.00000000' });
});

test('a log with no GPS, or with no fix, says so and writes nothing', async () => {
  const path = join(scratchDir(), 'track.gpx');
  const { status, stderr } = await inProcess([
    'replay',
    packagePath('test/recording/format-1.mcap'),
    '--gpx',
    path,
  ]);
  expect([status, stderr, existsSync(path)]).toEqual([2, expect.stringMatching(/had no GPS/), false]);
  expect(() => trackOfEdited({ position: (input) => ({ ...input, samples: [] }) })).toThrow(/usable fix/);
});

test("the track replaces an earlier track, and never the log or a user's route", () => {
  const [copy, link, route, track] = ['log', 'link.gpx', 'route.gpx', 'track.gpx'].map((name) =>
    join(scratchDir(), name),
  );
  copyFileSync(writeLog(trip), copy);
  linkSync(copy, link);
  writeFileSync(route, readFileSync(packagePath('test/config/waypoints/route.gpx')));
  for (const path of [copy, link, route]) {
    const before = readFileSync(path);
    expect(() => exportGpx(openLog(copy), path)).toThrow(/would overwrite/);
    expect(readFileSync(path).equals(before)).toBe(true);
  }
  expect(exportGpx(openLog(copy), track)).toEqual(exportGpx(openLog(copy), track));
});
