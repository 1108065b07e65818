// Only type-checked, never run.
import {
  type BrowserAction,
  type BrowserObservation,
  BrowserServer,
  type BrowserSession,
  openTab,
} from 'praisonai-browser';

await using tab = await openTab({ headless: true });
await tab.back();
await tab.click('e1', { double: true, timeoutMs: 5000 });
await tab.click({ x: 1, y: 2 });
await tab.scroll('down');
await tab.select('e2', ['Olives', 'Basil']);

export const action: BrowserAction = { action: 'press', key: 'Enter' };
export const observation: BrowserObservation = (await tab.snapshot({ full: true })).data;
export const bridge: BrowserServer = new BrowserServer({ port: 8765 });
export const goalOf = (session: BrowserSession): string => session.goal;

// @ts-expect-error: the text is missing
await tab.type('e1');
// @ts-expect-error: there is no such direction
await tab.scroll('sideways');
// @ts-expect-error: there is no such option
await tab.click('e1', { dubble: true });
