import { Flags } from '@oclif/core';
import { actionCommand, type Given, pageArg } from '../../cli/action-command.js';
import { varyFlag } from '../../cli/browser-command.js';
import { pageFlags } from '../../cli/page-command.js';

export default class Console extends actionCommand('console', {
  args: pageArg,
  flags: {
    timeout: Flags.string({ char: 't', description: 'Also listen this long for more', helpValue: 'SECONDS' }),
    seconds: Flags.string({ hidden: true }),
    tab: varyFlag(pageFlags.tab, { char: undefined }),
  },
  dataKey: 'entries',
  examples: ['', '3F2A --timeout 2', '--clear'],
}) {
  protected override async given(): Promise<Given> {
    const { timeout, ...others } = await super.given();
    return { seconds: timeout, ...others };
  }
}
