import { CsvError, type Options, parse } from 'csv-parse/sync';
import { messageOf, refuseInput } from '../../errors.js';
import { clip } from '../../text.js';
import { addRow, cellsOf, columnKey, refuseLine, type TableRow } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** Input holds no NUL, so with this as the delimiter a whole line is one cell. */
const NO_DELIMITER = '\0';
const MAX_TITLE_LINES = 50;
/** Blank lines count as no rows, but take as long to read. */
const MAX_LINES = 1_000_000;

/** Quotes inside an unquoted cell are taken as they are, since people type `click "Save"` that way. */
function csvOptions(delimiter: string): Options {
  return { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
}

function splitLine(source: string, delimiter: string): string[] {
  try {
    return parse(source, csvOptions(delimiter))[0] ?? [];
  } catch {
    return [];
  }
}

interface Header {
  /** From 0. */
  index: number;
  delimiter: string;
  names: string[];
}

/** The header is the first line that names the wanted columns. That also settles the delimiter. */
function findHeader(path: string, lines: string[], required: string[]): Header {
  let closest: { index: number; missing: string[] } | undefined;
  for (const [index, source] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const splits = DELIMITERS.map((delimiter) => ({ delimiter, names: splitLine(source, delimiter) }));
    for (const { delimiter, names } of splits.sort((a, b) => b.names.length - a.names.length)) {
      const missing = required.filter((name) => !names.map(columnKey).includes(columnKey(name)));
      if (missing.length === 0) {
        return { index, names, delimiter: names.length > 1 ? delimiter : NO_DELIMITER };
      }
      if (missing.length < (closest?.missing ?? required).length) closest = { index, missing };
    }
  }
  const list = (names: string[]): string => names.map((name) => `"${name}"`).join(', ');
  if (closest) refuseLine(path, closest.index + 1, `the header has no column ${list(closest.missing)}. Add it.`);
  refuseInput(`${path} has no header line that names ${list(required)}. Add one at the top.`);
}

export function readCsv(path: string, text: string, required: string[], warn?: (text: string) => void): TableRow[] {
  const all = text.split('\n');
  // A spreadsheet may write a million empty rows below the last one.
  const lines = all.slice(0, all.findLastIndex((source) => /[^\s,;|]/.test(source)) + 1);
  if (lines.length > MAX_LINES)
    refuseLine(path, MAX_LINES + 1, `the file has more than ${MAX_LINES} lines. Split it up.`);
  const { index, delimiter, names } = findHeader(path, lines, required);
  const keys = names.map(columnKey);
  const width = keys.findLastIndex(Boolean) + 1;
  const named = (cells: string[]): [string, string][] => names.map((name, column) => [name, cells[column] ?? '']);
  cellsOf(path, index + 1, named([]));

  const rows: TableRow[] = [];
  let line = index + 2;
  const takeRecord = (record: string[]): null => {
    const length = record.join('').split('\n').length;
    // Relaxed quoting would let a quote that was left open swallow the rows below it.
    if (length > 1) parse(lines.slice(line - 1, line - 1 + length).join('\n'), { delimiter, trim: true });
    const cells = record.map((cell) => cell.trim());
    const repeatsHeader = keys.every((key, column) => key === columnKey(cells[column] ?? ''));
    // In a single column, a value may well be the same word as the heading.
    if (repeatsHeader && width === 1) warn?.(`${path}, line ${line} repeats the header, and is read as a value.`);
    if (cells.some(Boolean) && !(repeatsHeader && width > 1)) {
      const stray = cells.find((cell, column) => cell && column >= width);
      if (stray) {
        const remedy = `Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`;
        refuseLine(path, line, `there are more cells than the header's ${width} columns. ${remedy}`);
      }
      if (cells.length < width) {
        const remedy = `Give each row every column, even an empty one, or remove the line.`;
        refuseLine(path, line, `there are fewer cells than the header's ${width} columns. ${remedy}`);
      }
      addRow(path, rows, cellsOf(path, line, named(cells)));
    }
    line += length;
    return null;
  };
  try {
    parse(lines.slice(index + 1).join('\n'), { ...csvOptions(delimiter), on_record: takeRecord });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const quoting = 'a quote is not closed. Put quotes around the whole cell, and double each one inside it.';
    refuseLine(path, line, /QUOTE/.test(error.code) ? quoting : clip(messageOf(error), 200));
  }
  return rows;
}
