import { CsvError, type Options, parse } from 'csv-parse/sync';
import { clip, isRecord } from '../agent/text.js';
import { readTextFile } from '../cli/files.js';
import { BrowserError, messageOf } from '../errors.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** Input holds no NUL, so with this as the delimiter a whole line is one cell. */
const NO_DELIMITER = '\0';
const MAX_TITLE_LINES = 50;
const LINE_BREAK = /\r\n?/g;
/** Around text that was copied from a chat. */
const CODE_FENCE = /^```\w*(?=\n)|\n```\s*$/g;

export interface TableRow {
  /** Where it begins in its file, from 1. */
  line: number;
  /** By `columnKey`. */
  cells: Map<string, string>;
}

export interface Table {
  path: string;
  /** The keys of all its columns. */
  columns: string[];
  rows: TableRow[];
}

/** `Max Steps`, `max-steps` and `max_steps` name the same column. */
export function columnKey(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');
}

export function refuseLine(path: string, line: number, cause: string): never {
  throw new BrowserError('INVALID_INPUT', `${path}, line ${line}: ${cause}`);
}

/** Reads a CSV or JSON Lines file that has the `required` columns, of which there is at least one. */
export async function readTable(path: string, cwd: string, required: string[]): Promise<Table> {
  const text = (await readTextFile(path, cwd)).replace(LINE_BREAK, '\n').replace(CODE_FENCE, '');
  if (/^\s*\[\s*\{/.test(text)) {
    throw new BrowserError('INVALID_INPUT', `${path} is one JSON list. Write one object on each line, or use CSV.`);
  }
  const isJsonLines = /\.(?:jsonl|ndjson)$/i.test(path) || /^\s*\{/.test(text);
  const rows = isJsonLines ? readJsonLines(path, text, required) : readCsv(path, text, required);
  if (rows.length === 0) throw new BrowserError('INVALID_INPUT', `${path} has no rows.`);
  return { path, columns: [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))], rows };
}

function cellsOf(path: string, line: number, entries: [string, string][]): TableRow {
  const cells = new Map<string, string>();
  for (const [name, value] of entries) {
    const key = columnKey(name);
    if (cells.has(key)) refuseLine(path, line, `two columns are named "${key}". Rename one.`);
    if (key) cells.set(key, value);
  }
  return { line, cells };
}

function readJsonLines(path: string, text: string, required: string[]): TableRow[] {
  return text.split('\n').flatMap((source, index) => {
    if (!source.trim()) return [];
    const line = index + 1;
    let record: unknown;
    try {
      record = JSON.parse(source);
    } catch {
      refuseLine(path, line, 'this is not valid JSON. Each line must hold one whole object.');
    }
    if (!isRecord(record)) refuseLine(path, line, `this is not an object, such as {"${required[0]}": "…"}.`);
    const entries = Object.entries(record).map(([name, value]): [string, string] => {
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        refuseLine(path, line, `the number in "${name}" has too many digits to read exactly. Put it in quotes.`);
      }
      return [name, typeof value === 'object' ? (value ? JSON.stringify(value) : '') : String(value)];
    });
    const row = cellsOf(path, line, entries);
    const missing = required.find((name) => !row.cells.has(columnKey(name)));
    if (missing) refuseLine(path, line, `there is no "${missing}".`);
    return [row];
  });
}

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
  throw new BrowserError(
    'INVALID_INPUT',
    `${path} has no header line that names ${list(required)}. Add one at the top.`,
  );
}

function readCsv(path: string, text: string, required: string[]): TableRow[] {
  const lines = text.split('\n');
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
    if (cells.some(Boolean) && !repeatsHeader) {
      const stray = cells.find((cell, column) => cell && column >= width);
      if (stray) {
        const remedy = `Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`;
        refuseLine(path, line, `there are more cells than the header's ${width} columns. ${remedy}`);
      }
      if (cells.length < width) {
        const remedy = `Give each row every column, even an empty one, or remove the line.`;
        refuseLine(path, line, `there are fewer cells than the header's ${width} columns. ${remedy}`);
      }
      rows.push(cellsOf(path, line, named(cells)));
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
