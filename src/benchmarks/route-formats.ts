import AdmZip from 'adm-zip';

// Each route format as its usual program writes it, for the tests and the benchmark.

type Places = readonly { readonly latDeg: number; readonly lonDeg: number }[];

const kml = (places: Places): string => `<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Placemark><name>Lap</name><LineString><coordinates>
${places.map(({ latDeg, lonDeg }) => `${lonDeg},${latDeg},0`).join(' ')}
</coordinates></LineString></Placemark></Document></kml>
`;

export function zipOf(files: Readonly<Record<string, string | Buffer>>): Buffer {
  const zip = new AdmZip();
  for (const [name, content] of Object.entries(files)) zip.addFile(name, Buffer.from(content));
  return zip.toBuffer();
}

const plan = (places: Places) => ({
  fileType: 'Plan',
  mission: {
    items: places.map(({ latDeg, lonDeg }, index) => ({
      autoContinue: true,
      command: 16,
      doJumpId: index + 1,
      frame: 3,
      params: [0, 0, 0, null, latDeg, lonDeg, 50],
      type: 'SimpleItem',
    })),
    plannedHomePosition: [1, 2, 3],
  },
  version: 1,
});

const lines = (...rows: readonly string[]): string => `${rows.join('\n')}\n`;

export const ROUTE_WRITERS: Record<string, (places: Places) => string | Buffer> = {
  CSV: (places) => lines('lat,lon', ...places.map(({ latDeg, lonDeg }) => `${latDeg},${lonDeg}`)),
  GPX: (places) =>
    lines(
      '<gpx><rte>',
      ...places.map(({ latDeg, lonDeg }) => `<rtept lat="${latDeg}" lon="${lonDeg}"/>`),
      '</rte></gpx>',
    ),
  KML: kml,
  KMZ: (places) => zipOf({ 'doc.kml': kml(places) }),
  GeoJSON: (places) =>
    JSON.stringify(
      { type: 'LineString', coordinates: places.map(({ latDeg, lonDeg }) => [lonDeg, latDeg]) },
      null,
      2,
    ),
  'My Maps points': (places) =>
    lines(
      'WKT,name,description',
      ...places.map(({ latDeg, lonDeg }, index) => `"POINT (${lonDeg} ${latDeg})",Point ${index + 1},`),
    ),
  'My Maps line': (places) =>
    lines(
      'WKT,name,description',
      `"LINESTRING (${places.map(({ latDeg, lonDeg }) => `${lonDeg} ${latDeg}`).join(', ')})",Lap,`,
    ),
  '.plan': (places) => JSON.stringify(plan(places), null, 4),
  '.waypoints': (places) =>
    lines(
      'QGC WPL 110',
      ...[{ latDeg: 1, lonDeg: 2 }, ...places].map(({ latDeg, lonDeg }, index) =>
        [index, Number(index === 0), 3, 16, 0, 0, 0, 0, latDeg, lonDeg, 100, 1].join('\t'),
      ),
    ),
};
