import { readQuantity } from './cells.js';
import { looksLikeComment } from './comments.js';
import { filledLines, type Line } from './lines.js';
import { isFenceItem, itemProblem, placeOfItem, routeOfItems, type MissionItem } from './mavlink.js';
import {
  decimal,
  quoted,
  skippedLinesNotes,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
  type Use,
} from './points.js';
import { fenceOfZones, type Zone } from './zones.js';

// Mission Planner's .waypoints: a header, and then a MAVLink command to a row.

const HEADER = /^[ \t"]{0,20}QGC[ \t,;"]{1,9}WPL[ \t,;"]{1,9}(\d+)/im;
/** Index, current, frame, command, four parameters, latitude, longitude, altitude, autocontinue. */
const FIELDS = 12;
/** Version 120 is the same, but for having no home in its first row. */
const WITH_HOME = '110';

const RETURN_POINT = 5000;
const INCLUSION_CORNER = 5001;
const EXCLUSION_CORNER = 5002;
const EXCLUSION_CIRCLE = 5004;
const HOME_CIRCLE = 5005;

export const isWpl = (text: string): boolean => HEADER.test(text.slice(0, 8192));

function cellsOf(text: string): string[] {
  // A spreadsheet may have saved it again with its own separator and decimal mark.
  const separator =
    /[\t;|]/.exec(text.trim())?.[0] ?? (/,.*,/.test(text) && !/\d +[-\d]/.test(text) ? ',' : ' ');
  const cells = text.split(separator).map((cell) => cell.replaceAll('"', '').trim());
  while (cells.at(-1) === '') cells.pop();
  const padded = cells.findIndex(Boolean);
  const parts = cells
    .slice(padded)
    .flatMap((cell) => (cell === '' && separator === ' ' ? [] : cell.split(/\s+/)));
  return parts.map((cell) => cell.replace(',', '.'));
}

/** A comment, or a row of words such as the columns' names. */
const isRemark = ({ text }: Line): boolean =>
  looksLikeComment(text) ||
  (/^\W*\p{L}/u.test(text) &&
    cellsOf(text.slice(0, 300)).filter((cell) => !Number.isNaN(decimal(cell))).length < FIELDS / 2);

/** The slower reader is for what a spreadsheet or a word processor has made of a minus sign. */
function numberIn(cell: string): number {
  const plain = decimal(cell);
  const quantity = Number.isNaN(plain) ? readQuantity(cell) : null;
  return quantity && !quantity.unit && !quantity.axis && !quantity.grouped ? quantity.value : plain;
}

function itemOf({ line, text }: Line): MissionItem {
  const cells = cellsOf(text.replace(/\s# .*/, ''));
  if (cells.length !== FIELDS) {
    throw new WaypointProblem(
      line,
      `This row has ${cells.length} values, and a mission item has ${FIELDS}. Correct it, or save the mission again.`,
    );
  }
  const numbers = cells.map((cell, index) => {
    const value = numberIn(cell);
    // QGroundControl writes nan for a parameter that is not set.
    if (!Number.isNaN(value) || (index > 3 && /^-?nan$/i.test(cell))) return value;
    throw new WaypointProblem(
      line,
      `${quoted(cell)} in column ${index + 1} is not a number. Write one such as 12.5.`,
    );
  });
  const [id = 0, , frame = 0, command = 0] = numbers;
  return { id, frame, command, params: numbers.slice(4, 11), autoContinue: numbers[11] !== 0, line };
}

export function readWpl(text: string, use: Use): FilePoints {
  const lines = filledLines(text);
  const headerAt = lines.findIndex((each) => HEADER.test(each.text));
  const version = HEADER.exec(text)?.[1];
  if (version !== WITH_HOME && version !== '120')
    throw new WaypointProblem(
      lines[headerAt]?.line ?? null,
      'twinhelm does not know this version of the format. Save it as QGC WPL 110.',
    );
  const body = lines.slice(headerAt + 1);
  const second = body.find((each) => HEADER.test(each.text));
  if (second) throw new WaypointProblem(second.line, 'A second mission starts here. Keep one of them.');

  const all = body.filter((row) => !isRemark(row)).map(itemOf);
  if (use === 'fence') return fenceOfZones(zonesOf(all.filter(isFenceItem)));

  const hasHome = version === WITH_HOME && all[0]?.id === 0 && !isFenceItem(all[0]);
  const route = routeOfItems(all.slice(hasHome ? 1 : 0));
  const leftOut = body.filter((row) => isRemark(row) && /\d\s+\d/.test(row.text)).map(({ line }) => line);
  const notes = [
    ...(hasHome ? ["Skipped row 0, which is the planner's home."] : []),
    ...skippedLinesNotes(leftOut),
    ...route.notes,
  ];
  return { ...route, notes };
}

/** Each corner of a polygon says how many it has, and that is all that parts it from the next. */
function zonesOf(items: readonly MissionItem[]): Zone[] {
  const placeOf = (item: MissionItem): FilePoint => {
    const place = placeOfItem(item);
    if (place) return place;
    throw itemProblem(item, 'is part of the fence, and has no position. Give it one.');
  };
  const zones: Zone[] = [];
  for (let index = 0, item = items[0]; item; item = items[++index]) {
    const { command, line, params } = item;
    const [size = NaN] = params;
    const isInclusion = command !== EXCLUSION_CORNER && command !== EXCLUSION_CIRCLE;
    if (command === INCLUSION_CORNER || command === EXCLUSION_CORNER) {
      const corners = items.slice(index, index + size);
      if (!(size > 0) || corners.filter((corner) => corner.command === command).length !== size)
        throw itemProblem(
          item,
          `starts a polygon of ${size} corners, but some of them are missing. Save the fence again.`,
        );
      zones.push({ isInclusion, corners: corners.map(placeOf), line });
      index += size - 1;
    } else if (command !== RETURN_POINT) {
      zones.push({
        isInclusion,
        centre: command === HOME_CIRCLE ? null : placeOf(item),
        radiusM: size,
        line,
      });
    }
  }
  return zones;
}
