import { plainText } from '../system/terminal-text.js';
import { shorten } from '../text.js';

/** Text on one line, with nothing that a terminal would obey, and cut to a length if one is given. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  return shorten(plainText(text).replace(/\s+/g, ' ').trim(), limit);
}

/** Rows as aligned columns. */
export function formatColumns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const format = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return cells.map((row) => format(row).trimEnd()).join('\n');
}
