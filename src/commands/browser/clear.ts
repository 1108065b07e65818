import { Flags } from '@oclif/core';
import { askYesOrNo } from '../../cli/ask.js';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { BrowserError, refuseInput } from '../../errors.js';
import { SESSION_STATUSES } from '../../runs/store/records.js';
import { counted } from '../../text.js';

export default class Clear extends BaseCommand {
  static override description = 'Delete sessions from the history. Screenshots and videos stay';
  static override examples = examplesOf('--status failed', '--all --yes');
  static override flags = {
    all: Flags.boolean({ char: 'a', description: 'All of them', exclusive: ['status'] }),
    status: Flags.string({ char: 's', description: 'Those with this status', options: SESSION_STATUSES }),
    yes: Flags.boolean({ char: 'y', description: 'Do not ask' }),
  };

  override async run(): Promise<Reply> {
    const { all, status, yes } = (await this.parse(Clear)).flags;
    if (!all && !status) refuseInput('Say which sessions: --all, or --status STATUS.');
    const { caller } = this;
    const { deleted, kept } = await this.host.withHistory(async (store) => {
      const count = await store.count(status);
      if (count > 0 && !yes) {
        const what = counted(count, status ? `${status} session` : 'session');
        if (!caller.stdin.isTTY) refuseInput(`This would delete ${what}. Add --yes.`);
        const agreed = await askYesOrNo(caller, `Delete ${what}`, caller.signal);
        if (!agreed) throw new BrowserError('CANCELLED', 'Nothing was deleted.');
      }
      return store.clear(status);
    });
    const running = kept > 0 ? ` Kept ${counted(kept, 'session')} still running.` : '';
    return { text: `Deleted ${counted(deleted, 'session')}.${running}`, json: { deleted, kept } };
  }
}
