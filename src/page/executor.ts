// The one way in which every action runs: validate, lock the page, act, settle, read back, report.

import { Deadline } from '../deadline.js';
import { afterInput, BrowserError, endedBy, hasCode, outcomeUnknown } from '../errors.js';
import type { Outcome } from './actions/define.js';
import { type Action, type ActionDefinition, type ActionName, definitionOf, parseAction } from './actions.js';
import { type ContextDriver, DocumentGone } from './driver.js';
import { enter, gatherEffects } from './effects.js';
import { explainQuiet } from './notices.js';
import type { Page } from './page.js';
import { Pages } from './pages.js';
import { proxyTab } from './proxy.js';
import { Refs } from './refs.js';
import { sendsInput } from './remote-call.js';
import { type ActionResult, describeDialog, type Effects, renderResult } from './results.js';
import { followScreen } from './screencast.js';
import { type CallOptions, DEFAULT_TIMEOUT_MS, type ScreenFrame, type Tab } from './tab.js';
import { parseTarget } from './target.js';
import { DialogOpened, type TabSettings, Turn } from './turn.js';

const BUSY = 'waiting for the page. It may be busy or frozen: refresh it, or close the tab.';

/** Failures that leave the page there to be looked at. */
const REFUSALS = ['NOT_APPLIED', 'NOT_OPERABLE', 'NOT_FOUND', 'NO_MATCH', 'AMBIGUOUS_TARGET', 'STALE_REF'] as const;

export interface TabOptions extends TabSettings {
  /** The page to start in, and to stay with. Without one, any of the context's pages will do. */
  pageId?: string;
  /** For a tab that takes over from another, so that the two never give out the same ref. */
  refs?: Refs;
}

class Executor implements Omit<Tab, 'observe'> {
  readonly lost: Promise<BrowserError>;
  private readonly pages: Pages;
  private readonly running = new Set<Deadline>();

  constructor(
    context: ContextDriver,
    private readonly options: TabOptions,
  ) {
    this.pages = new Pages(context, options.refs ?? new Refs(), options.pageId, options.pageId === undefined);
    this.lost = this.pages.lost.next(BrowserError.from);
  }

  async perform<Name extends ActionName>(
    given: Action<Name> & { action: Name },
    call: CallOptions = {},
  ): Promise<ActionResult<Name>> {
    const action = parseAction(given);
    const extraMs = 'seconds' in action ? (action.seconds ?? 0) * 1000 : 0;
    const limitMs = (call.timeoutMs ?? DEFAULT_TIMEOUT_MS) + extraMs;
    const explain = (waitingFor = BUSY): string =>
      `Timed out after ${Number((limitMs / 1000).toFixed(1))} s ${waitingFor}`;
    const deadline = new Deadline(limitMs, { explain, signal: call.signal });
    const options = {
      ...call,
      downloadDir: call.downloadDir ?? this.options.downloadDir,
      allowedDomains: this.options.allowedDomains,
    };
    this.running.add(deadline);
    try {
      const navigate = (page: Page, url: string): Promise<ActionResult> =>
        this.performOn(page, { action: 'navigate', url }, deadline, options);
      const result =
        definitionOf(action.action).runOnTabs?.({ pages: this.pages, deadline, options, navigate }, action) ??
        this.performOn(await deadline.run(() => this.pageFor(action, call)), action, deadline, options);
      return (await result) as ActionResult<Name>;
    } catch (error) {
      if (endedBy(error, 'TAB_CLOSED', 'BROWSER_LOST')) this.pages.noteLossReported();
      if (error instanceof DocumentGone)
        throw new BrowserError('FAILED', 'The page kept navigating. Wait for it, then try again.');
      throw BrowserError.from(error);
    } finally {
      this.running.delete(deadline);
      deadline.dispose();
    }
  }

  screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
    return followScreen(this.pages, onFrame);
  }

  async close(): Promise<void> {
    for (const deadline of this.running)
      deadline.abort(new BrowserError('TAB_CLOSED', 'The tab was closed during the action.'));
    await this.pages.context.close();
  }

  /** A ref leads to its own tab, which becomes the current one. */
  private async pageFor(action: Action, call: CallOptions): Promise<Page> {
    const { pages } = this;
    if (call.tab) return pages.get(await pages.withPrefix(call.tab));
    const fields: Record<string, unknown> = action;
    const text = fields[definitionOf(action.action).targets[0] ?? ''] as string | undefined;
    const target = text === undefined || action.action === 'wait' ? undefined : parseTarget(text);
    const pageId = target?.kind === 'ref' ? pages.refs.find(target.ref).pageId : undefined;
    if (!pageId || pages.isCurrent(pageId)) return pages.current();
    const page = await pages.get(pageId);
    pages.switchTo(pageId);
    await page.driver.bringToFront();
    return page;
  }

  private async performOn(
    page: Page,
    action: Action,
    deadline: Deadline,
    options: Turn['options'],
  ): Promise<ActionResult> {
    const { unqueued, despiteDialog } = definitionOf(action.action);
    const place = unqueued ? undefined : page.enqueue();
    let turn: Turn | undefined;
    try {
      if (place) await deadline.run(() => place.turn);
      if (page.dialog && !despiteDialog) throw new BrowserError('DIALOG_OPEN', describeDialog(page.dialog));
      this.pages.submissions.hasHadInput ||= sendsInput(action.action);
      turn = new Turn(this.pages, page, deadline, options);
      return await this.play(turn, action);
    } catch (error) {
      if (!turn?.hasSentInput) throw error;
      throw error instanceof DocumentGone ? outcomeUnknown('The page kept navigating.') : afterInput(error);
    } finally {
      turn?.dispose();
      place?.release();
    }
  }

  private async play(turn: Turn, action: Action): Promise<ActionResult> {
    const { page, pages } = turn;
    const { run, changesPage, unchecked } = definitionOf(action.action) as Required<ActionDefinition>;
    let outcome: Outcome<unknown> | undefined;
    let effects: Effects;
    try {
      outcome = await run(turn, action).catch((error) => this.salvage(turn, error));
      const look = outcome.look ?? (changesPage ? 'changes' : 'none');
      effects = await gatherEffects(turn, look);
      if (outcome.partial) effects.partial = outcome.partial;
    } catch (error) {
      // A popup that closes itself after a click, as sign-in windows do, has done its job.
      const opener = page.closedBy && turn.done && hasCode(error, 'TAB_CLOSED') && pages.openerOf(page.id);
      if (!opener) throw error;
      const back = await enter(turn, await pages.get(opener));
      effects = { ...back.effects, returnedTo: back.tab };
    }
    const otherTab = effects.newTab ?? effects.returnedTo ?? effects.askingTab;
    const isQuiet = unchecked && Object.keys(effects).length === 0;
    const message = (outcome?.message ?? turn.done ?? '') + (isQuiet ? await explainQuiet(turn) : '');
    return {
      message,
      effects,
      data: outcome?.data as ActionResult['data'],
      url: (otherTab ?? page).url,
      frames: otherTab
        ? undefined
        : page.driver
            .frames()
            .slice(1)
            .map(({ url }) => url),
    };
  }

  /** A dialog after input is a result and not a failure. A failure after input says what else came of it. */
  private async salvage(turn: Turn, error: unknown): Promise<Outcome<unknown>> {
    const { dialog } = turn.page;
    if (error instanceof DialogOpened) {
      if (turn.done !== undefined) return { message: turn.done };
      throw new BrowserError(
        'DIALOG_OPEN',
        dialog ? describeDialog(dialog) : 'A dialog opened and closed again. Try once more.',
      );
    }
    if (error instanceof DocumentGone && turn.done !== undefined) {
      await turn.settle();
      const what = turn.watch?.commit ? `The page navigated to ${turn.page.url}` : 'The frame navigated or was removed';
      throw outcomeUnknown(`${what} in the middle of the action.`);
    }
    if (hasCode(error, ...REFUSALS, 'OUTCOME_UNKNOWN') && turn.done !== undefined) {
      const effects = await gatherEffects(turn, 'changes');
      throw error.reworded((message) => renderResult({ message, effects }));
    }
    throw error;
  }
}

export function createTab(context: ContextDriver, options: TabOptions = {}): Tab {
  return proxyTab(new Executor(context, options));
}
