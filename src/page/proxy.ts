import type { Tab } from './tab.js';

type TabParts = Omit<Tab, 'observe'>;

/**
 * A tab that passes every call to `inner`, except for those in `own`. `inner` may be a function that opens the tab
 * when it is needed. `observe` always goes through `perform`, so a wrapper of `perform` sees every call.
 */
export function proxyTab(inner: TabParts | (() => Promise<TabParts>), own: Partial<TabParts> = {}): Tab {
  const via = <Result>(use: (tab: TabParts) => Promise<Result>): Promise<Result> =>
    typeof inner === 'function' ? inner().then(use) : use(inner);
  const proxy: Tab = {
    lost: typeof inner === 'function' ? undefined : inner.lost,
    observe: async (options, call) => (await proxy.perform({ ...options, action: 'snapshot' }, call)).data,
    perform: (action, call) => via((tab) => tab.perform(action, call)),
    screencast: (onFrame) => via((tab) => tab.screencast(onFrame)),
    close: () => via((tab) => tab.close()),
    ...own,
  };
  return proxy;
}
