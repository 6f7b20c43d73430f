import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ROUTE_WRITERS, zipOf } from '../../src/benchmarks/route-formats.js';
import { parseFence } from '../../src/config/fence-file.js';
import { parseRoute, readRouteFile } from '../../src/config/route-file.js';
import { parseWaypoints, readWaypointFile } from '../../src/config/waypoints.js';
import { UserError } from '../../src/errors.js';
import { scratchDir } from '../support/cli.js';

const sample = (name) => join(import.meta.dirname, 'routes', name);
const read = (text) => parseRoute(text, 'route');
const fenceIn = (text) => parseFence(text, 'fence').corners;
function saved(content, folder = scratchDir()) {
  const path = join(folder, 'route');
  writeFileSync(path, content);
  return path;
}

const [A, B, C, D] = [
  { latDeg: 51.5, lonDeg: -0.17 },
  { latDeg: 51.501, lonDeg: -0.17 },
  { latDeg: 51.501, lonDeg: -0.169 },
  { latDeg: 51.5, lonDeg: -0.169 },
];
const pair = ({ latDeg, lonDeg }) => [lonDeg, latDeg];
const tuples = (...places) => `<coordinates>${places.map(pair).join(' ')}</coordinates>`;
const kml = (...marks) =>
  `<kml><Document>\n${marks.map((mark) => `<Placemark>${mark}</Placemark>`).join('\n')}\n</Document></kml>`;
const line = (...places) => `<LineString>${tuples(...places)}</LineString>`;
const pin = (place) => `<Point>${tuples(place)}</Point>`;
const ring = (side, places) =>
  `<${side}BoundaryIs><LinearRing>${tuples(...places, places[0])}</LinearRing></${side}BoundaryIs>`;
const polygon = (outer, inner?) =>
  `<Polygon>${ring('outer', outer)}${inner ? ring('inner', inner) : ''}</Polygon>`;
const feature = (type, coordinates, properties = {}) => ({
  type: 'Feature',
  properties,
  geometry: { type, coordinates },
});
const geoJson = (...features) => JSON.stringify({ type: 'FeatureCollection', features });

/** A MAVLink command: its number, its first parameters, and its place. */
const item = (command, params = [], { latDeg, lonDeg } = { latDeg: 0, lonDeg: 0 }) => ({
  command,
  params: [...[0, 1, 2, 3].map((index) => params[index] ?? 0), latDeg, lonDeg, 10],
});
const to = (place, waitS = 0) => item(16, [waitS], place);
const numbered = (items, from = 1) =>
  items.map((each, index) => ({ type: 'SimpleItem', frame: 3, doJumpId: from + index, ...each }));
const plan = (items, geoFence?) =>
  JSON.stringify({ fileType: 'Plan', geoFence, mission: { items: numbered(items), cruiseSpeed: 15 } });
const wpl = (items) =>
  [
    'QGC WPL 110',
    ...[to(D), ...items].map(({ command, params, frame = 3 }, index) =>
      [index, 0, frame, command, ...params, 1].join('\t'),
    ),
  ].join('\r\n');

describe('every format', () => {
  // Metres in a degree of longitude and of latitude there, by the series for WGS 84.
  test.each([
    ['north and west', 51.5, -0.17, 69_441, 111_258],
    ['south and east', -33.9, 151.2, 92_493, 110_921],
    ['across the equator and Greenwich', -0.0005, -0.0005, 111_319, 110_574],
    ['across the date line', -16.5, 179.9995, 106_764, 110_664],
  ])('gives the same route %s', (_where, latDeg, lonDeg, eastM, northM) => {
    const wrap = (deg) => Number((deg > 180 ? deg - 360 : deg).toFixed(7));
    const places = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 2],
    ].map(([east, north]) => ({ latDeg: wrap(latDeg + north / 1000), lonDeg: wrap(lonDeg + east / 1000) }));
    const folder = scratchDir();
    for (const [format, write] of Object.entries(ROUTE_WRITERS)) {
      const path = saved(write(places), folder);
      const { waypoints, pointsM, end } = readRouteFile(path);
      expect({ format, waypoints, end }).toEqual({ format, waypoints: places, end: null });
      expect(pointsM[2].x).toBeCloseTo(eastM / 1000, 2);
      expect(pointsM[2].y).toBeCloseTo(northM / 1000, 2);
      expect(readWaypointFile(path).shape.waypoints).toEqual(pointsM);
    }
  });

  test.each(['lap.kmz', 'lap.geojson', 'lap.plan', 'mymaps.csv'])('%s is the lap of the KML', (name) => {
    const { waypoints } = readRouteFile(sample(name));
    expect(waypoints).toEqual(readRouteFile(sample('lap.kml')).waypoints);
    expect(waypoints[1]).toEqual({ latDeg: 51.50596, lonDeg: -0.18287 });
  });

  test("lap.waypoints is that lap without the planner's home", () => {
    expect(readRouteFile(sample('lap.waypoints'))).toMatchObject({
      waypoints: readRouteFile(sample('lap.kml')).waypoints.slice(1),
      notes: [expect.stringMatching(/home/)],
    });
  });

  test('may have one point', () => {
    const folder = scratchDir();
    for (const write of Object.values(ROUTE_WRITERS))
      expect(readRouteFile(saved(write([A]), folder)).waypoints).toEqual([A]);
  });

  test('is refused with 10,001 points', () => {
    const places = Array.from({ length: 10_001 }, (_, index) => ({ latDeg: 51, lonDeg: index / 1e6 }));
    const folder = scratchDir();
    for (const format of ['KMZ', 'GeoJSON', 'My Maps line', '.plan'])
      expect(() => readRouteFile(saved(ROUTE_WRITERS[format](places), folder))).toThrow(/more than 10,000/);
    expect(read(ROUTE_WRITERS['My Maps line'](places.slice(1))).waypoints).toHaveLength(10_000);
  });
});

describe('a table', () => {
  test('keeps a route that doubles back and ends where it began', () => {
    expect(readRouteFile(sample('outback.csv')).waypoints.map(({ xM }) => xM)).toEqual([0, 15, 30, 15, 0]);
  });

  test.each(
    Object.entries({
      "the cockpit's header": 'x,y,speed_mps,wait_s\n0,0,,\n6,1,0.5,\n8,3,,90\n',
      'other units': 'Wait (min);X;Y;Speed [km/h]\n;0;0;\n0;6;1;1,8\n1,5;8;3;-\n',
      'units in the cells': 'x,y,speed,hold\n0,0\n6,1,50 cm/s\n8,3,,90 s\n',
      'a row of units': 'x,y,speed,wait\nm,m,km/h,min\n0,0\n6,1,1.8\n8,3,,1.5\n',
      'a point given twice': 'x,y,speed_mps,wait_s\n0,0\n6,1,0.5\n8,3,,60\n8,3,2,30\n',
    }),
  )('gives speeds and waits with %s', (_name, text) => {
    expect(read(text).waypoints).toEqual([
      { xM: 0, yM: 0 },
      { xM: 6, yM: 1, speedMps: 0.5 },
      { xM: 8, yM: 3, waitS: 90 },
    ]);
  });

  test('in degrees does too', () => {
    expect(read('lat,lon,speed_mps,wait_s\n51.5,-0.17,0.4,5\n51.501,-0.17,,\n')).toMatchObject({
      waypoints: [{ ...A, speedMps: 0.4, waitS: 5 }, B],
      notes: [],
    });
  });

  test('says when it guessed a unit, or left a column out', () => {
    expect(read('x,y,speed,wait (h)\n1,2,3,4').notes).toEqual([
      expect.stringMatching(/"speed".*m\/s/),
      expect.stringMatching(/"wait \(h\)" is not used/),
    ]);
  });

  test('is still a path whatever its speed column holds', () => {
    expect(parseWaypoints('x,y,speed\n0,0,fast\n6,1,0\n8,3,-1', 'a')).toMatchObject({ notes: [] });
  });

  test('with a name like WKT, or with WKT beside its columns, is read by its columns', () => {
    expect(read('name,x,y\nPoint (1 2),5,6').waypoints).toEqual([{ xM: 5, yM: 6 }]);
    expect(read('0,0\n5,6,Point (1 2)').waypoints).toHaveLength(2);
    expect(read('WKT,lat,lon\nPOINT (1 2),51.5,-0.17').waypoints).toEqual([A]);
  });
});

describe('a drawing', () => {
  const wkt = (...places) => places.map((place) => pair(place).join(' ')).join(', ');

  test.each(
    Object.entries({
      'KML pins': kml(pin(A), pin(B), pin(C)),
      'KML with pins round its line': kml(pin(D), line(A, B, C), pin(A)),
      'KML with a view, a prefix and an ampersand':
        '\n<?xml version="1.0"?><k:kml><k:Placemark><k:name>Fish & chips&nbsp;</k:name><LookAt><longitude>3</longitude></LookAt>' +
        `<description><![CDATA[${pin(D)}]]></description><!-- ${pin(D)} -->${line(A, B, C)}</k:Placemark></k:kml>`,
      'KML with spaces at its commas': kml(
        '<LineString><coordinates>-0.17, 51.5, 0\n-0.17 ,51.501\t-0.169,51.501,3</coordinates></LineString>',
      ),
      'a KML track in two parts': kml(
        '<gx:MultiTrack><gx:Track><gx:coord>-0.17 51.5 0</gx:coord></gx:Track>' +
          '<gx:Track><gx:coord>-0.17 51.501 0</gx:coord><gx:coord>-0.169 51.501 0</gx:coord></gx:Track></gx:MultiTrack>',
      ),
      'a KML line in pieces that meet': kml(`<MultiGeometry>${line(A, B)}${line(B, C)}</MultiGeometry>`),
      'GeoJSON points, and a feature with no place': geoJson(
        feature('Point', pair(A)),
        { type: 'Feature', geometry: null },
        feature('MultiPoint', [B, C].map(pair)),
      ),
      'a GeoJSON line with heights, beside a point': geoJson(
        feature('Point', pair(D)),
        feature('MultiLineString', [[A, B, C].map((place) => [...pair(place), 9])]),
      ),
      'longitudes that count on past 180': geoJson(
        feature(
          'LineString',
          [A, B, C].map(({ latDeg, lonDeg }) => [lonDeg + 360, latDeg]),
        ),
      ),
      'WKT with a pin, and a description of two lines': `WKT,name,description\n"POINT (${wkt(D)})",Car, park,"Pay\nhere"\n"LINESTRING (${wkt(A, B, C)})",Lap,\n`,
      'WKT in a later column, between semicolons': `id;geometry\n1;LineString Z (${wkt(A, B, C).replaceAll(',', ' 0,')} 0)\n`,
      'GeoJSON pasted from a chat, under a comment': `\`\`\`json\n// My lap\n${geoJson(feature('LineString', [A, B, C].map(pair)))}\n\`\`\`\n`,
      'WKT by itself': `MULTIPOINT ((${wkt(A)}), (${wkt(B)}), (${wkt(C)}))`,
    }),
  )('gives its route as %s', (_name, text) => {
    expect(read(text).waypoints).toEqual([A, B, C]);
  });

  test('joins a line that was cut at the date line', () => {
    const parts = [
      [
        [179.999, 1],
        [180, 1],
      ],
      [
        [-180, 1],
        [-179.999, 1],
      ],
    ];
    expect(read(geoJson(feature('MultiLineString', parts))).pointsM.map(({ x }) => Math.round(x))).toEqual([
      0, 111, 223,
    ]);
  });

  test('says once that it left the pins out, and that it has a fence', () => {
    expect(read(kml(pin(A), pin(B), line(A, C), polygon([A, B, C])))).toMatchObject({
      notes: ["The file's line was used, not its 2 separate points."],
      hasFence: true,
    });
  });

  test('with only a polygon goes once round it', () => {
    expect(read(kml(polygon([A, B, C])))).toMatchObject({
      waypoints: [A, B, C, A],
      notes: [expect.stringMatching(/outline/)],
    });
  });

  test.each([
    kml(`<ExtendedData><Data name="wait_s"><value>5</value></Data></ExtendedData>${pin(A)}`),
    geoJson(feature('Point', pair(A), { wait_s: 5, speed_mps: null })),
    `WKT,name,wait_s\n"POINT (${wkt(A)})",Jetty,5`,
  ])("takes a wait from a point's data: %s", (text) => {
    expect(read(text).waypoints).toEqual([{ ...A, waitS: 5 }]);
  });
});

describe.each([
  ['.plan', plan],
  ['.waypoints', wpl],
])('a %s mission', (_format, write) => {
  const route = (...items) => read(write(items));

  test('has a speed from each change until the next, and waits', () => {
    const items = [
      to(A),
      item(178, [1, 0.5]),
      to(B, 4),
      item(178, [1, -1, 50]),
      item(19, [10], C),
      item(93, [2]),
      item(178, [1, -2]),
      item(82, [], D),
    ];
    expect(route(...items).waypoints).toEqual([
      A,
      { ...B, speedMps: 0.5, waitS: 4 },
      { ...C, speedMps: 0.5, waitS: 12 },
      D,
    ]);
  });

  test.each([
    ['a return', [item(20)], [A, B], 'return'],
    ['a landing somewhere', [item(21, [], C)], [A, B, C], 'hold'],
    ['a landing where it is', [item(21)], [A, B], 'hold'],
    ['an endless loiter', [item(17, [], C), to(D)], [A, B, C], 'hold'],
    ['an endless jump to the start', [item(177, [1, -1]), item(20)], [A, B], 'repeat'],
    ['an endless jump to the first waypoint', [item(177, [2, -1])], [A, B], 'repeat'],
    ['two more rounds', [item(177, [2, 2]), item(20)], [A, B, A, B, A, B], 'return'],
    ['a jump forward', [item(177, [6, -1]), to(C), to(D)], [A, B, D], null],
  ])('ends as it should after %s', (_name, rest, waypoints, end) => {
    expect(route(item(22, [], D), to(A), to(B), ...rest)).toMatchObject({ waypoints, end });
  });

  test('says once what it skipped', () => {
    const { notes } = route(item(22), item(206, [5]), to(A), item(203), item(115), to(B), item(20), to(C));
    expect(notes.slice(-2)).toEqual([
      'Skipped 1 take-off command, 2 camera commands, 1 yaw command.',
      'Skipped 1 item that the mission never reaches, from item 8.',
    ]);
  });

  test.each([
    ['a servo', [to(A), item(183, [9, 1900])], /Item 2 .*183 moves a servo/],
    ['an unknown command', [to(A), item(31_010)], /Item 2 .*not one that twinhelm knows/],
    ['a local frame', [{ ...to(A), frame: 1 }], /frame 1/],
    ['an endless jump to the middle', [to(A), to(B), to(C), item(177, [2, -1])], /only a whole route/],
    ['a jump to nowhere', [to(A), item(177, [9, 1])], /item 9, which is not/],
    ['a loop with no motion', [to(A), item(206), item(177, [2, 1e9])], /no waypoint between/],
    ['too many rounds', [to(A), to(B), item(177, [1, 1e9])], /more than 10,000.*-1/],
    ['a wait of two hours', [to(A, 7200)], /3600/],
    ['a wait before the start', [item(93, [5]), to(A)], /before the first/],
    ['no waypoints', [item(22), item(20)], /no waypoints/],
  ])('is refused for %s', (_name, items, message) => {
    expect(() => route(...items)).toThrow(message);
  });
});

describe('a planner', () => {
  const survey = (Items) => ({
    type: 'ComplexItem',
    complexItemType: 'survey',
    polygon: [[1, 2]],
    TransectStyleComplexItem: { Items },
  });

  test("gives a survey's own waypoints, and a jump finds one by its id", () => {
    const inner = numbered([to(B), item(206, [25]), to(C)], 20);
    expect(read(plan([to(A), survey(inner), item(177, [20, 1])])).waypoints).toEqual([A, B, C, B, C]);
  });

  test('is refused for a pattern that has none', () => {
    expect(() => read(plan([to(A), { type: 'ComplexItem', complexItemType: 'StructureScan' }]))).toThrow(
      /"StructureScan"/,
    );
  });

  test('may be old, with the position apart from the parameters, or with no home', () => {
    expect(
      read(plan([{ command: 16, params: [0, 0, 0, null], coordinate: [51.5, -0.17, 5] }])).waypoints,
    ).toEqual([A]);
    expect(read(wpl([to(A)]).replace('110', '120')).waypoints).toEqual([D, A]);
  });

  test.each(
    Object.entries({
      spaces: (text) => text.replaceAll('\t', '  '),
      commas: (text) => text.replaceAll('\t', ','),
      'decimal commas': (text) => text.replaceAll('.', ','),
      'minus signs': (text) => text.replaceAll('-', '−'),
      'a comment': (text) => text.replace('\r\n1', '\r\n# The jetty\r\n1'),
    }),
  )('may have been saved again with %s', (_name, change) => {
    expect(read(change(wpl([to(A), to(B)]))).waypoints).toEqual([A, B]);
  });
});

describe('a fence', () => {
  const corners = [A, B, C, D];
  const zone = (inclusion = true) => ({
    inclusion,
    polygon: corners.map((corner) => pair(corner).reverse()),
  });
  const circle = { inclusion: true, circle: { center: [51.5, -0.17], radius: 100 } };
  const vertices = (command) => corners.map((corner) => item(command, [4], corner));

  test.each(
    Object.entries({
      'a KML polygon beside a route': kml(line(A, C), pin(B), polygon(corners)),
      'a KML line that closes': kml(line(...corners, A)),
      GeoJSON: geoJson(feature('MultiPolygon', [[[...corners, A].map(pair)]])),
      WKT: `WKT,name\n"POLYGON ((${[...corners, A].map((corner) => pair(corner).join(' '))}))",Pond`,
      'a plan, whatever its mission holds': plan([item(183)], { polygons: [zone()], circles: [] }),
      'an old plan': plan([], { polygon: zone().polygon }),
      '.waypoints': wpl([item(5000, [], A), ...vertices(5001)]),
      GPX: ROUTE_WRITERS.GPX(corners),
      "Mission Planner's polygon": `#saved by Mission Planner 1.3.80\n${[...corners, A].map((corner) => pair(corner).reverse().join(' ')).join('\n')}`,
    }),
  )('comes from %s', (_name, text) => {
    expect(fenceIn(text)).toEqual(corners);
  });

  test('may be in metres', () => {
    expect(fenceIn('x,y\n1,1\n9,1\n9,5')[2]).toEqual({ xM: 9, yM: 5 });
  });

  test("is a polygon just inside a planner's circle", () => {
    const round = fenceIn(plan([], { circles: [circle] }));
    for (const { latDeg, lonDeg } of round)
      expect(Math.hypot((latDeg - 51.5) * 111_258, (lonDeg + 0.17) * 69_441)).toBeCloseTo(100, 1);
    expect(round).toHaveLength(72);
  });

  test('is noticed in a mission', () => {
    expect(read(plan([to(A)], { polygons: [zone(false)] })).hasFence).toBe(true);
    expect(read(plan([to(A)], { polygons: [], circles: [] })).hasFence).toBe(false);
    expect(read(wpl([to(A), ...vertices(5001)]))).toMatchObject({ waypoints: [A], hasFence: true });
  });

  test.each([
    ['a KML hole', kml(polygon(corners, [A, B, C])), /:2: .*hole/],
    ['a GeoJSON hole', geoJson(feature('Polygon', [corners.map(pair), corners.map(pair)])), /hole/],
    ['an exclusion polygon', plan([], { polygons: [zone(), zone(false)] }), /exclusion/],
    ['an exclusion circle', wpl([...vertices(5001), item(5004, [10], A)]), /:7: .*exclusion/],
    ['two zones', plan([], { polygons: [zone()], circles: [circle] }), /2 zones/],
    ['a circle round home', plan([], { circles: [{ ...circle, homeCentered: true }] }), /radius_m/],
    ['two polygons', kml(polygon(corners), polygon(corners)), /2 polygons/],
    ['a missing corner', wpl(vertices(5001).slice(1)), /4 corners/],
    ['a mission with none', plan(corners.map((corner) => to(corner))), /no fence/],
    ['sides that cross', kml(polygon([A, C, B, D])), /crosses itself/],
    ['two corners', 'x,y\n0,0\n1,1', /three corners/],
  ])('is refused for %s', (_name, text, message) => {
    expect(() => fenceIn(text)).toThrow(message);
  });
});

describe('a KMZ', () => {
  const lap = kml(line(A, B));
  const huge = zipOf({ 'doc.kml': lap + ' '.repeat(9 * 2 ** 20) });
  /** Changes the size that the central directory gives for the first file. */
  function claiming(size) {
    const bytes = Buffer.from(huge);
    bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
    return bytes;
  }

  test.each([
    [{ 'a.kml': kml(pin(D)), 'doc.kml': lap, 'files/icon.png': '' }],
    [{ 'My lap/Lap.KML': lap, '__MACOSX/My lap/._Lap.KML': 'x' }],
  ])('is read by its main KML', (files) => {
    expect(readRouteFile(saved(zipOf(files))).waypoints).toEqual([A, B]);
  });

  test.each([
    ['a KML over the limit', huge, /over 8 MB/],
    ['one that claims to be small', claiming(100), /damaged/],
    ['one that claims to be empty', claiming(0), /damaged/],
    ['its end missing', zipOf({ 'doc.kml': lap }).subarray(0, 90), /damaged/],
    ['a spreadsheet', zipOf({ 'xl/workbook.xml': '' }), /save it as CSV/],
    ['two routes', zipOf({ 'a.kml': lap, 'b.kml': lap }), /several KML/],
  ])('is refused for %s', (_name, bytes, message) => {
    expect(() => readRouteFile(saved(bytes))).toThrow(message);
  });
});

describe('a route is refused, with its line and the fix, for', () => {
  test.each([
    ['a speed of 0', 'x,y,speed_mps\n0,0,1\n1,1,0', /:3: .*above 0/],
    ['a negative wait', 'x,y,wait_s\n0,0,-1', /:2: .*from 0 to 3600/],
    ['a word for a speed', 'x,y,speed_mps\n0,0,fast', /:2: "fast"/],
    [
      'a decimal comma that splits a speed',
      'lat,lon,speed_mps,wait_s\n51.5,-0.17,1,5,10',
      /:2: .*decimal commas/,
    ],
    ['two speeds', 'x,y,speed_mps,speed (kn)\n0,0,1,2', /:1: .*mean the same/],
    [
      'two KML lines',
      kml(`<name>Out</name>${line(A, B)}`, `<name>Back</name>${line(B, A)}`),
      /:3: .*"Out", "Back"/,
    ],
    ['KML with decimal commas', kml(line(A, B).replaceAll('.', ',')), /:2: .*not a position/],
    ['KML with commas between positions', kml(line(A, B).replace(' ', ',')), /:2: .*not a position/],
    ['KML with a misspelt shape', kml(pin(A), pin(B).replaceAll('Point', 'Piont')), /:3: .*not in a <Point>/],
    ['KML that was cut short', kml(line(A, B)).slice(0, -20), /cut short/],
    ['a network link', '<kml><NetworkLink/></kml>', /only links/],
    [
      'GeoJSON in a national grid',
      JSON.stringify({ ...feature('Point', [1, 2]), crs: { properties: { name: 'EPSG:27700' } } }),
      /WGS 84/,
    ],
    ['GeoJSON with latitude first', geoJson(feature('Point', [-33.9, 151.2])), /not on Earth/],
    [
      'GeoJSON with a point far off',
      geoJson(feature('LineString', [pair(A), [0, 0]])),
      /Point 2 is over 50 km/,
    ],
    ['broken JSON', '{\n"type": "Point",\n"coordinates": [1, 2],\n}', /:4: The JSON is broken/],
    ['other JSON', '{"name": "boat"}', /not GeoJSON/],
    ['a My Maps row with no place', 'WKT,name\n"POINT (1 2)",a\n,b\n"POINT (1.001 2)",c', /:3: .*no shape/],
    ['WKT with decimal commas', 'WKT;name\nPOINT (1,5 2,5);a', /:2: .*not a position/],
    ['a short row of a mission', wpl([to(A)]).slice(0, -5), /:3: .*10 values/],
  ])('%s', (_name, text, message) => {
    expect(() => read(text)).toThrow(UserError);
    expect(() => read(text)).toThrow(message);
  });

  test('whatever is typed into a good file, and never with a crash', () => {
    const files = [
      ...readdirSync(sample('')).map((name) => readFileSync(sample(name))),
      kml(pin(A), polygon([A, B, C], [A, B, D])),
      'x,y,speed_mps,wait_s\n0,0,1,2\n',
      `WKT,name\n"POLYGON ((1 2, 1.001 2, 1 2.001))",a`,
      plan([to(A, 1), item(178, [1, 2]), to(B), item(177, [1, 2])], {
        circles: [{ inclusion: true, circle: { center: [1, 2], radius: 9 } }],
      }),
      wpl([to(A), item(177, [1, -1]), ...[A, B, C].map((corner) => item(5001, [3], corner))]),
    ].map((content) => Buffer.from(content));
    const slip = fc.array(fc.constantFrom(...'019.,;\t\n "<>/-e[]{}():&', 'null', '1e999', '[]', '{}'), {
      maxLength: 3,
    });
    const folder = scratchDir();
    fc.assert(
      fc.property(fc.constantFrom(...files), fc.nat(), fc.nat(8), slip, (bytes, place, cut, typed) => {
        const at = place % bytes.length;
        const damaged = Buffer.concat([
          bytes.subarray(0, at),
          Buffer.from(typed.join('')),
          bytes.subarray(at + cut),
        ]);
        const text = damaged.toString();
        const readers = text.startsWith('PK')
          ? [() => readRouteFile(saved(damaged, folder)).waypoints]
          : [() => read(text).waypoints, () => fenceIn(text)];
        return readers.every((places) => {
          try {
            return places().every((each) => Object.values(each).every(Number.isFinite));
          } catch (error) {
            if (error instanceof UserError) return true;
            throw error;
          }
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
