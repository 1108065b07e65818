// Goes on to a list's next page. The model points at the control, and this decides whether it may be used.

import { BrowserError, hasCode } from '../../errors.js';
import type { ElementInfo, ViewLine } from '../../page/results.js';
import { keyOf } from '../../page/view-lines.js';
import type { RunState } from '../loop/run-state.js';
import type { Range } from '../questions/chunks.js';
import { lookUp } from '../questions/page-text.js';
import { align, sizeOf } from './align.js';

const WORDS =
  'next|more|older|forward|weiter|nächste|mehr|suivante?|plus|siguiente|más|próxim[ao]|seguinte|mais|successiv[ao]|avanti|volgende|nästa|następna|dalej|далее|следующая|ещё|sonraki';
const FILLERS =
  'go|to|the|load|show|see|view|page|pages|results?|items?|posts?|entries|products|rows|comments|reviews|stories|articles|seite|laden|anzeigen|página|pagina|voir|ver|cargar|страница|показать';
const SAYS_NEXT = new RegExp(`^(?:${WORDS}|\\d+|次へ|次のページ|もっと見る|下一页|下一頁|加载更多|다음)$`);
const FILLER = new RegExp(`^(?:${FILLERS})$`);
/** A button that says "Load more" replaces at most itself and a count. */
const MAX_REPLACED_LINES = 3;

/** A page can talk a model into pointing at "Delete account", so the control has to say that it turns the page. */
function saysNext({ name, text }: ElementInfo): boolean {
  return [name, text].some((label) => {
    const words = label.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
    if (words.length === 0) return /[>›»→⟩❯▶]/.test(label);
    const others = words.filter((word) => !SAYS_NEXT.test(word) && !FILLER.test(word));
    // "Load more recipes" names what it loads, and "Delete 2" is not a page.
    const mayName = /^(?:next|older|more|(?:load|show|view|see) (?:\d+ )?more) /.test(words.join(' '));
    return words.some((word) => SAYS_NEXT.test(word)) && others.length <= (mayName ? 1 : 0);
  });
}

const withoutHash = (url: string): string => url.replace(/#.*/, '');

/** Uses the control. Gives the reason if it does not. */
export async function turnPage(run: RunState, control: ElementInfo): Promise<string | undefined> {
  const { ref, url = '', target, selector, origin, submits } = control;
  const unused = (why: string): string => `There may be more behind ${target}, which ${why}.`;
  const isLink = /^https?:/.test(url) && withoutHash(url) !== withoutHash(run.url);
  if (!saysNext(control)) return unused('does not read as a next page');
  if (isLink && URL.parse(url)?.origin !== origin) return unused('leads to another site');
  // A script may submit the form that its control is in, as the Next of a checkout does.
  const maySubmit = async (): Promise<boolean> =>
    submits || /submit|postback/i.test(url) || (await lookUp(run, `${selector}:is(form *)`))?.ref === ref;
  if (!isLink && (await maySubmit())) return unused('could submit a form');
  try {
    // So may a link's handler. Opening the address leaves that out.
    const opens = isLink && (await lookUp(run, `${selector}:is(form *, [onclick], [data-method])`))?.ref === ref;
    const { effects } = await (opens
      ? run.perform({ action: 'navigate', url }, { budget: 1 })
      : run.perform({ action: 'click', target: ref }, { budget: 1 }));
    if ((effects.status ?? 0) >= 400) return `The next page gave HTTP ${effects.status} (${run.url}).`;
    if (effects.dialog) return unused('opened a dialog');
    if (effects.pending) await run.perform({ action: 'wait' }, { budget: 1 });
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'NAVIGATION_FAILED', 'NOT_OPERABLE', 'NOT_APPLIED', 'NOT_ALLOWED', 'STALE_REF')) throw error;
    return `The next page did not open: ${BrowserError.from(error).message}`;
  }
}

/** The lines that were added, if the page has grown; nothing if it is another page, all of which is new. */
export function addedLines(before: ViewLine[], after: ViewLine[]): Range[] | undefined {
  const { gaps } = align(before.map(keyOf), after.map(keyOf));
  const went = gaps.reduce((sum, { gone }) => sum + sizeOf(gone), 0);
  const came = gaps.reduce((sum, { come }) => sum + sizeOf(come), 0);
  if (went > MAX_REPLACED_LINES || came < went) return undefined;
  return gaps.map(({ come: [from, to] }) => ({ from, to })).filter(({ from, to }) => to > from);
}
