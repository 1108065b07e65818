import { Args } from '@oclif/core';
import { examplesOf, type Reply } from '../../../cli/base-command.js';
import { readLoginState } from '../../../cli/login-state.js';
import { PageCommand } from '../../../cli/page-command.js';

export default class LoadState extends PageCommand {
  static override description = "Load cookies and sites' storage from a file in Playwright's storageState format";
  static override examples = examplesOf('login.json', 'work.json --profile copy');
  static override args = { file: Args.string({ description: 'The file to read', required: true }) };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(LoadState);
    const state = await readLoginState(args.file, this.caller.cwd);
    const { message } = await this.withPage(flags, ({ tab, call }) =>
      tab.perform({ action: 'loadState', state }, call),
    );
    const json = { cookies: state.cookies.length, origins: state.origins.length };
    return { text: `${message} An open page sees them once it is refreshed.`, json };
  }
}
