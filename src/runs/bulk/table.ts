import { BrowserError } from '../../errors.js';
import { readTextFile } from '../../system/files.js';
import { isRecord } from '../../text.js';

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
  const read = isJsonLines ? readJsonLines : (await import('./csv-rows.js')).readCsv;
  const rows = read(path, text, required);
  if (rows.length === 0) throw new BrowserError('INVALID_INPUT', `${path} has no rows.`);
  return { path, columns: [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))], rows };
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
