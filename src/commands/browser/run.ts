import { Args } from '@oclif/core';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { flowFlags, prepareGoal } from '../../flows/saving.js';
import { RunCommand } from '../../run/command.js';
import { runFlags } from '../../run/flags.js';

export default class Run extends RunCommand {
  static override summary = 'Complete a goal in a real browser';
  static override description =
    'A goal in words needs a model. Literal steps, such as: go to example.com; click "Learn more", need none.';
  static override examples = examplesOf(
    '"Find the top three stories about AI" --url https://news.ycombinator.com',
    `'go to example.com; click "Learn more"' --engine cdp --headless`,
    '"Sign in as ada with {{SHOP_PASSWORD}}" --url https://shop.example --secret SHOP_PASSWORD',
  );
  static override args = { goal: Args.string({ description: 'What to do' }) };
  static override flags = { ...runFlags, ...flowFlags };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Run);
    const { goal = '' } = args;
    const runner = await this.runnerFor(flags, goal);
    const { secrets } = runner.permissions;
    const { request, finish } = prepareGoal(goal, flags, {
      cwd: this.caller.cwd,
      secrets,
      tell: (text) => this.warn(text),
    });
    return this.replyFor(await finish(await this.watch(runner, flags, request)), flags);
  }
}
