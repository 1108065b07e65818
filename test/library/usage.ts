// Only type-checked, never run.
import {
  type BrowserAction,
  type BrowserObservation,
  BrowserServer,
  type BrowserSession,
  extract,
  openTab,
} from 'praisonai-browser';
import { z } from 'zod';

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

const { data: mugs } = await extract(tab, 'The mugs', { schema: z.array(z.object({ price: z.number().nullable() })) });
export const prices: (number | null)[] = mugs.map(({ price }) => price);
// @ts-expect-error: the schema has no such field
mugs.map(({ name }) => name);
