import { stringify } from 'csv-stringify/sync';
import { plainText } from './terminal-text.js';

/** Spreadsheets skip leading space, and some take the full-width signs for the plain ones. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|\t)/;

function asText(text: string): string {
  const plain = plainText(text);
  return FORMULA.test(plain) ? `'${plain}` : plain;
}

/**
 * Records as CSV with a header line. Text that a spreadsheet would run as a formula gets a leading apostrophe;
 * numbers stay numbers, a missing value is an empty cell, and a nested one is JSON.
 */
export function toCsv(records: readonly object[], columns?: readonly string[]): string {
  const header = columns ?? [...new Set(records.flatMap(Object.keys))];
  const cellsOf = (record: object): unknown[] => {
    const values = new Map(Object.entries(record));
    return header.map((column) => values.get(column));
  };
  return write([header, ...records.map(cellsOf)], asText);
}

/** A table's cells, which are all text. A plain negative number is no formula, and so stays as it is. */
export function rowsToCsv(rows: string[][]): string {
  return write(rows, (text) => (/^-\d[\d.,]*$/.test(text) ? text : asText(text)));
}

function write(rows: (readonly unknown[])[], string: (text: string) => string): string {
  return stringify(rows, {
    // Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
    quoted_match: /[;\t]/,
    cast: { string, boolean: String, object: (value) => asText(JSON.stringify(value)) },
  });
}
