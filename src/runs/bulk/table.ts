import { refuseInput } from '../../errors.js';

const MAX_ROWS = 100_000;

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
  refuseInput(`${path}, line ${line}: ${cause}`);
}

/** Adds a row, and stops the reading at the first that is one too many. */
export function addRow(path: string, rows: TableRow[], row: TableRow): void {
  if (rows.push(row) > MAX_ROWS) refuseLine(path, row.line, `the file has more than ${MAX_ROWS} rows. Split it up.`);
}

export function cellsOf(path: string, line: number, entries: [string, string][]): TableRow {
  const cells = new Map<string, string>();
  for (const [name, value] of entries) {
    const key = columnKey(name);
    if (cells.has(key)) refuseLine(path, line, `two columns are named "${key}". Rename one.`);
    if (key) cells.set(key, value);
  }
  return { line, cells };
}
