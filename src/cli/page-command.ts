import { join, resolve } from 'node:path';
import { Flags, type Interfaces } from '@oclif/core';
import { refuseInput } from '../errors.js';
import type { CallOptions, Tab } from '../page/tab.js';
import { BrowserCommand, type BrowserFlags, browserFlags, secondsFlag, varyFlag } from './browser-command.js';
import type { Caller } from './caller.js';

const helpGroup = 'BROWSER';

export const pageFlags = {
  tab: Flags.string({
    char: 't',
    description: 'Act in this tab; a prefix of its id will do',
    helpValue: 'ID',
    helpGroup,
  }),
  'own-tab': Flags.string({
    description: "Work in a separate tab of this name, with the profile's logins",
    helpValue: 'NAME',
    helpGroup,
  }),
  timeout: secondsFlag({ description: 'Give up after this long (default 30)', helpGroup }),
  'download-dir': Flags.string({ description: 'Where downloads go', helpValue: 'FOLDER', helpGroup }),
};

export type PageFlags = BrowserFlags & Partial<Interfaces.InferredFlags<typeof pageFlags>>;

/** The shared tab, and the options that every call on it should carry. */
export interface SharedPage {
  tab: Tab;
  call: CallOptions;
}

/** What the steps of a batch have in common. */
export interface BatchScope {
  /** They hold where a step has none of its own. */
  flags: PageFlags;
  /** Keeps other callers out of the tabs that the steps use. */
  holder: string;
  /** Disposed when the batch ends. */
  loans: AsyncDisposableStack;
}

/** A command that acts on the shared tab, inside the daemon. */
export abstract class PageCommand extends BrowserCommand {
  static override baseFlags = { ...BrowserCommand.baseFlags, ...pageFlags };
  static override runsInDaemon = true;

  private batch?: BatchScope;

  /** Makes this a step of a batch. */
  joinBatch(caller: Caller, batch: BatchScope): void {
    this.caller = caller;
    this.batch = batch;
  }

  /** Throws if the command line is wrong. It touches no browser. */
  async check(): Promise<void> {
    await this.parse();
  }

  /** Starts the browser if need be, and lends its shared tab to `use`. */
  protected async withPage<Result>(own: PageFlags, use: (page: SharedPage) => Promise<Result>): Promise<Result> {
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const flags: PageFlags = { ...this.batch?.flags, ...Object.fromEntries(given) };
    const { bin, cwd, env, signal } = this.caller;
    const { timeoutMs } = this.settings;
    const ownFolder = flags['download-dir'] ?? (bin === 'browser' ? join('agent', 'downloads') : undefined);
    const call: CallOptions = {
      signal,
      tab: flags.tab,
      timeoutMs: flags.timeout === undefined ? timeoutMs : flags.timeout * 1000,
      downloadDir: ownFolder && resolve(cwd, ownFolder),
    };
    const request = await this.browserRequest(flags);
    const name = flags['own-tab'] || env.PRAISONAI_BROWSER_OWN_TAB || undefined;
    if (name && (await this.host.findEngine(request.engine)).keepsCurrentPage) {
      refuseInput(`The ${request.engine} engine works in the open tab, so it has no --own-tab. Use --engine cdp.`);
    }
    const tab = await this.host.openTab(request, { scope: 'shared', name, holder: this.batch?.holder });
    await using loans = new AsyncDisposableStack();
    (this.batch?.loans ?? loans).defer(() => tab.close());
    return await use({ tab, call });
  }
}

/** In the `browser-tool` topic, `-p` is the profile. */
export const toolFlags = {
  profile: varyFlag(browserFlags.profile, { char: 'p' }),
  port: varyFlag(browserFlags.port, { char: undefined }),
};
