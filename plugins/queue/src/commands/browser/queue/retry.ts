import { Args, Flags } from '@oclif/core';
import { BaseCommand, BrowserError, examplesOf, type Reply } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { counted } from '../../../count.js';

export default class Retry extends BaseCommand {
  static override description = 'Run interrupted or failed jobs again, from their start';
  static override examples = examplesOf('17 18', '--status interrupted');
  static override strict = false;
  static override args = { job: Args.string({ description: 'The ids that "queue results" shows' }) };
  static override flags = {
    ...addressFlags,
    status: Flags.string({
      char: 's',
      description: 'All that ended so',
      options: ['failed', 'interrupted'],
      multiple: true,
      multipleNonGreedy: true,
    }),
  };

  override async run(): Promise<Reply> {
    const { argv, flags } = await this.parse(Retry);
    const named = argv as string[];
    const statuses: string[] = flags.status ?? [];
    if (named.length + statuses.length === 0) {
      throw new BrowserError('INVALID_INPUT', 'Name the jobs, or give --status interrupted or --status failed.');
    }
    const jobs = await withQueue(this.caller, flags, async (queue) => {
      const ended = (await queue.states()).filter(({ result }) => result && !result.success);
      const stranger = named.find((id) => !ended.some(({ job }) => job.id === id));
      if (stranger) throw new BrowserError('NOT_FOUND', `There is no interrupted or failed job ${stranger}.`);
      const chosen = ended.filter(({ job, status }) => named.includes(String(job.id)) || statuses.includes(status));
      for (const { job } of chosen) await queue.retry(job);
      return chosen.map(({ job }) => job.id);
    });
    return { text: `${counted(jobs.length, 'job')} will run again.`, json: { jobs } };
  }
}
