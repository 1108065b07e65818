// The tabs that outlive a command: the one that all page commands share, and those that agents have by name.

import type { Browser, TabRequest } from '../browser/engine.js';
import { Deadline } from '../deadline.js';
import { BrowserError } from '../errors.js';
import { option } from '../options.js';
import type { Action } from '../page/actions.js';
import { proxyTab } from '../page/proxy.js';
import type { ActionResult } from '../page/results.js';
import { type CallOptions, DEFAULT_TIMEOUT_MS, type Tab } from '../page/tab.js';
import { readingPdfs } from './pdf-text.js';

class SharedTab {
  /** Who has the tab to itself, through how many of its loans. */
  private hold?: { holder: string; loans: Set<object>; ended: PromiseWithResolvers<void> };

  constructor(private readonly tab: Tab) {}

  /** Closing a loan leaves the tab open, and ends what was started through the loan. */
  lend(holder: string | undefined): Tab {
    const stops = new Set<() => Promise<void>>();
    /** The limits on domains that it has asked for, by name. */
    const limits = new Map<string, Promise<unknown>>();
    const lift = async (name: string): Promise<ActionResult<'limitDomains'>> => {
      await limits.get(name)?.catch(() => {});
      limits.delete(name);
      return this.tab.perform({ action: 'limitDomains', name });
    };
    const loan: Tab = proxyTab(this.tab, {
      perform: async (action, call) => {
        const asked = action as Action;
        const limit = asked.action === 'limitDomains' ? asked : undefined;
        // Lifting waits for no batch, whose requests would be blocked meanwhile.
        if (limit && !limit.domains) return lift(limit.name) as Promise<never>;
        // Between the check and the call nothing is awaited, so nobody else can come between them.
        while (this.hold && this.hold.holder !== holder) await waitFor(this.hold.ended.promise, call);
        if (holder) this.hold ??= { holder, loans: new Set(), ended: Promise.withResolvers() };
        this.hold?.loans.add(loan);
        const result = this.tab.perform(action, call);
        if (limit) limits.set(limit.name, result);
        return result;
      },
      screencast: async (onFrame) => {
        const stopCast = await this.tab.screencast(onFrame);
        const stop = async (): Promise<void> => (stops.delete(stop) ? stopCast() : undefined);
        stops.add(stop);
        return stop;
      },
      close: async () => {
        await Promise.allSettled([...limits.keys()].map(lift));
        if (this.hold?.loans.delete(loan) && this.hold.loans.size === 0) {
          this.hold.ended.resolve();
          this.hold = undefined;
        }
        await Promise.allSettled([...stops].map((stop) => stop()));
      },
    });
    return loan;
  }
}

async function waitFor(holdEnded: Promise<void>, call: CallOptions = {}): Promise<void> {
  const explain = (): string =>
    `Timed out waiting for a batch that has this tab. Nothing was done. Give a longer ${option('timeoutMs')}, or work beside it with ${option('ownTab', 'NAME')}.`;
  const deadline = new Deadline(call.timeoutMs ?? DEFAULT_TIMEOUT_MS, { explain, signal: call.signal });
  await deadline.run(() => holdEnded).finally(() => deadline.dispose());
}

const tabsOf = new WeakMap<Browser, Map<string | undefined, Promise<SharedTab>>>();

export async function borrowTab(browser: Browser, { name, holder, ...request }: TabRequest): Promise<Tab> {
  if (request.allowedDomains) {
    throw new BrowserError('UNSUPPORTED', 'Domains can be limited only for a tab of its own, not for the shared one.');
  }
  const tabs = tabsOf.getOrInsertComputed(browser, () => new Map());
  const opening = tabs.getOrInsertComputed(name, async () => {
    try {
      const tab = await browser.openTab(name ? { ...request, scope: 'own' } : request).then(readingPdfs);
      // Once a named tab has been closed by hand or has crashed, the next command gets a new one.
      if (name)
        tab.lost
          ?.then(() => tabs.delete(name))
          .then(() => tab.close())
          .catch(() => {});
      return new SharedTab(tab);
    } catch (error) {
      tabs.delete(name);
      throw error;
    }
  });
  return (await opening).lend(holder);
}
