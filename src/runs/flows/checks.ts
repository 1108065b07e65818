// Turns what followed from a recorded step into the checks that a replay must pass. They describe the page's
// response and never its data, which is expected to differ from run to run.

import type { LiteralStep, Step } from '../../agent/loop/events.js';
import { withoutQuery } from '../../guard/urls.js';
import type { ViewLine } from '../../page/results.js';
import { keyOf } from '../../page/view-lines.js';
import type { Variables } from './variables.js';

/** More new lines than this are a listing, not a message. */
const MAX_MESSAGE_LINES = 3;
const MIN_MESSAGE_LENGTH = 4;
const MAX_MESSAGE_WORDS = 8;
/** A line's opening words. A digit, a colon or any other sign is where data tends to begin. */
const OPENING = /^[\p{L}\p{M}][\p{L}\p{M} ,'’-]*/u;
/** An answer that repeats such a line reports an outcome, where any other line that it repeats is data. */
const OUTCOME = /\b(?:thanks?|welcome|success\w*|saved|sent|added|created|updated|deleted|removed|submitted|placed)\b/i;

export interface CheckContext {
  /** The tab's URL before the step. */
  urlBefore: string;
  /** What the page was seen to show before the step. */
  seen: ViewLine[];
  /** What the run typed or chose, and the values of its variables. */
  inputs: string[];
  variables: Variables;
  answer: string;
}

const letters = (text: string): string => text.toLowerCase().replace(/%[\da-f]{2}|[^\p{L}\d]/gu, '');

/** The page's address with `*` for each part that is an id or comes from an input. A `$` marks the path's end. */
function urlPattern(address: string, { inputs, variables }: CheckContext): string | undefined {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const sites = Object.values(variables).flatMap((value) => URL.parse(value) ?? []);
  // With the whole address as a variable, nothing is known of where another one leads.
  if (sites.some((site) => site.origin === url.origin && site.pathname !== '/')) return undefined;
  const spellings = inputs.map((input) => letters(encodeURI(input.toWellFormed()))).filter((it) => it.length > 1);
  const varies = (part: string): boolean => /[\d%]/.test(part) || spellings.some((it) => letters(part).includes(it));
  const route = /^#!?\/[^?]*/.exec(url.hash)?.[0];
  const path = url.pathname + (route ? `${url.search && '/*'}${route}` : '');
  const pattern = path.replace(/[^/#]+/g, (part) => (varies(part) ? '*' : part)).replace('/*#', '*#');
  const site = sites.some(({ origin }) => origin === url.origin) ? '' : url.origin;
  return site + pattern + (route || pattern.endsWith('*') ? '' : '$');
}

function openingOf({ parts: [first] }: ViewLine, inputs: string[]): string {
  const text = typeof first === 'string' ? first : '';
  const starts = inputs.filter((it) => it.length > 1).map((it) => text.toLowerCase().indexOf(it.toLowerCase()));
  const inputAt = Math.min(...starts.filter((start) => start >= 0));
  const opening = OPENING.exec(text.slice(0, inputAt))?.[0] ?? '';
  // In "Blue mug", found by searching for mug, the rest is data too. In "Thanks, Ada" it is not.
  if (opening.length === inputAt && !/, $/.test(opening) && !OUTCOME.test(opening)) return '';
  const words = opening.split(' ').slice(0, MAX_MESSAGE_WORDS);
  return words.join(' ').replace(/[ ,'’-]+$/, '');
}

/** The words with which the page answered the step, such as "Thank you". */
function messageIn(step: Step, { seen, inputs, answer }: CheckContext): string | undefined {
  const { added = [], removed = [] } = step.lines ?? {};
  const old = [...seen, ...removed].map(keyOf).join('\n').toLowerCase();
  const lines = added.filter((line) => !old.includes(keyOf(line).toLowerCase()));
  const candidates =
    lines.length <= MAX_MESSAGE_LINES ? lines : lines.filter((it) => it.kind === 'heading' && OUTCOME.test(keyOf(it)));
  const isData = (text: string): boolean => answer.toLowerCase().includes(text.toLowerCase()) && !OUTCOME.test(text);
  return candidates
    .map((line) => openingOf(line, inputs))
    .find((text) => text.length >= MIN_MESSAGE_LENGTH && !old.includes(text.toLowerCase()) && !isData(text));
}

/** Other actions read their own result back. */
function mayDoNothing({ action }: Step): boolean {
  return ['click', 'press', 'drag', 'dialog'].includes(action.action) || (action.action === 'type' && !!action.submit);
}

export function checksAfter(step: Step, context: CheckContext): LiteralStep[] {
  const { effects, elements } = step;
  if (effects.downloads) return [{ action: 'expect', effect: 'download' }];
  if (effects.dialog || (effects.status ?? 0) >= 400) return [];
  const moved = effects.url ?? effects.newTab ?? effects.returnedTo;
  const url = moved && urlPattern(step.url, context);
  const checks: LiteralStep[] = url ? [{ action: 'expect', url }] : [];
  if (!mayDoNothing(step)) return checks;

  const followedLink = moved && elements.target?.role === 'link';
  // A page that was still busy may have shown no more than "Saving".
  const text = followedLink || effects.pending ? undefined : messageIn(step, context);
  if (text) return [...checks, { action: 'expect', text }];
  const before = [context.urlBefore, `${withoutQuery(context.urlBefore)}$`];
  const provesMove = url && !before.some((each) => each.includes(url.split('*')[0] as string));
  const changed = moved ?? effects.page ?? effects.changes ?? effects.alerts;
  return changed && !provesMove ? [...checks, { action: 'expect', effect: 'change' }] : checks;
}
