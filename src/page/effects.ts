// Gathers what followed from an action.

import { BrowserError } from '../errors.js';
import { shorten } from '../text.js';
import { type Capture, capture, isPartial, type Line } from './capture.js';
import { compare, type Difference, isBehindModal, renderDifference } from './diff.js';
import { simplify } from './injected/protocol.js';
import type { ReadOptions } from './injected/read/read.js';
import { finished, type Page } from './page.js';
import { defuse, headerOf, plainText, renderInOrder, renderView } from './render.js';
import type { Effects, PageInfo, ViewLine } from './results.js';
import { DialogOpened, Turn } from './turn.js';
import { toViewLine } from './view-lines.js';
import { FROZEN_PAGE, navigationFailure } from './watch.js';

const DEFAULT_BUDGET = 1000;
const DIALOG_CLOSED = 'The dialog closed.';
const ASKED_FOR_FILE = 'The page asked for a file, and the chooser was kept shut. Use upload on the same target.';
const MAX_LINES = 200;
const MAX_MESSAGES = 3;
/** On the low side, so that a sparse page still fills its budget. */
const TOKENS_PER_SCREEN = 300;
const CHARACTERS_PER_TOKEN = 3.5;

/** How much of a large page is read for a view of this many tokens. */
export const readingFor = (budget: number): ReadOptions => ({
  extent: Math.ceil(budget / TOKENS_PER_SCREEN),
  enough: budget * CHARACTERS_PER_TOKEN,
});
const budgetOf = (turn: Turn): number => turn.options.budget ?? DEFAULT_BUDGET;

type Sight = Pick<Effects, 'page' | 'changes' | 'lines'>;

function linesIfAsked({ options, pages }: Turn, added: Line[], removed: Line[] = []): Effects['lines'] {
  const convert = (lines: Line[]): ViewLine[] => lines.slice(0, MAX_LINES).map((line) => toViewLine(line, pages.refs));
  return options.lines ? { added: convert(added), removed: convert(removed) } : undefined;
}

async function freshView(turn: Turn, taken?: Capture): Promise<Sight> {
  const captured = taken && !isPartial(taken) ? taken : await capture(turn, readingFor(budgetOf(turn)));
  turn.page.baseline = captured;
  const { text, lines } = renderView(captured, turn.pages.refs, budgetOf(turn));
  return { page: `${headerOf(captured)}\n${text}`, lines: linesIfAsked(turn, lines) };
}

const wordsIn = (lines: Line[]): string => simplify(lines.map(({ text }) => plainText(text)).join(' '));

/** Adds a notice for each message that the changes leave out, because it is gone or has been shown before. */
function noteMessages({ page, watch }: Turn, after: Capture, { added, removed }: Difference): void {
  const all = [...(watch?.messages.values() ?? [])];
  const passed = all.flatMap((each) => each.passed);
  const isQuiet = added.length + removed.length === 0;
  const written = all
    .flatMap((each) => each.written)
    .flatMap(({ text, prominent }) => (prominent || isQuiet ? text : []));
  if (passed.length + written.length === 0) return;
  const [shown, reported] = [wordsIn(after.lines), wordsIn(added)];
  const isNews = (text: string): boolean => added.some((line) => simplify(text).includes(wordsIn([line])));
  const note = (lead: string, texts: string[]): void => {
    const whole = texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
    for (const text of whole.slice(-MAX_MESSAGES)) page.notices.add(`${lead}: ${JSON.stringify(defuse(text))}`);
  };
  note(
    'Shown for a moment',
    passed.filter((text) => !shown.includes(simplify(text))),
  );
  note(
    'Shown again',
    written.filter((text) => shown.includes(simplify(text)) && !reported.includes(simplify(text)) && !isNews(text)),
  );
}

/** What changed since the caller last looked; or, if that is most of the page, the page. */
async function describeChanges(turn: Turn, scrolled = false): Promise<Sight> {
  const { page, pages } = turn;
  const before = page.baseline;
  if (!before || turn.watch?.commit) return freshView(turn);
  const jumped = page.url !== turn.startUrl && page.url.split('#')[0] === turn.startUrl.split('#')[0];
  const after = await capture(turn, { extent: scrolled || jumped ? 0 : 'same' });
  // Beside a view of the whole page, all that a partial one leaves out would seem to have gone.
  const isComparable =
    after.documentId === before.documentId && (isPartial(before) || !isPartial(after) || scrolled || jumped);
  if (!isComparable) return freshView(turn, after);
  page.baseline = after;
  const dialogClosed = isBehindModal(before) && !isBehindModal(after);
  // What changed behind a modal dialog has not been reported yet. Nor has a page that opened behind one.
  const earlier = dialogClosed ? page.beforeModal : before;
  page.beforeModal = isBehindModal(after) ? (isBehindModal(before) ? page.beforeModal : before) : undefined;
  if (earlier?.documentId !== after.documentId) return { changes: DIALOG_CLOSED, ...(await freshView(turn, after)) };
  const difference = compare(earlier, after, turn.stated);
  noteMessages(turn, after, difference);
  const { added, removed } = difference;
  if (scrolled || (jumped && (isPartial(after) || added.length + removed.length === 0))) {
    const onScreen = after.lines.filter(({ place }) => place === 's');
    return { changes: `On screen now:\n${renderInOrder(onScreen, pages.refs, budgetOf(turn)).text}` };
  }
  const isReplaced =
    removed.length > 5 && removed.length > earlier.lines.length / 2 && added.length > after.lines.length / 2;
  if (isReplaced) return freshView(turn, after);
  const lines = [dialogClosed && DIALOG_CLOSED, renderDifference(difference, pages.refs, budgetOf(turn))];
  const changes = lines.filter(Boolean).join('\n');
  return changes ? { changes, lines: linesIfAsked(turn, added, removed) } : {};
}

/** Makes another page the current one, lets it load, and shows it. */
export async function enter(
  from: Pick<Turn, 'pages' | 'deadline' | 'options'>,
  page: Page,
): Promise<{ tab: PageInfo; effects: Effects }> {
  const turn = new Turn(from.pages, page, from.deadline, from.options);
  if (!from.options.tab) from.pages.switchTo(page.id);
  const effects: Effects = {};
  try {
    if (!page.dialog) {
      await turn.ask(() => turn.driver.bringToFront());
      await turn.settle();
      Object.assign(effects, await freshView(turn));
    }
  } catch (error) {
    if (!(error instanceof DialogOpened)) throw error;
  } finally {
    turn.dispose();
  }
  const tab = { id: page.id, url: page.url, title: page.baseline?.title ?? '' };
  return { tab, effects: { ...effects, ...(await takeNotices(turn)) } };
}

/** What the page has to report whatever the action was. */
async function takeNotices({ page, deadline, watch, askedForFile }: Turn): Promise<Effects> {
  const errors = [...(watch?.errors ?? [])];
  const downloads: string[] = [];
  for (const download of page.downloads.splice(0)) {
    const saved = await finished(download, deadline);
    if (typeof saved === 'string') downloads.push(saved);
    else errors.push(`Download failed: ${download.name} (${saved.message})`);
  }
  const alerts = page.alerts.splice(0).map((text) => shorten(text, 1000));
  const dialog = page.dialog && { ...page.dialog, message: shorten(page.dialog.message, 1000) };
  const notices = [...page.notices, ...(askedForFile ? [ASKED_FOR_FILE] : [])];
  page.notices.clear();
  const lists = Object.entries({ alerts, downloads, notices, errors, pending: watch?.pending ?? [] }).filter(
    ([, list]) => list.length > 0,
  );
  return { ...Object.fromEntries(lists), ...(dialog && { dialog }) };
}

async function followPopup(turn: Turn, pageId: string): Promise<Effects | undefined> {
  try {
    const { tab, effects } = await enter(turn, await turn.deadline.run(() => turn.pages.get(pageId)));
    return { ...effects, newTab: tab };
  } catch (error) {
    // A tab that was opened only to start a download closes at once.
    if (!(error instanceof BrowserError && error.code === 'TAB_CLOSED')) throw error;
    turn.pages.switchTo(turn.page.id);
    await turn.settle();
    return undefined;
  }
}

export async function gatherEffects(turn: Turn, look: 'changes' | 'screen' | 'none'): Promise<Effects> {
  const { page, watch } = turn;
  const commit = watch?.commit;
  if (commit?.failure) {
    page.baseline = undefined;
    throw navigationFailure(commit.url, commit.status ? `HTTP ${commit.status}` : commit.failure);
  }
  if (turn.askingOpener?.dialog) {
    const { tab, effects } = await enter(turn, turn.askingOpener);
    return { ...effects, askingTab: tab };
  }
  const effects: Effects = {};
  const popup = watch?.popups.at(-1) ?? (commit ? undefined : page.heldPopup);
  page.heldPopup = page.dialog && popup;
  const inPopup = popup && !page.dialog ? await followPopup(turn, popup) : undefined;
  const isFrozen = watch?.pending.includes(FROZEN_PAGE);
  if (look !== 'none' && !page.dialog && !isFrozen && !inPopup) {
    try {
      Object.assign(effects, await describeChanges(turn, look === 'screen'));
    } catch (error) {
      if (!(error instanceof DialogOpened)) throw error;
    }
  }
  if (look !== 'none' && !inPopup && (commit || page.url !== turn.startUrl))
    Object.assign(effects, { url: page.url, status: commit?.status });
  const all = { ...effects, ...(await takeNotices(turn)), ...inPopup };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
