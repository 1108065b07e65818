import { toCsv } from '../../system/csv.js';
import { plainJson } from '../../system/terminal-text.js';
import type { RowResult } from './results.js';

const COLUMNS: (keyof RowResult)[] = [
  'row',
  'id',
  'status',
  'success',
  'goal',
  'answer',
  'error',
  'code',
  'url',
  'session_id',
  'steps',
  'input_tokens',
  'output_tokens',
  'duration_ms',
];

export interface ResultFormat {
  header: string;
  line(result: RowResult): string;
}

/** CSV for a file whose name says so, else JSON Lines. */
export function formatFor(path: string, firstColumns: string[] = []): ResultFormat {
  if (!/\.csv$/i.test(path)) return { header: '', line: (result) => `${plainJson(result)}\n` };
  const columns = [...firstColumns, ...COLUMNS];
  const header = toCsv([], columns);
  return { header, line: (result) => toCsv([result], columns).slice(header.length) };
}

export function formatResults(path: string, results: readonly RowResult[], firstColumns?: string[]): string {
  const { header, line } = formatFor(path, firstColumns);
  return header + results.map(line).join('');
}
