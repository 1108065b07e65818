import { Args, Flags } from '@oclif/core';
import {
  atLineOf,
  BaseCommand,
  BrowserError,
  counted,
  dataFlag,
  examplesOf,
  goalsFlag,
  loadFlow,
  type Reply,
  readData,
  readGoals,
  readVariables,
  type Task,
} from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { checkHasNoPassword, JOB_FORMAT, type JobData, workOf } from '../../../job.js';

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
    goals: goalsFlag,
    flow: Flags.string({ description: 'A saved flow to replay', helpValue: 'FILE' }),
    data: dataFlag,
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
    const { cwd } = this.caller;
    if ([args.goal?.trim(), flags.goals, flags.flow].filter(Boolean).length !== 1) {
      throw new BrowserError('INVALID_INPUT', 'Give one of: a goal, --goals FILE or --flow FILE.');
    }
    if (flags.data && !flags.flow) throw new BrowserError('INVALID_INPUT', '--data needs --flow.');
    const flow = flags.flow ? await loadFlow(flags.flow, cwd) : undefined;
    const given = readVariables(flags.var);
    // The workers hold the values.
    const secrets = Object.fromEntries(flow?.secrets.map((name) => [name, '']) ?? []);
    const jobFor = ({ row = 1, id, goal = '', startUrl, maxSteps, variables = given }: Partial<Task>): JobData => {
      const what = flow ? { flow: flow.text, name: flow.name, variables } : { goal };
      const job = { row, id, what, url: startUrl ?? flags.url, maxSteps: maxSteps ?? flags['max-steps'] };
      checkHasNoPassword(workOf({ format: JOB_FORMAT, ...job }, secrets));
      return { format: JOB_FORMAT, ...job };
    };
    let tasks: Task[] | undefined;
    if (flags.goals) tasks = await readGoals(flags.goals, cwd, (text) => this.warn(text));
    if (flow && flags.data) tasks = await readData(flow, given, flags.data, cwd, { secrets });
    const jobs = tasks?.map((task) => atLineOf(task.source, () => jobFor(task))) ?? [jobFor({ goal: args.goal })];
    const ids = await withQueue(this.caller, flags, (queue) => queue.add(jobs));
    return {
      text: `Added ${counted(ids.length, 'job')} to the queue ${flags.queue}.`,
      json: { queue: flags.queue, jobs: ids },
    };
  }
}
