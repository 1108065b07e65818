import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Args } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { refuseInput } from '../../../errors.js';
import { writeOutputFile } from '../../../system/files.js';

const TEMPLATE = `name,goal,url,ideal_steps,max_steps,category,expect
heading,What is the main heading of this page?,https://example.com,1,5,reading,answer: Example Domain
link,Follow the link on this page,https://example.com,1,5,navigation,url: iana.org
search,Open the article about Ada Lovelace,https://en.wikipedia.org,2,10,search,Analytical Engine
`;

export default class Template extends BaseCommand {
  static override description = 'Write a CSV file of example tasks, to fill with your own';
  static override examples = examplesOf('', 'tasks.csv');
  static override args = { file: Args.string({ description: 'The file to create', default: 'benchmark.csv' }) };

  override async run(): Promise<Reply> {
    const { args } = await this.parse(Template);
    const { cwd } = this.caller;
    if (existsSync(resolve(cwd, args.file))) refuseInput(`${args.file} already exists. Name another file.`);
    const path = await writeOutputFile(args.file, cwd, TEMPLATE);
    return { text: `Wrote ${path}. Run it with: ${this.invocation} benchmark run ${args.file}`, json: { path } };
  }
}
