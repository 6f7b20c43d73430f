import { formatValue } from '../../config/edit.js';

/** One line of a rig file. */
export const setting = (key: string, value: string | number | number[], comment?: string): string => {
  const line = `${key} = ${formatValue(typeof value === 'number' ? Number(value.toPrecision(4)) : value)}`;
  return comment ? `${line.padEnd(29)} # ${comment}` : line;
};
