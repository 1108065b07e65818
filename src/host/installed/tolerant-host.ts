import { Config, type Hook, type Interfaces } from '@oclif/core';
import { BrowserError, messageOf } from '../../errors.js';
import { plainText } from '../../system/terminal-text.js';
import { describeBroken, isEngineList, listPath, loadInstalled, readPluginList } from './installed.js';
import { shareHost } from './share-host.js';

/** An oclif host on which a broken installed plugin is named and left out, and the rest go on working. */
export class Host extends Config {
  /** Told once of each problem. The command line replaces it. */
  static onProblem = (problem: string): void => process.emitWarning(plainText(problem));

  /** What is wrong with installed plugins, for the user. */
  readonly problems: Set<string> = new Set();

  static async open(root: string): Promise<Host> {
    const bundled = new Host({ root, userPlugins: false });
    await bundled.load();
    const records = await readPluginList(bundled).catch((error) => {
      bundled.report(`Cannot read the list of plugins (${messageOf(error)}). Mend or delete ${listPath(bundled)}`);
      return [];
    });
    if (records.length === 0) return bundled;

    shareHost(bundled);
    const plugins = new Map(bundled.plugins);
    const outcomes = await Promise.allSettled(records.map((record) => loadInstalled(record, bundled)));
    const host = new Host({ root, plugins });
    for (const [index, outcome] of outcomes.entries()) {
      if (outcome.status === 'rejected') host.report(describeBroken(String(records[index]?.name), outcome.reason));
      else for (const plugin of outcome.value) plugins.set(plugin.name, plugin);
    }
    await host.load();
    return host;
  }

  /** A `BrowserError` from a hook reaches the user. Any other failure marks an installed plugin as broken. */
  override async runHook<Name extends keyof Interfaces.Hooks>(
    event: Name,
    options: Interfaces.Hooks[Name]['options'],
    timeout?: number,
    captureErrors?: boolean,
  ): Promise<Hook.Result<Interfaces.Hooks[Name]['return']>> {
    const { successes, failures } = await super.runHook(event, options, timeout, captureErrors);
    const reportIfInstalled = (plugin: Interfaces.Plugin, fault: string): boolean => {
      if (plugin.type === 'core') return false;
      this.report(describeBroken(plugin.name, `its ${event} hook ${fault}`));
      return true;
    };
    return {
      successes: successes.filter(
        ({ plugin, result }) =>
          event !== 'browser:engines' ||
          isEngineList(result) ||
          !reportIfInstalled(plugin, 'did not return a list of engines'),
      ),
      failures: failures.filter(
        ({ plugin, error }) =>
          (error instanceof BrowserError && event !== 'browser:engines') ||
          !reportIfInstalled(plugin, `threw ${JSON.stringify(messageOf(error))}`),
      ),
    };
  }

  private report(problem: string): void {
    if (!this.problems.has(problem)) Host.onProblem(problem);
    this.problems.add(problem);
  }
}
