import { Args, Flags } from '@oclif/core';
import { findModel } from '../../agent/model/client.js';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { varyFlag } from '../../cli/browser-command.js';
import { checkMode, dataFlag, manyFlags } from '../../cli/run/bulk-flags.js';
import { flowFlags, runFlags } from '../../cli/run/flags.js';
import { RunCommand } from '../../cli/run/run-command.js';
import { BrowserError, refuseInput } from '../../errors.js';
import { readData } from '../../runs/bulk/data.js';
import { loadFlow } from '../../runs/flows/flow.js';
import { errorWithLine, flowWarnings, replayOptions } from '../../runs/flows/replay.js';
import { prepareHealing } from '../../runs/flows/saving.js';
import { checkAllUsed, readVariables } from '../../runs/flows/variables.js';

export default class Replay extends RunCommand {
  static override summary = 'Run a saved flow with no model, checking each step';
  static override description =
    'A flow is a file of literal steps, one a line, as run --save writes it. It fails at the first step whose ' +
    'target is gone or ambiguous, or whose check does not hold.';
  static override examples = examplesOf(
    'join.flow --var name=Grace',
    'login.flow --secret PASSWORD',
    'join.flow --heal',
    'join.flow --data people.csv --output results.csv',
  );
  static override args = { file: Args.string({ description: 'The flow', required: true }) };
  static override flags = {
    ...runFlags,
    url: varyFlag(runFlags.url, { description: "Start here in place of the flow's first page" }),
    var: flowFlags.var,
    data: dataFlag,
    ...manyFlags,
    heal: Flags.boolean({
      description: 'Let the model take over at a step that fails, and update the file',
      exclusive: ['url'],
    }),
  };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Replay);
    checkMode(flags, 'data', ['confirm', 'heal']);
    const { cwd, env } = this.caller;
    const flow = await loadFlow(args.file, cwd);
    const variables = readVariables(flags.var);
    checkAllUsed(variables, flow.variables, flow.name);
    const goal = `Replay ${flow.name}`;
    const runner = await (flags.data === undefined
      ? this.runnerFor(flags, goal, await this.browserRequest(flags))
      : this.runnerForMany(flags, goal));
    const { secrets } = runner.permissions;
    if (flow.steps[0]?.step.action !== 'navigate' && !flags.url && !runner.engine.keepsCurrentPage)
      refuseInput(`${flow.name} names no first page. Begin it with go to URL, or add --url.`);
    for (const warning of flowWarnings(flow)) this.warn(warning);
    if (flags.data !== undefined) {
      const tasks = await readData(flow, variables, flags.data, cwd, {
        secrets,
        startUrl: flags.url,
        encoding: flags.encoding,
        warn: (text) => void this.warn(text),
      });
      const { runMany } = await import('../../cli/run/run-many.js');
      return runMany(this.printer, runner, tasks, flags);
    }

    const request = replayOptions(flow, variables, { secrets, startUrl: flags.url });
    const model = flags.heal ? findModel(flags.model, env, flags.effort) : undefined;
    if (model instanceof BrowserError) throw new BrowserError(model.code, `--heal needs a model.\n${model.message}`);
    const healing =
      model &&
      prepareHealing({ ...request, model }, flow, variables, { cwd, secrets, tell: (text) => this.warn(text) });
    const ran = await this.watch(runner, flags, healing?.request ?? request);
    const outcome = (await healing?.finish(ran)) ?? ran;
    return this.replyFor({ ...outcome, error: errorWithLine(flow, request, outcome) }, flags);
  }
}
