// The file that gets a run's rows, and beside it the journal from which it can be rebuilt after a kill.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dataShapeOf } from '../../agent/loop/data-shape.js';
import type { RowSink } from '../../agent/loop/findings.js';
import type { JsonSchema } from '../../agent/model/model.js';
import { BrowserError, refuseInput } from '../../errors.js';
import { option } from '../../options.js';
import { toCsv } from '../../system/csv.js';
import { cannotWrite, prepareOutputPath } from '../../system/files.js';
import { replaceFile } from '../../system/replace-file.js';
import { plainJson } from '../../system/terminal-text.js';
import { isRecord } from '../../text.js';
import type { RunRequest } from '../runner/runner.js';
import { lockOutput, readJournal, toLine } from './journal-file.js';

const HEAD = { rowsFormat: 1 };

interface Batch {
  url: string;
  rows: unknown[];
  /** The names of the schema's fields. */
  fields: string[];
}

export interface RowOutput {
  path: string;
  cwd: string;
  /** Keep the rows of an earlier run, and add to them. */
  resume?: boolean;
}

class RowFile implements RowSink {
  readonly rows: unknown[];
  readonly url?: string;
  private readonly journal: string;
  private readonly fields: string[];
  private readonly isCsv: boolean;

  constructor(
    private readonly path: string,
    row: JsonSchema,
    resume: boolean,
  ) {
    this.journal = `${path}.journal`;
    this.isCsv = /\.csv$/i.test(path);
    this.fields = row.type === 'object' || row.properties ? Object.keys(row.properties ?? {}) : ['value'];
    if (this.isCsv && this.fields.length === 0)
      refuseInput("A CSV file needs columns. List the rows' fields in the schema.");
    const batches = this.recover(resume);
    this.rows = batches.flatMap(({ rows }) => rows);
    this.url = batches.at(-1)?.url;
    // In this order, a crash at any point leaves the file as the start of what the journal holds.
    replaceFile(path, '', 0o600);
    replaceFile(this.journal, [HEAD, ...batches].map(toLine).join(''), 0o600);
    writeFileSync(path, this.header + this.format(this.rows));
  }

  append(rows: unknown[], url: string): void {
    try {
      appendFileSync(this.journal, toLine({ url, rows, fields: this.fields }), { flush: true });
      appendFileSync(this.path, this.format(rows));
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }

  private get header(): string {
    return this.isCsv ? toCsv([], this.fields) : '';
  }

  private format(rows: unknown[]): string {
    if (!this.isCsv) return rows.map((row) => `${plainJson(row)}\n`).join('');
    const records = rows.map((row) => (isRecord(row) ? row : { value: row }));
    return toCsv(records, this.fields).slice(this.header.length);
  }

  private recover(resume: boolean): Batch[] {
    const { path, journal } = this;
    if (!resume && !existsSync(path)) return [];
    const written = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    if (written.length > 0 && !existsSync(journal))
      refuseInput(`${path} already exists, and has no journal. Choose another ${option('output')}.`);
    const batches = readJournal<Batch>(journal, HEAD);
    if (!resume && batches.length > 0)
      refuseInput(
        `${path} is from an earlier run. Add ${option('resume')} to go on with it, or delete it to start again.`,
      );
    const other = batches.find(({ fields }) => String(fields) !== String(this.fields));
    if (other) refuseInput(`The rows in ${path} have other fields (${other.fields.join(', ')}). Give the same schema.`);
    // Compared as bytes, since a kill may have cut a character in two.
    const whole = Buffer.from(this.header + this.format(batches.flatMap(({ rows }) => rows)));
    if (!whole.subarray(0, written.length).equals(written))
      refuseInput(
        `${path} was changed after the run. Move it away, and ${option('resume')} writes it again from ${journal}.`,
      );
    return batches;
  }
}

/** Runs a request with its rows going to a file, if one is named. */
export async function withRowFile<Result>(
  output: RowOutput | undefined,
  request: RunRequest,
  run: (request: RunRequest) => Promise<Result>,
): Promise<Result> {
  if (!output) return run(request);
  if (request.schema === undefined)
    refuseInput(`${option('output')} needs ${option('schema')}, to say what a row holds.`);
  const { row = {} } = dataShapeOf(request.schema, true);
  const path = prepareOutputPath(output.path, output.cwd);
  const unlock = lockOutput(path);
  try {
    let file: RowFile;
    try {
      file = new RowFile(path, row, Boolean(output.resume));
    } catch (error) {
      throw error instanceof BrowserError ? error : cannotWrite(path, error);
    }
    const subscribers = [...(request.subscribers ?? []), { onEnd: () => ({ output: path }) }];
    return await run({ ...request, output: file, subscribers });
  } finally {
    unlock();
  }
}
