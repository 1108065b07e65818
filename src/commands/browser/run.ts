import { Args } from '@oclif/core';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { checkMode, goalsFlag, manyFlags } from '../../cli/run/bulk-flags.js';
import { flowFlags, runFlags } from '../../cli/run/flags.js';
import { RunCommand } from '../../cli/run/run-command.js';
import { BrowserError } from '../../errors.js';
import { readGoals } from '../../runs/bulk/tasks.js';
import { prepareGoal } from '../../runs/flows/saving.js';

export default class Run extends RunCommand {
  static override summary = 'Complete a goal in a real browser';
  static override description =
    'A goal in words needs a model. Literal steps, such as: go to example.com; click "Learn more", need none.';
  static override examples = examplesOf(
    '"Find the top three stories about AI" --url https://news.ycombinator.com',
    `'go to example.com; click "Learn more"' --engine cdp --headless`,
    '"Sign in as ada with {{SHOP_PASSWORD}}" --url https://shop.example --secret SHOP_PASSWORD',
    '--goals goals.csv --concurrency 8 --output results.csv',
  );
  static override args = { goal: Args.string({ description: 'What to do' }) };
  static override flags = { ...runFlags, ...flowFlags, goals: goalsFlag, ...manyFlags };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Run);
    checkMode(flags, 'goals', ['confirm', 'save', 'var']);
    if (flags.goals !== undefined) {
      if (args.goal) throw new BrowserError('INVALID_INPUT', 'Give a goal or --goals, not both.');
      const tasks = await readGoals(flags.goals, this.caller.cwd, (text) => this.warn(text));
      const { runMany } = await import('../../cli/run/run-many.js');
      return runMany(this.printer, await this.runnerForMany(flags, `The goals in ${flags.goals}`), tasks, flags);
    }
    const { goal = '' } = args;
    const runner = await this.runnerFor(flags, goal);
    const { secrets } = runner.permissions;
    const { request, finish } = await prepareGoal(
      goal,
      { variables: flags.var, save: flags.save },
      {
        cwd: this.caller.cwd,
        secrets,
        tell: (text) => this.warn(text),
      },
    );
    return this.replyFor(await finish(await this.watch(runner, flags, request)), flags);
  }
}
