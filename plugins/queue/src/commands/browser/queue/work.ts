import { Flags } from '@oclif/core';
import { examplesOf, JobRunner, type Reply, RunCommand, sharedFlags } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { work } from '../../../worker.js';

export default class Work extends RunCommand {
  static override description = "Run the queue's jobs on this machine, with its own model, keys and secrets";
  static override examples = examplesOf(
    '--concurrency 8',
    '--until-empty',
    '--secret TOKEN --allow-domain shop.example',
  );
  static override flags = {
    ...addressFlags,
    ...sharedFlags.unattended,
    concurrency: sharedFlags.rows.concurrency,
    state: sharedFlags.rows.state,
    'until-empty': Flags.boolean({ description: 'Exit once no job is waiting or running', helpGroup: 'QUEUE' }),
    lease: Flags.integer({
      description: 'How long this worker may be silent before its jobs count as interrupted',
      helpValue: 'SECONDS',
      helpGroup: 'QUEUE',
      min: 1,
      max: 3600,
      default: 30,
    }),
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Work);
    const { concurrency = JobRunner.defaultConcurrency, lease, 'until-empty': untilEmpty } = flags;
    const runner = await this.runnerForMany(flags, `The jobs of the queue ${flags.queue}`);
    const jobs = new JobRunner(runner);
    const results = await withQueue(this.caller, { ...flags, patient: true }, async (queue) => {
      await runner.hold();
      this.log(`Working on the queue ${queue.name}, ${concurrency} at a time, with ${runner.modelName ?? 'no model'}.`);
      return work(this.printer, queue, jobs, { concurrency, leaseMs: lease * 1000, untilEmpty });
    }).finally(() => runner.release());
    if (jobs.failure) throw jobs.failure;
    return { text: `This worker: ${results.summary}`, json: results.counts };
  }
}
