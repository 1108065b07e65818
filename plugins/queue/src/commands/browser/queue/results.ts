import { Flags } from '@oclif/core';
import { BaseCommand, BrowserError, examplesOf, JobResults, type Reply, sharedFlags } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';

export default class Results extends BaseCommand {
  static override description = 'Show how each job ended. The exit code is 1 unless all have completed';
  static override examples = examplesOf('', '--output results.csv');
  static override flags = {
    ...addressFlags,
    output: Flags.string({
      char: 'o',
      description: 'Write them to a file: CSV if the name ends in .csv, else JSON Lines',
      helpValue: 'FILE',
    }),
    ...sharedFlags.force,
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Results);
    const states = await withQueue(this.caller, flags, (queue) => queue.states());
    if (states.length === 0)
      throw new BrowserError('NOT_FOUND', `The queue ${flags.queue} has no jobs. Check --queue and --redis.`);
    const results = states.flatMap(({ result }) => result ?? []);
    const pending = states.length - results.length;
    const ended = new JobResults(results);
    const output = flags.output && (await ended.write(flags.output, this.caller.cwd, flags.force));
    for (const result of output ? [] : results) this.logStyled(JobResults.describe(this.caller, result));
    const { counts, summary } = ended;
    const undone = states.length - counts.completed;
    const failure = undone > 0 && { error: `${undone} of ${states.length} have not completed.`, code: 'FAILED' };
    return {
      text: `${summary}${pending > 0 ? `, ${pending} to come` : ''}${output ? `\nResults: ${output}` : ''}`,
      json: { ...failure, total: states.length, ...counts, pending, output, results },
      exitCode: failure ? 1 : 0,
    };
  }
}
