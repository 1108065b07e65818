import { Flags } from '@oclif/core';
import {
  concurrencyFlag,
  DEFAULT_CONCURRENCY,
  describeTally,
  examplesOf,
  type Reply,
  RunCommand,
  requireIsolation,
  requireSecretSites,
  stateFlag,
  tally,
  unattendedFlags,
} from 'praisonai-browser/plugin';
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
    ...unattendedFlags,
    concurrency: concurrencyFlag(DEFAULT_CONCURRENCY),
    state: stateFlag,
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
    const { concurrency = DEFAULT_CONCURRENCY, lease, 'until-empty': untilEmpty } = flags;
    const runner = await this.runnerForMany(flags, `The jobs of the queue ${flags.queue}`);
    requireIsolation(runner);
    requireSecretSites(runner.permissions);
    const { results, failure } = await withQueue(this.caller, { ...flags, patient: true }, async (queue) => {
      await runner.hold();
      this.log(`Working on the queue ${queue.name}, ${concurrency} at a time, with ${runner.modelName ?? 'no model'}.`);
      return work(this.printer, queue, runner, { concurrency, leaseMs: lease * 1000, untilEmpty });
    }).finally(() => runner.release());
    if (failure) throw failure;
    return { text: `This worker: ${describeTally(results)}`, json: tally(results) };
  }
}
