// Has the model turn an instruction into actions on the page's refs.

import { BrowserError, messageOf } from '../../errors.js';
import { targetsOf } from '../../guard/traits.js';
import { listActions } from '../../page/actions.js';
import { estimateTokens } from '../../page/render.js';
import { elementsOf, textOf } from '../../page/view-lines.js';
import { clip } from '../../text.js';
import type { LiteralStep } from '../loop/events.js';
import { asPageData } from '../loop/page-data.js';
import { describeTask } from '../loop/prompt.js';
import type { RunState } from '../loop/run-state.js';
import { actionOf, isGranted } from '../loop/tools.js';
import type { JsonSchema } from '../model/model.js';
import { ask } from '../questions/ask.js';
import { describeRefs, type PageText, readText } from '../questions/page-text.js';
import { relevantPart } from '../questions/relevance.js';

const PAGE_TOKENS = 3800;
const SCREEN_TOKENS = 900;
const MAX_STEPS = 30;
const MAX_LISTED = 10;

const OUTCOMES = `Set outcome to:
- ready, with all the steps, such as {"action":"type","target":"e1","text":"Ada"}. A target is always a ref.
- ambiguous, with their refs as candidates, if several elements fit equally well. Never guess.
- absent, if nothing shown fits. Give as search other words that the page might use for it.
- too_big, if it also needs elements that appear only after some of the steps.
Set lasting to true only if the goal names its elements, so that it would mean the same ones whatever else the page showed: not for "the first", "the cheapest" or "the selected one".`;

interface Answer {
  outcome: 'ready' | 'ambiguous' | 'absent' | 'too_big';
  steps?: ({ action: string } & Record<string, unknown>)[] | null;
  candidates?: string[] | null;
  search?: string | null;
  lasting?: boolean | null;
}

export interface Resolution {
  steps: LiteralStep[];
  /** The model's word that the instruction does not depend on the rest of the page. */
  lasting: boolean;
}

function schemaFor(actions: string[]): JsonSchema {
  const step = {
    type: 'object',
    properties: { action: { enum: actions } },
    required: ['action'],
    additionalProperties: true,
  };
  return {
    type: 'object',
    properties: {
      outcome: { enum: ['ready', 'ambiguous', 'absent', 'too_big'] },
      steps: { type: ['array', 'null'], items: step, maxItems: MAX_STEPS },
      candidates: { type: ['array', 'null'], items: { type: 'string' } },
      search: { type: ['string', 'null'] },
      lasting: { type: ['boolean', 'null'] },
    },
    required: ['outcome'],
  };
}

function askAbout(run: RunState, goal: string, view: string): Promise<Answer> {
  const offered = listActions().filter(([, each]) => each.act !== undefined && isGranted(each, run.options));
  const signatures = offered.map(([name, { act }]) => `${name}(${act})`).join(' ');
  return ask<Answer>(run, {
    system: `You turn a user's goal into browser actions, and do nothing beyond it.\nActions: ${signatures}\n${OUTCOMES}`,
    prompt: `${describeTask({ ...run.options, goal })}\n${asPageData(view)}`,
    schema: schemaFor(offered.map(([name]) => name)),
  });
}

/** On a long page, the model gets a second look if the page does not use the instruction's words. */
async function consult(run: RunState, goal: string, { header, lines }: PageText): Promise<Answer> {
  const whole = [header, ...lines.map(textOf)].join('\n');
  if (estimateTokens(whole) <= PAGE_TOKENS) return askAbout(run, goal, whole);
  const screen = (await readText(run, { budget: SCREEN_TOKENS })).lines;
  // Only lines with a ref count as shown: the same caption may also belong to a control further down.
  const shown = new Set(screen.filter((line) => elementsOf([line]).length > 0).map(textOf));
  const viewFor = (words: string): string => {
    const elsewhere = relevantPart(lines, words, PAGE_TOKENS - SCREEN_TOKENS, shown).map(textOf);
    return [header, '(On screen:)', ...screen.map(textOf), '(Elsewhere on the page:)', ...elsewhere].join('\n');
  };
  const answer = await askAbout(run, goal, viewFor(goal));
  return answer.outcome === 'absent' && answer.search ? askAbout(run, goal, viewFor(answer.search)) : answer;
}

async function ambiguity(run: RunState, refs: string[]): Promise<BrowserError> {
  const listed = (await describeRefs(run, refs.slice(0, MAX_LISTED))).map(({ ref, target }) => `\n  ${ref} ${target}`);
  const rest = refs.length > MAX_LISTED ? `\n  and ${refs.length - MAX_LISTED} more` : '';
  const message = 'several elements fit, so nothing was done. Say which, or use its ref:';
  return new BrowserError('AMBIGUOUS_TARGET', message + listed.join('') + rest);
}

function checkedStep({ action, ...args }: NonNullable<Answer['steps']>[number], refs: Set<string>): LiteralStep {
  try {
    const step = actionOf({ id: '', name: action, arguments: JSON.stringify(args) }) as LiteralStep;
    const stray = targetsOf(step).find(([, target]) => !refs.has(target.replace(/^@|^ref:/, '')));
    if (stray) throw new Error(`${JSON.stringify(clip(stray[1], 80))} is not a ref on the page.`);
    if ('x' in step) throw new Error('It clicks a position that it has not seen.');
    return step;
  } catch (error) {
    throw new BrowserError('FAILED', `the model's step cannot be run, so nothing was done. ${messageOf(error)}`);
  }
}

/** Gives nothing if the model finds no element that fits. */
export async function resolveWithModel(run: RunState, goal: string, page: PageText): Promise<Resolution | undefined> {
  const { outcome, steps, candidates, lasting } = await consult(run, goal, page);
  const refs = new Set(elementsOf(page.lines).map(({ ref }) => ref));
  const isOnPage = (ref: string): boolean => refs.has(ref);
  if (outcome === 'ambiguous') throw await ambiguity(run, [...new Set(candidates)].filter(isOnPage));
  if (outcome === 'too_big') {
    const message = 'it needs elements that are not on the page yet, so nothing was done. Split it up, or use run.';
    throw new BrowserError('FAILED', message);
  }
  if (outcome === 'absent' || !steps?.length) return undefined;
  return { steps: steps.map((step) => checkedStep(step, refs)), lasting: Boolean(lasting) };
}
