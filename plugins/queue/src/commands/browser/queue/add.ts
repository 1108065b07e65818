import { Args, Flags } from '@oclif/core';
import { BaseCommand, BrowserError, examplesOf, type Reply, sharedFlags } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { counted } from '../../../count.js';

export default class Add extends BaseCommand {
  static override description = 'Add a goal, a file of goals, or a flow for each row of a data file';
  static override examples = examplesOf(
    '"Find the price of the blue mug" --url https://shop.example',
    '--goals goals.csv',
    '--flow signup.flow --data people.csv',
  );
  static override args = { goal: Args.string({ description: 'What to do' }) };
  static override flags = {
    ...addressFlags,
    goals: sharedFlags.rows.goals,
    flow: Flags.string({ description: 'A saved flow to replay', helpValue: 'FILE' }),
    data: sharedFlags.rows.data,
    encoding: sharedFlags.rows.encoding,
    var: Flags.string({
      description: "A value for one of the flow's variables",
      helpValue: 'NAME=VALUE',
      multiple: true,
      multipleNonGreedy: true,
      dependsOn: ['flow'],
    }),
    url: Flags.string({ char: 'u', description: 'The start URL, for rows that have none', helpValue: 'URL' }),
    'max-steps': Flags.integer({
      description: "The most model replies (default: the worker's)",
      helpValue: 'N',
      min: 1,
    }),
  };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Add);
    if ([args.goal?.trim(), flags.goals, flags.flow].filter(Boolean).length !== 1) {
      throw new BrowserError('INVALID_INPUT', 'Give one of: a goal, --goals FILE or --flow FILE.');
    }
    if (flags.data && !flags.flow) throw new BrowserError('INVALID_INPUT', '--data needs --flow.');
    const jobs = await this.host.readJobs({ ...flags, ...args, variables: flags.var, maxSteps: flags['max-steps'] });
    const ids = await withQueue(this.caller, flags, (queue) => queue.add(jobs));
    return {
      text: `Added ${counted(ids.length, 'job')} to the queue ${flags.queue}.`,
      json: { queue: flags.queue, jobs: ids },
    };
  }
}
