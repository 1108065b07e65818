import { Args, Flags } from '@oclif/core';
import { DEFAULT_MAX_PAGES, type ExtractOptions, extract, planExtract } from '../../agent/extract/extract.js';
import { preloadModelClient } from '../../agent/model/client.js';
import { AiCommand, aiFlags, onPage, scopeFlag } from '../../cli/ai-command.js';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { secondsFlag } from '../../cli/browser-command.js';
import { withFlagNames } from '../../cli/flag-names.js';
import { outputFlags } from '../../cli/force.js';
import { parseSchema } from '../../cli/schema.js';
import { refuseInput } from '../../errors.js';
import { toCsv } from '../../system/csv.js';
import { readTextFile, writeOutputFile } from '../../system/files.js';
import { plainJson } from '../../system/terminal-text.js';
import { isRecord } from '../../text.js';

/** A list is the rows, and so is a list that is a record's only field. */
function csvOf(data: unknown): string {
  const fields = isRecord(data) ? Object.values(data) : [];
  const rows = [fields.length === 1 && Array.isArray(fields[0]) ? fields[0] : data].flat();
  return rows.length === 0 ? '' : toCsv(rows.map((row) => (isRecord(row) ? row : { value: row })));
}

export default class Extract extends AiCommand {
  static override summary = 'Get data from the page, as JSON or CSV';
  static override description = 'It reads the whole page, and follows a list to its next pages.';
  static override examples = examplesOf(
    `"Extract the product information" '{"productName": "string", "price": "number"}'`,
    `"Every order" '[{"id": "string", "total": "number", "link": "url"}]' --output orders.csv`,
    '"The opening hours"',
  );
  static override args = {
    instruction: Args.string({ description: 'What to extract', required: true }),
    schema: Args.string({ description: 'Fields and their types, or a JSON Schema' }),
  };
  static override flags = {
    ...aiFlags,
    'schema-file': Flags.string({ description: 'Read the schema from this file', helpValue: 'FILE' }),
    list: Flags.boolean({ description: 'Give a list of records, whatever the instruction says' }),
    scope: scopeFlag,
    'max-pages': Flags.integer({
      description: 'The most pages of a list to read',
      helpValue: 'N',
      min: 1,
      default: DEFAULT_MAX_PAGES,
    }),
    format: Flags.string({
      char: 'f',
      description: 'The form of the data (default: csv for a .csv file, else json)',
      options: ['json', 'csv'],
    }),
    ...outputFlags('Write the data to this file'),
    timeout: secondsFlag({ description: 'Give up after this long (default 60)' }),
  };

  static override runsInDaemon = false;

  private printsCsv = false;

  protected override async mayAsk(): Promise<boolean> {
    return true;
  }

  /** The `browser` bin prints JSON unless it is asked for something else. */
  override jsonEnabled(): boolean {
    return super.jsonEnabled() && (!this.printsCsv || this.argv.includes('--json'));
  }

  override async check(): Promise<void> {
    const { args, flags } = await this.parse(Extract);
    planExtract(args.instruction, this.aiOptions(flags));
  }

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Extract);
    const { list, scope, output, format = /\.csv$/i.test(output ?? '') ? 'csv' : 'json' } = flags;
    const schema = await this.readSchema(args.schema, flags['schema-file']);
    const options: ExtractOptions = { ...this.aiOptions(flags), schema, list, scope, maxPages: flags['max-pages'] };
    planExtract(args.instruction, options);
    preloadModelClient(options.model);
    const result = await this.withPage(flags, (page) =>
      extract(page.tab, args.instruction, { ...options, ...onPage(page) }),
    );
    result.stoppedEarly &&= withFlagNames(result.stoppedEarly);
    if (result.stoppedEarly) this.warn(`Stopped early. ${result.stoppedEarly}`);
    const content = format === 'csv' ? csvOf(result.data) : `${plainJson(result.data, 2)}\n`;
    const printed = {
      text: content.replace(/\n$/, ''),
      json: { ...result, ...(format === 'csv' && { csv: content }) },
    };
    this.printsCsv = format === 'csv' && !output;
    if (!output) return printed;
    try {
      const file = await writeOutputFile(output, this.caller.cwd, content, { force: flags.force });
      return { text: `Saved to: ${file}`, json: { ...result, data: undefined, output: file } };
    } catch (thrown) {
      // The data took time and money to get, so it is printed instead.
      const error = this.explain(thrown);
      if (!this.jsonEnabled()) this.logToStderr(`Error: ${error.message}`);
      return {
        text: printed.text,
        json: { ...error.toJSON(), ...printed.json },
        exitCode: error.exitCode,
      };
    }
  }

  private async readSchema(text: string | undefined, file: string | undefined): Promise<unknown> {
    if (file === undefined) return text === undefined ? undefined : parseSchema(text, 'The schema', '--schema-file');
    if (text !== undefined) refuseInput('Give a schema or --schema-file, not both.');
    return parseSchema(await readTextFile(file, this.caller.cwd), file, '--schema-file');
  }
}
