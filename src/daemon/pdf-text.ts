// Lets `content` read a PDF. Every engine saves a PDF that it meets, so the text comes from that file.
import { readFile, stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BrowserError, messageOf } from '../errors.js';
import type { Action } from '../page/actions.js';
import { proxyTab } from '../page/proxy.js';
import type { ActionResult } from '../page/results.js';
import type { CallOptions, Tab } from '../page/tab.js';

const MAX_PDF_BYTES = 100_000_000;
const DEFAULT_TIMEOUT_MS = 30_000;

async function readPdf(path: string, call: CallOptions): Promise<{ text: string; partial?: string }> {
  const endsAt = Date.now() + (call.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  if ((await stat(path)).size > MAX_PDF_BYTES) throw new Error(`it is over the limit of ${MAX_PDF_BYTES / 1e6} MB`);
  const faults = new Set<string>();
  /** PDF.js asks this for the character map of a font that has none, and drops that font's text if it gets none. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl')
        faults.add('Text in a Chinese, Japanese or Korean font with no character map is missing.');
      throw new Error('Not included.');
    }
  }
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(await readFile(path)), { BinaryDataFactory, verbosity: 0 });
  const pages: string[] = [];
  try {
    while (pages.length < pdf.numPages && Date.now() < endsAt) {
      // PDF.js works on this thread, which also serves other commands.
      await nextTurn(undefined, { signal: call.signal });
      const { items } = await (await pdf.getPage(pages.length + 1)).getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      if (!text.trim()) faults.add('Some pages have no text. They may be scanned pictures.');
      pages.push(text.trim());
    }
    if (pages.length < pdf.numPages) faults.add(`Time ran out after ${pages.length} of ${pdf.numPages} pages.`);
  } finally {
    await pdf.loadingTask.destroy();
  }
  return { text: pages.join('\n\n'), partial: [...faults].join(' ') || undefined };
}

export function readingPdfs(tab: Tab): Tab {
  /** The saved PDFs, by the address that the tab was at afterwards. */
  const byTabUrl = new Map<string, string>();
  let latest: string | undefined;
  /** Whether the last move was to the address of the latest PDF, which this engine saves and does not show. */
  let wasOpened = false;

  const perform = async (action: Action, call: CallOptions = {}): Promise<ActionResult> => {
    const result = await tab.perform(action, call);
    // Loaded only now, since `close` and `status` come through this file and have no use for the actions.
    const { definitionOf } = await import('../page/actions.js');
    const saved = result.effects.downloads?.findLast((path) => /\.pdf$/i.test(path));
    if (saved) byTabUrl.set(result.url, saved);
    latest = saved ?? latest;
    if (definitionOf(action.action)?.changesPage && !(action.action === 'tabs' && !(action.new ?? action.focus)))
      wasOpened = Boolean(saved) && action.action === 'navigate' && !result.effects.page;
    if (action.action !== 'content' || action.target) return result;

    const isShown = (result as ActionResult<'content'>).data?.isPdf;
    if (!isShown && !action.pdf && !(wasOpened && !call.tab)) return result;
    const path = isShown && !action.pdf ? byTabUrl.get(result.url) : latest;
    if (!path)
      throw new BrowserError('NOT_FOUND', 'This tab has saved no such PDF. Open its address or its link first.');
    const { text, partial } = await readPdf(path, call).catch((error) => {
      call.signal?.throwIfAborted();
      throw new BrowserError('FAILED', `Cannot read the PDF ${path}: ${messageOf(error)}`);
    });
    const { partOfText } = await import('../page/actions/snapshot.js');
    return { ...result, ...partOfText(text, action), effects: { ...result.effects, ...(partial && { partial }) } };
  };
  return proxyTab(tab, { perform: perform as Tab['perform'] });
}
