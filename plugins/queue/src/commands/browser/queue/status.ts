import { BaseCommand, examplesOf, type Reply } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { counted } from '../../../count.js';

export default class Status extends BaseCommand {
  static override description = 'Count the jobs in each state, and the workers';
  static override examples = examplesOf('', '--queue nightly --json');
  static override flags = addressFlags;

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Status);
    const [states, workers] = await withQueue(this.caller, flags, (queue) =>
      Promise.all([queue.states(), queue.countWorkers()]),
    );
    const counts = { waiting: 0, running: 0, completed: 0, failed: 0, interrupted: 0 };
    for (const { status } of states) counts[status] += 1;
    const lines = [
      `Queue ${flags.queue}: ${counted(states.length, 'job')}${workers === undefined ? '' : `, ${counted(workers, 'worker')}`}`,
      ...Object.entries(counts).map(([status, count]) => `  ${status.padEnd(12)}${String(count).padStart(6)}`),
      counts.waiting > 0 && workers === 0 && `No worker is running. Start one with: ${this.invocation} queue work`,
      counts.interrupted > 0 &&
        `An interrupted job may have done part of its work. Check it, then: ${this.invocation} queue retry JOB`,
    ];
    return {
      text: lines.filter(Boolean).join('\n'),
      json: { queue: flags.queue, total: states.length, ...counts, workers },
    };
  }
}
