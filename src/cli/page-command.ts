import { join, resolve } from 'node:path';
import { Flags, type Interfaces } from '@oclif/core';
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
  timeout: secondsFlag({ description: 'Give up after this long (default 30)', helpGroup }),
  'download-dir': Flags.string({ description: 'Where downloads go', helpValue: 'FOLDER', helpGroup }),
};

export type PageFlags = BrowserFlags & Partial<Interfaces.InferredFlags<typeof pageFlags>>;

/** The shared tab, and the options that every call on it should carry. */
export interface SharedPage {
  tab: Tab;
  call: CallOptions;
}

/** A command that acts on the shared tab, inside the daemon. */
export abstract class PageCommand extends BrowserCommand {
  static override baseFlags = { ...BrowserCommand.baseFlags, ...pageFlags };
  static override runsInDaemon = true;

  private batchFlags: PageFlags = {};

  /** Makes this a step of a batch, whose flags hold where the step has none of its own. */
  joinBatch(caller: Caller, batchFlags: PageFlags): void {
    this.caller = caller;
    this.batchFlags = batchFlags;
  }

  /** Throws if the command line is wrong. It touches no browser. */
  async check(): Promise<void> {
    await this.parse();
  }

  /** Starts the browser if need be, and lends its shared tab to `use`. */
  protected async withPage<Result>(own: PageFlags, use: (page: SharedPage) => Promise<Result>): Promise<Result> {
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const flags: PageFlags = { ...this.batchFlags, ...Object.fromEntries(given) };
    const { bin, cwd, signal } = this.caller;
    const { timeoutMs } = this.settings;
    const ownFolder = flags['download-dir'] ?? (bin === 'browser' ? join('agent', 'downloads') : undefined);
    const call: CallOptions = {
      signal,
      tab: flags.tab,
      timeoutMs: flags.timeout === undefined ? timeoutMs : flags.timeout * 1000,
      downloadDir: ownFolder && resolve(cwd, ownFolder),
    };
    const tab = await this.host.openTab(await this.browserRequest(flags), { scope: 'shared' });
    try {
      return await use({ tab, call });
    } finally {
      await tab.close();
    }
  }
}

/** In the `browser-tool` topic, `-p` is the profile. */
export const toolFlags = {
  profile: varyFlag(browserFlags.profile, { char: 'p' }),
  port: varyFlag(browserFlags.port, { char: undefined }),
};
