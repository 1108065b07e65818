import { refuseInput } from '../../errors.js';
import { type Decoding, readTextFile } from '../../system/files.js';
import { isRecord, parseJson } from '../../text.js';
import { addRow, cellsOf, columnKey, refuseLine, type Table, type TableRow } from './table.js';

const LINE_BREAK = /\r\n?/g;
/** A Markdown code fence, as around text that was copied from a chat. */
const CODE_FENCE = /^```\w*(?=\n)|\n```\s*$/g;

export interface TableOptions extends Decoding {
  warn?(text: string): void;
}

/** Reads a CSV or JSON Lines file that has the `required` columns, of which there is at least one. */
export async function readTable(
  path: string,
  cwd: string,
  required: string[],
  options: TableOptions = {},
): Promise<Table> {
  const text = (await readTextFile(path, cwd, options)).replace(LINE_BREAK, '\n').replace(CODE_FENCE, '');
  if (/^\s*\[\s*\{/.test(text)) refuseInput(`${path} is one JSON list. Write one object on each line, or use CSV.`);
  const isJsonLines = /\.(?:jsonl|ndjson)$/i.test(path) || /^\s*\{/.test(text);
  const rows = isJsonLines
    ? readJsonLines(path, text, required)
    : (await import('./csv-rows.js')).readCsv(path, text, required, options.warn);
  if (rows.length === 0) refuseInput(`${path} has no rows.`);
  return { path, columns: [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))], rows };
}

function readJsonLines(path: string, text: string, required: string[]): TableRow[] {
  const rows: TableRow[] = [];
  for (const [index, source] of text.split('\n').entries()) {
    if (!source.trim()) continue;
    const line = index + 1;
    const record = parseJson(source);
    if (record === undefined) refuseLine(path, line, 'this is not valid JSON. Each line must hold one whole object.');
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
    addRow(path, rows, row);
  }
  return rows;
}
