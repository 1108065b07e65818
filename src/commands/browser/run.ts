import { resolve } from 'node:path';
import { Args, Flags, type Interfaces } from '@oclif/core';
import type { RunOutcome } from '../../agent/loop/events.js';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { varyFlag } from '../../cli/browser-command.js';
import { forceFlag } from '../../cli/force.js';
import { checkMode, goalsFlag, manyFlags } from '../../cli/run/bulk-flags.js';
import { flowFlags, runFlags } from '../../cli/run/flags.js';
import { RunCommand } from '../../cli/run/run-command.js';
import { parseSchema } from '../../cli/schema.js';
import { refuseInput } from '../../errors.js';
import { readGoals } from '../../runs/bulk/tasks.js';
import { prepareGoal } from '../../runs/flows/saving.js';
import { followUp } from '../../runs/runner/follow-up.js';
import type { RunRequest } from '../../runs/runner/runner.js';
import type { StoredJob } from '../../runs/store/records.js';
import { readTextFile } from '../../system/files.js';

/** Only origins are stored, since the rest of an address may hold a token. */
function originsOf(urls: string[]): string[] {
  return [...new Set(urls.flatMap((url) => (/^https?:/.test(url) ? new URL(url).origin : [])))];
}

export default class Run extends RunCommand {
  static override summary = 'Complete a goal in a real browser';
  static override description =
    'A goal in words needs a model. Literal steps, such as: go to example.com; click "Learn more", need none.';
  static override examples = examplesOf(
    '"Find the top three stories about AI" --url https://news.ycombinator.com',
    `'go to example.com; click "Learn more"' --engine cdp --headless`,
    '"Sign in as ada with {{SHOP_PASSWORD}}" --url https://shop.example --secret SHOP_PASSWORD',
    `"List every order" --url https://shop.example --schema '{"id": "string", "total": "number"}' --output orders.csv`,
    '"Now cancel the latest" --continue 3f2a9c1e',
    '--goals goals.csv --concurrency 8 --output results.csv',
  );
  static override args = { goal: Args.string({ description: 'What to do' }) };
  static override flags = {
    ...runFlags,
    ...flowFlags,
    force: varyFlag(forceFlag.force, { description: 'Replace the file of --save, whatever it holds' }),
    schema: Flags.string({
      description: 'The data to give: fields and their types, or a JSON Schema; as JSON or a file',
      helpValue: 'SCHEMA',
    }),
    continue: Flags.string({
      description: "Follow up this session; with no goal, finish the session's own",
      helpValue: 'SESSION',
    }),
    goals: goalsFlag,
    ...manyFlags,
    output: varyFlag(manyFlags.output, {
      description:
        'Write each result, or each row of --schema, as it comes: CSV if the name ends in .csv, else JSON Lines',
    }),
    resume: Flags.boolean({ description: 'Keep what --output has, and go on with the rest', helpGroup: 'MANY ROWS' }),
  };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Run);
    checkMode(flags, 'goals', ['confirm', 'save', 'force', 'var', 'schema', 'continue'], ['output', 'resume']);
    if (flags.goals !== undefined) {
      if (args.goal) refuseInput('Give a goal or --goals, not both.');
      const tasks = await readGoals(flags.goals, this.caller.cwd, (text) => this.warn(text), {
        encoding: flags.encoding,
      });
      const { runMany } = await import('../../cli/run/run-many.js');
      return runMany(this.printer, await this.runnerForMany(flags, `The goals in ${flags.goals}`), tasks, flags);
    }
    return this.runOne(args.goal, flags);
  }

  private async readSchema(given: string | undefined): Promise<object | undefined> {
    if (given === undefined) return undefined;
    if (/^\s*[[{]/.test(given)) return parseSchema(given, 'The schema', 'a file') as object;
    return parseSchema(await readTextFile(given, this.caller.cwd), given, 'a file') as object;
  }

  private async runOne(given: string | undefined, asked: Interfaces.InferredFlags<typeof Run.flags>): Promise<Reply> {
    const { cwd } = this.caller;
    const earlier =
      asked.continue === undefined ? undefined : await followUp(this.settings.home, asked.continue, given);
    const goal = earlier?.request.goal ?? given ?? '';
    const absolute = (path?: string): string | undefined => path && resolve(cwd, path);
    const job: StoredJob = {
      ...earlier?.job,
      schema: (await this.readSchema(asked.schema)) ?? earlier?.job.schema,
      output: absolute(asked.output) ?? earlier?.job.output,
      instructions: absolute(asked.instructions) ?? earlier?.job.instructions,
      allowedDomains: asked['allow-domain'] ?? earlier?.job.allowedDomains,
    };
    if (asked.resume && !job.output) refuseInput('--resume needs --output.');
    const flags = { ...asked, instructions: job.instructions, 'allow-domain': job.allowedDomains };
    const runner = await this.runnerFor(flags, goal);
    const { secrets, sites = [] } = runner.permissions;
    const prepared = await prepareGoal(
      goal,
      { variables: flags.var, save: flags.save, force: flags.force, home: this.settings.home },
      { cwd, secrets, tell: (text) => this.warn(text) },
    );
    const request = {
      ...earlier?.request,
      ...prepared.request,
      schema: job.schema,
      sites: [...sites, ...(job.sites ?? [])],
      secretSites: job.secretSites,
      job,
    };
    await runner.checkWithEngine(request);
    const plan = runner.check(request);
    Object.assign(job, { sites: originsOf(plan.sites), secretSites: originsOf(plan.secretSites) });
    const watch = (each: RunRequest): Promise<RunOutcome> => this.watch(runner, flags, each);
    if (!job.output) return this.replyFor(await prepared.finish(await watch(request)), flags);
    const { withRowFile } = await import('../../runs/bulk/row-file.js');
    const output = { path: job.output, cwd, resume: flags.resume || Boolean(earlier) };
    return this.replyFor(await prepared.finish(await withRowFile(output, request, watch)), flags);
  }
}
