import { Flags } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from 'praisonai-browser/plugin';
import { addressFlags, withQueue } from '../../../address.js';
import { counted } from '../../../count.js';

export default class Clear extends BaseCommand {
  static override description = 'Delete the jobs in a state, with their results';
  static override examples = examplesOf('--status completed', '--status waiting --status failed');
  static override flags = {
    ...addressFlags,
    status: Flags.string({
      char: 's',
      description: 'Which jobs',
      options: ['waiting', 'completed', 'failed', 'interrupted'],
      multiple: true,
      required: true,
    }),
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Clear);
    const deleted = await withQueue(this.caller, flags, async (queue) =>
      queue.remove((await queue.states()).filter(({ status }) => flags.status.includes(status))),
    );
    return { text: `Deleted ${counted(deleted, 'job')}.`, json: { deleted } };
  }
}
