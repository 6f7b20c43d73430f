import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseWaypoints, readWaypointFile } from '../../src/config/waypoints.js';
import { UserError } from '../../src/errors.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';

const sample = (name) => join(import.meta.dirname, 'waypoints', name);
const read = (text) => parseWaypoints(text, 'course.csv').shape;
const CLEAN = 'x,y\n0,0\n6,-1.25\n8.5,3\n';
const POINTS = [
  { x: 0, y: 0 },
  { x: 6, y: -1.25 },
  { x: 8.5, y: 3 },
];

describe('a table in metres', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      'CR alone': CLEAN.replaceAll('\n', '\r'),
      tabs: CLEAN.replaceAll(',', '\t'),
      'semicolons and decimal commas': 'x;y\n0;0\n6;-1,25\n8,5;3\n',
      'three decimals after a comma': 'x;y\n0,000;0,000\n6,000;-1,250\n8,500;3,000\n',
      'quoted decimal commas': 'x,y\n0,0\n6,"-1,25"\n"8,5",3\n',
      'columns lined up with spaces': '  x (m)   y (m)\n  0     0\n  6    -1.25\n  8.5   3\n',
      'a title': `Pond course, 2024\nx, y in metres\n\n${CLEAN}`,
      "Excel's separator line": `sep=,\n${CLEAN}`,
      'empty rows': 'x,y\n\n0,0\n,\n6,-1.25\n  \n8.5,3\n,,\n',
      'extra columns': 'no,name,x,y,x error\n1,"Jetty, east",0,0,0.1\n2,,6,-1.25,0.1\n3,Reeds,8.5,3,\n',
      'capitals and another order': 'Y,X\n0,0\n-1.25,6\n3,8.5\n',
      'units in the header': 'X [cm],y_mm\n0,0\n600,-1250\n850,3000\n',
      'the names that path --json uses': CLEAN.replace('x,y', 'xM,yM'),
      'a row of units': 'x,y\ncm,cm\n0,0\n600,-125\n850,300\n',
      'units in the cells': 'x,y\n0 m,0 m\n6 m,−125 cm\n8.5m,3m\n',
      'marks between thousands': 'x (mm)\ty (mm)\n0\t0\n6,000\t-1,250.0\n8,500\t3,000\n',
      'north before east': 'Northing,Easting\n0,0\n-1.25,6\n3,8.5\n',
      'no header': '0,0\n6,-1.25\n8.5,3',
      'no header, a title and decimal commas': 'Pond\n0;0\n6;-1,25\n8,5;3',
      'no header, with numbers and names': '1,Jetty,0,0\n2,W1,6,-1.25\n3,Reeds,8.5,3',
      'no header, with a height': '0,0,1\n6,-1.25,1\n8.5,3,1',
      'pairs in brackets': '(0, 0),\n(6, -1.25),\n(8.5, 3)',
      'an accountant’s minus': 'x,y\n0,0\n6,(1.25)\n8.5,3\n',
      comments: '# x,y\n0,0\n# 1,1\n6,-1.25\n8.5,3\n',
      'names that start with #': 'name,x,y\n#1,0,0\n#2,6,-1.25\n#3,8.5,3\n',
      'one name that starts with #': 'name,x,y\nJetty,0,0\n#1 buoy,6,-1.25\n# Old,1,1\nReeds,8.5,3\n',
      'such a name, and no header': 'Jetty;0;0\n#1;6;-1,25\nReeds;8,5;3\n',
      'every name starting with #': 'name,x,y\n#A,0,0\n#B,6,-1.25\n#C,8.5,3\n',
      'a quoted name that starts with #': 'name,x,y\nA,0,0\n"#B",6,-1.25\nC,8.5,3\n',
      'a numbered row commented out': 'no,x,y\n1,0,0\n#2,1,1\n3,6,-1.25\n4,8.5,3\n',
      'a code that starts with #': 'name,x,y\nJetty,0,0\n#B2,6,-1.25\nReeds,8.5,3\n',
      'names with # beside one with a number': 'name,x,y\n10 m mark,0,0\n#1,6,-1.25\nReeds,8.5,3\n',
      'a named row commented out': 'name,x,y\nJetty,0,0\n#Willow,1,1\nIsland,6,-1.25\nReeds,8.5,3\n',
      'a lettered row commented out': 'name,x,y\nA,0,0\n#B,1,1\nC,6,-1.25\nD,8.5,3\n',
      'a comment about the axes': '# y is north, x is east\n0,0\n6,-1.25\n8.5,3\n',
      'a column named #, before three more': '# y x z\n1 0 0 7\n2 -1.25 6 8\n3 3 8.5 9\n',
      'a column named #': '#,y,x\n1,0,0\n2,-1.25,6\n3,3,8.5\n',
      'a column named #, between spaces': '# y x\n1 0 0\n2 -1.25 6\n3 3 8.5\n',
      'a commented header with units': '# y (cm)  x (cm)\n0 0\n-125 600\n300 850\n',
      'a comment about where it is': '# origin: lat 51.5, lon -0.17\n0,0\n6,-1.25\n8.5,3\n',
      'a total and a remark': 'name,x,y\na,0,0\nb,6,-1.25\nc,8.5,3\nTotal,14.5,1.75\nMeasured on Monday\n',
      'the first point again at the end': `${CLEAN}8.5,3\n0,0\n`,
    }),
  )('reads the same with %s', (_name, text) => {
    expect(read(text)).toEqual({ kind: 'waypoints', waypoints: POINTS, origin: null });
  });

  test.each([
    ['a byte order mark', Buffer.from(`\uFEFF${CLEAN}`)],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ])('reads a file with %s', (_name, bytes) => {
    const path = join(scratchDir(), 'course.csv');
    writeFileSync(path, bytes);
    expect(readWaypointFile(path).shape.waypoints).toEqual(POINTS);
  });

  test('keeps the rows whose names start with #', () => {
    expect(readWaypointFile(sample('names-with-hash.csv')).shape.waypoints.map(({ x }) => x)).toEqual([
      0, 6, 8, 3, -1,
    ]);
  });

  test('says which lines it left out', () => {
    expect(parseWaypoints('name,x,y\nA,0,0\n#Old,1,1\nB,6,1\nC,8,3', 'a').notes.join(' ')).toMatch(
      /comments: 3\. To keep a row/,
    );
    expect(parseWaypoints(`${CLEAN}#4,4\nn/a,n/a`, 'a').notes).toEqual([
      'These lines were skipped as comments: 5, 6.',
    ]);
  });
});

describe('places on Earth', () => {
  const clean = read('lat,lon\n51.5,-0.17\n51.501,-0.17\n51.501,-0.169\n');

  test('become metres east and north of the first', () => {
    // At 51.5 degrees north, a degree of latitude is 111.26 km and one of longitude 69.44 km.
    expect(clean.origin.latRad).toBeCloseTo((51.5 * Math.PI) / 180, 12);
    expect(clean.waypoints[2].x).toBeCloseTo(69.44, 1);
    expect(clean.waypoints[2].y).toBeCloseTo(111.26, 1);
  });

  test.each(
    Object.entries({
      'longitude first': 'Longitude (°);LATITUDE (°)\n-0,17;51,5\n-0,17;51,501\n-0,169;51,501\n',
      'no header': '51.5,-0.17,12.1\n51.501,-0.17,13.4\n51.501,-0.169,12.2\n',
      'compass letters': '0.17 W, 51.5 N\n0.17 W, 51.501 N\n0.169 W, 51.501 N\n',
      'minutes and seconds': `lat,lon\n51°30'00"N,0°10'12"W\n51°30'3.6"N,0°10'12"W\nN 51° 30.06',W 0° 10.14'\n`,
      ...Object.fromEntries(
        [
          '# lon lat',
          '#lon,lat',
          '// Columns: longitude, latitude',
          '% lon lat',
          'lon lat',
          '# lon lat\n# May',
        ].flatMap((header) =>
          [' ', ','].map((between) => [
            `${JSON.stringify(header)} over numbers with "${between}" between`,
            `${header}\n-0.17 51.5\n-0.17 51.501\n-0.169 51.501\n`.replace(/(?<=\d) /g, between),
          ]),
        ),
      ),
      ...Object.fromEntries(
        [
          'lat,N/S,lon,E/W',
          'Latitude,Latitude N/S,Longitude,Longitude E/W',
          'lat,lat_ref,lon,lon_ref',
          'lat,,lon,',
          'lat,a,lon,b',
          '',
        ].map((header) => [
          `hemispheres under "${header}"`,
          `${header}\n51.5,N,0.17,W\n51.501,n,0.17,West\n51.501,N,-0.169,W\n`.replace(
            '-0.169',
            header ? '-0.169' : '0.169',
          ),
        ]),
      ),
      'letters beside signed numbers': 'lat,lon,size\n51.5,-0.17,S\n51.501,-0.17,S\n51.501,-0.169,S\n',
      'GPX 1.0 with the tags of another program':
        '<gpx><wpt lat="51.5" lon="-0.17"><my:view lat="1" lon="1"/></wpt>' +
        '<wpt lat="51.501" lon="-0.17"/><wpt lat="51.501" lon="-0.169"/></gpx>',
      'hemispheres first, and no header': 'W,0.17,N,51.5\nW,0.17,N,51.501\nW,0.169,N,51.501\n',
      'one column for both hemispheres':
        'lat,lon,hemisphere\n51.5,0.17,NW\n51.501,0.17,NW\n51.501,0.169,NW\n',
      'a hemisphere in the heading': 'lat (°N),lon (°W)\n51.5,0.17\n51.501,0.17\n51.501,0.169\n',
      'letters that are no hemisphere':
        'type,lat,lon,wind\nW,51.5,-0.17,S\nW,51.501,-0.17,S\nW,51.501,-0.169,S\n',
      'GPX with unclosed tags, a comment and extensions':
        '<gpx><rte><name>Lap<rtept lat="51.5" lon="-0.17"><!-- <rtept lat="1" lon="1"/> -->' +
        '<extensions><x:rpt lat="2" lon="2"/><x:wpt lat="3" lon="3"/></extensions><rtept lat="51.501" lon="-0.17">' +
        '<desc><![CDATA[<rte>]]></desc></rte><rtept lat="51.501" lon="-0.169"></gpx>',
      'a GPX track in two parts':
        '<gpx><trk><trkseg><trkpt lat="51.5" lon="-0.17"/></trkseg><trkseg><trkpt lon="-0.17" lat="51.501"/>' +
        '<trkpt lat="51.501" lon="-0.169"><ele>3</ele></trkpt></trkseg></trk></gpx>',
      'GPX waypoints':
        '<gpx><wpt lat="51.5" lon="-0.17"/><wpt lat="51.501" lon="-0.17"/><wpt lat="51.501" lon="-0.169"/></gpx>',
    }),
  )('read the same with %s', (_name, text) => {
    expect(read(text).waypoints).toEqual(clean.waypoints);
  });

  test.each([
    ['comment-header.csv', 4, 51.50512, -0.16983],
    ['hemisphere-columns.csv', 5, 51.506, -0.1833],
    ['hemisphere-in-header.csv', 3, 51.506, -0.1833],
    ['unclosed-point.gpx', 4, 51.50512, -0.16983],
  ])('are all read from %s, west of Greenwich', (name, count, latDeg, lonDeg) => {
    const { waypoints, origin } = readWaypointFile(sample(name)).shape;
    expect(waypoints).toHaveLength(count);
    expect((origin.latRad * 180) / Math.PI).toBeCloseTo(latDeg, 9);
    expect((origin.lonRad * 180) / Math.PI).toBeCloseTo(lonDeg, 9);
  });

  test('come with a note when only one hemisphere is given', () => {
    const text = readFileSync(sample('hemisphere-columns.csv'), 'utf8').replaceAll(',W', ',');
    expect(parseWaypoints(text, 'a').notes).toEqual([expect.stringMatching(/"LONGITUDE".* east/)]);
  });

  test('are the same from GPX as from CSV', () => {
    expect(readWaypointFile(sample('route.gpx')).shape).toEqual(
      readWaypointFile(sample('degrees.csv')).shape,
    );
  });

  test('may straddle the date line', () => {
    expect(read('179.9995,-16.5\n-179.9995,-16.5\n-179.9995,-16.501').waypoints[1].x).toBeCloseTo(106.8, 0);
  });
});

describe('is refused, with its line and the fix', () => {
  const gpx = readFileSync(sample('route.gpx'), 'utf8');
  const many = (count, row) =>
    Array.from({ length: count }, (_, i) => row(Math.cos(i / 1600), Math.sin(i / 1600))).join('\n');

  test.each([
    ['decimal commas between commas', 'x,y\n0,0\n6,5,1,25\n8,3', /:3: .*semicolons/],
    ['a comma that may mark thousands', 'x\ty\n0\t0\n1,250\t2.5\n8\t3', /:3: "1,250" could be 1.25 or 1250/],
    ['a point that may mark thousands', 'x;y\n0;0\n1.250;2,5\n8;3', /:3: "1.250" could be/],
    ['a typing slip', 'x,y\n0,0\n\n6,l.5\n8,3', /:4: "l.5" in the column "y" is not a number/],
    ['a slip in the first row, with no header', 'O,0\n6,1\n8,3\n2,2', /:1: "O"/],
    ['a spreadsheet error', 'x,y\n#DIV/0!,0\n6,1\n8,3\n2,2', /:2: "#DIV\/0!"/],
    ['a missing number', `${CLEAN}4,`, /:5: There is nothing in the column "y"/],
    ['three columns and no header', '0,0,5\n6,1,2\n8,3,4', /:1: .*Put a header/],
    ['unknown column names', 'a,b\n0,0\n6,1\n8,3', /:1: The columns "a", "b"/],
    ['an unknown unit', 'x (px),y (px)\n0,0\n6,1\n8,3', /:1: .*"x \(px\)".*Use m, cm/],
    ['a unit on one column only', 'x (cm),y\n0,0\n6,1\n8,3', /:2: .*Give both columns a unit/],
    ['both metres and degrees', 'x,y,lat,lon\n0,0,1,1\n', /:1: .*Remove or rename one/],
    [
      'degrees under x and y',
      'X,Y\n-0.1701,51.5001\n-0.1702,51.5011\n-0.1691,51.5012',
      /:1: .*look like degrees/,
    ],
    ['a latitude over 90', 'lat,lon\n151.2,-33.8\n', /:2: .*not on Earth/],
    ['a point far from the rest', 'lat,lon\n51.5,-0.17\n0,0\n', /:3: .*50 km/],
    ['an open quotation mark', 'name,x,y\na,0,0\n"b,6,1\nc,8,3', /:3: A quotation mark/],
    ['two waypoints', 'x,y\n0,0\n1,1', /at least 3/],
    ['an empty file', '', /no waypoints/],
    ['GPX that was cut short', gpx.slice(0, gpx.lastIndexOf('<rtept')), /:7: .*cut short/],
    ['GPX with a bad number', gpx.replace('51.505260', 'north'), /:7: lat="north"/],
    [
      'GPX with two routes',
      gpx.replace('</rte>', '</rte>\n<rte><rtept lat="1" lon="1"/></rte>'),
      /:10: A second route/,
    ],
    [
      'a sentence that gives another order',
      '# First longitude and then latitude\n-0.1701 51.5001\n-0.1702 51.5011',
      /:1: .*order/,
    ],
    ['a missing hemisphere', 'lat,NS,lon,EW\n51.5,N,0.17,W\n51.501,N,0.17,', /:3: .*needs E or W/],
    ['a letter that is east or west by language', 'lat,NS,lon,EW\n51.5,N,0.17,O', /:2: .*"O".*needs E or W/],
    ['a sign against its hemisphere', 'lat,NS,lon,EW\n51.5,N,-0.17,E', /:2: .*disagree/],
    ['a sign under a heading of west', 'lat,lon W\n51.5,-0.17', /:2: .*could be E or W/],
    ['letters that may be a hemisphere', 'lat,lon,z\n51.5,0.17,W', /:1: Column 3 .*name it E\/W/],
    ['a GPX tag with no end', gpx.replace(/(51.505260[^>]*)>[^\n]*/, '$1'), /:7: .*does not end/],
    [
      'a misspelt GPX tag',
      gpx.replace('<rtept lat="51.505260', '<rtpt lat="51.505260'),
      /:7: .*not in a <rtept>/,
    ],
    ['an open GPX comment', gpx.replace('<rtept lat="51.505260', '<!-- $&'), /:7: .*never closed/],
    ['megabytes of empty elements', `<gpx>${'<a/>'.repeat(1_900_000)}</gpx>`, /no waypoints/],
    ['other XML', '<svg></svg>', /not GPX or KML/],
    ['10,001 rows', many(10_001, (x, y) => `${50 * x},${50 * y}`), /more than 10,000/],
    [
      '10,001 GPX points',
      `<gpx>${many(10_001, (x, y) => `<wpt lat="${x}" lon="${y}"/>`)}</gpx>`,
      /more than 10,000/,
    ],
  ])('%s', (_name, text, message) => {
    expect(() => read(text)).toThrow(UserError);
    expect(() => read(text)).toThrow(message);
  });

  test('but not 10,000 rows', () => {
    expect(read(many(10_000, (x, y) => `${50 * x},${50 * y}`)).waypoints).toHaveLength(10_000);
  });

  test('and never with a crash, whatever is typed into a good file', () => {
    const slip = fc.string({ unit: fc.constantFrom(...'0159.,;\t\n"<>/=-e#°xNW!% '), maxLength: 6 });
    fc.assert(
      fc.property(
        fc.constantFrom(
          CLEAN,
          gpx,
          ...[
            'hemisphere-columns.csv',
            'comment-header.csv',
            'names-with-hash.csv',
            'unclosed-point.gpx',
          ].map((name) => readFileSync(sample(name), 'utf8')),
        ),
        fc.nat(),
        slip,
        (text, place, typed) => {
          const at = place % text.length;
          try {
            const { waypoints } = read(text.slice(0, at) + typed + text.slice(at + 1));
            return waypoints.every(({ x, y }) => Number.isFinite(x + y));
          } catch (error) {
            return error instanceof UserError;
          }
        },
      ),
      { seed: 1, numRuns: 400 },
    );
  });
});

describe('twinhelm path', () => {
  test('gives the length of a circle, and its radius as the tightest turn', async () => {
    const path = join(scratchDir(), 'circle.csv');
    const angles = Array.from({ length: 24 }, (_, i) => (i * Math.PI) / 12);
    writeFileSync(path, angles.map((angle) => `${5 * Math.cos(angle)},${5 * Math.sin(angle)}`).join('\n'));
    const report = JSON.parse((await inProcess(['path', path, '--json'])).stdout);
    expect(report.lengthM).toBeCloseTo(10 * Math.PI, 2);
    expect(report.tightestTurn.radiusM).toBeCloseTo(5, 1);
    expect(report.waypoints[0]).toEqual({ xM: 5, yM: 0 });
  });

  test('draws the curve with y upward', async () => {
    const { stdout } = await inProcess(['path', sample('metres.csv')]);
    expect(
      stdout
        .split('\n\n')[0]
        .replace(/.* up$/, '')
        .match(/\d/g)
        .join(''),
    ).toBe('45312');
    expect(stdout).toContain('26.92 m');
  });

  test('exits with 2 for a missing file', async () => {
    expect(await twinhelm(['path', 'nowhere.csv'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/does not exist/),
    });
  });
});
