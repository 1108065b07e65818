import { Args } from '@oclif/core';
import { openForLogin } from '../../browser/chrome/login.js';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { BrowserCommand, browserFlags } from '../../cli/browser-command.js';
import { BrowserError } from '../../errors.js';
import { DEFAULT_PAGE_ENGINE, DEFAULT_PROFILE } from '../../system/settings.js';

export default class Login extends BrowserCommand {
  static override summary = 'Open a profile for you to sign in by hand';
  static override description =
    'Nothing drives this window, so sites that refuse a driven browser, such as Google, accept it. ' +
    'The command ends when you quit the browser, and later commands on the profile have the login.';
  static override examples = examplesOf('accounts.google.com', 'shop.example --profile work');
  static override takesEngineFlags = false;
  static override baseFlags = BaseCommand.baseFlags as typeof BrowserCommand.baseFlags;
  static override args = { url: Args.string({ description: 'The page to open' }) };
  static override flags = { profile: browserFlags.profile, proxy: browserFlags.proxy };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Login);
    const url = args.url === undefined ? 'about:blank' : this.host.parseAddress(args.url);
    const request = await this.browserRequest({ ...flags, engine: DEFAULT_PAGE_ENGINE });
    const profile = request.profile ?? DEFAULT_PROFILE;
    if ((await this.host.runningBrowsers()).some((it) => it.owned && it.profile === profile)) {
      const close = `praisonai browser close${request.profile ? ` --profile ${profile}` : ''}`;
      throw new BrowserError('ENVIRONMENT', `The profile ${profile} is open, and being driven. Run first: ${close}`);
    }
    await openForLogin(request, url, { signal: this.caller.signal, notify: (text) => this.logToStderr(text) });
    return { text: `The profile ${profile} keeps what you signed in to.`, json: { profile } };
  }
}
