// The same actions for each of many items, with no model in between.
import { refuseInput } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { changesPage, targetsOf } from '../../guard/traits.js';
import { renderResult } from '../../page/results.js';
import { elementsOf } from '../../page/view-lines.js';
import { isRecord, mapStrings, parseJson, shorten } from '../../text.js';
import { fillStep, type Variables } from '../literal/fill.js';
import type { LiteralStep, Step } from './events.js';
import type { ToolContext } from './own-tools.js';
import { shareRoom } from './page-text.js';
import { takeStep } from './step.js';

/** Only the start of an action's result is reported, so little is asked for. */
const RESULT_TOKENS = 300;
const REPORTED_LENGTH = 120;

export interface Repetition {
  actions: LiteralStep[];
  items: unknown[];
}

function variablesOf(item: unknown): Variables {
  const record = typeof item === 'string' ? parseJson(item) : item;
  const fields = isRecord(record) ? record : {};
  const entries = Object.entries({ item, ...fields });
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

function stepFor(action: LiteralStep, variables: Variables, secrets: string[]): LiteralStep {
  mapStrings(action, (text) => {
    const missing = placeholdersIn(text).find((name) => !Object.hasOwn(variables, name) && !secrets.includes(name));
    return missing ? refuseInput(`The item ${variables.item} has no {{${missing}}}. Nothing was run.`) : text;
  });
  // A value that is a whole target, such as a ref, must not be escaped as if it were a part of a selector.
  const whole = targetsOf(action).flatMap(([field, target]) => {
    const [name = ''] = placeholdersIn(target);
    return target === `{{${name}}}` && Object.hasOwn(variables, name) ? [[field, variables[name]]] : [];
  });
  const step: LiteralStep = { ...fillStep(action, variables, secrets), ...Object.fromEntries(whole) };
  // A check gives up after seconds, where a wait would use up the run's time.
  // `expect` is a user's step and may look for a secret, so a model's wait for one is left for the guard to refuse.
  return step.action === 'wait' && step.text && placeholdersIn(step.text).length === 0
    ? { action: 'expect', text: step.text, gone: step.gone }
    : step;
}

/** What came of a step, in the respects that should be the same for every item. */
function courseOf({ action, effects, url }: Step, urlBefore: string): string {
  const [path = '', pathBefore] = [url, urlBefore].map((each) => URL.parse(each)?.pathname);
  const moved = path === pathBefore ? 'the same path' : `a path of ${path.split('/').length - 1} parts`;
  const submits = action.action === 'click' || action.action === 'press' || 'submit' in action;
  return [
    effects.url && action.action !== 'navigate' && `it led to ${moved}`,
    effects.newTab && 'a tab opened',
    effects.dialog && 'a dialog opened',
    effects.downloads && 'a file was downloaded',
    submits && !effects.url && (effects.page || effects.changes) && 'the page changed',
    effects.errors && 'there were errors',
  ]
    .filter(Boolean)
    .join(' and ');
}

function troubleIn({ success, effects, lines }: Step): string | undefined {
  if (!success) return 'an action failed';
  if (effects.alerts) return 'the page showed an alert';
  if ((effects.status ?? 0) >= 400) return `the page gave HTTP ${effects.status}`;
  const isRefused = elementsOf(lines?.added ?? []).some(({ states }) => /(?:^| )invalid\b/.test(states));
  return isRefused ? 'the page marks a field as invalid' : undefined;
}

/** What was read, and the start of what the last action led to. */
function reportOf(steps: Step[]): string {
  const read = steps.filter(({ action }) => !changesPage(action) && action.action !== 'expect');
  if (read.length > 0) return read.map(({ message }) => message).join('\n');
  const { page, changes } = steps.findLast(({ action }) => changesPage(action))?.effects ?? {};
  return shorten((changes ?? page ?? 'no change').replace(/\s+/g, ' '), REPORTED_LENGTH);
}

/** Stops at the first failure, or at the first step that goes differently than it did for the first item. */
export async function repeat(
  { actions, items }: Repetition,
  { run, findings, conversation }: ToolContext,
): Promise<{ told: string; report: string; isWhole: boolean }> {
  const { pageTokens, readCharacters } = conversation;
  const secrets = Object.keys(run.options.secrets ?? {});
  const variables = items.map(variablesOf);
  const sequences = variables.map((each) => actions.map((action) => stepFor(action, each, secrets)));
  const courses: string[] = [];
  const reports: string[] = [];
  const report = (): string => shareRoom(readCharacters, reports).join('\n');
  for (const [number, sequence] of sequences.entries()) {
    const steps: Step[] = [];
    const name = `${number + 1} (${shorten(variables[number]?.item ?? '', 60)})`;
    const progress = `Of ${items.length} items, the first ${number} are done. Item ${name} may be partly done. The rest were not run.`;
    findings.unfinished = progress;
    const surprise = await run.tab.sequence(sequence, async (action, index) => {
      const urlBefore = run.url;
      const step = await takeStep(run, {
        source: 'model',
        action,
        budget: changesPage(action) ? RESULT_TOKENS : pageTokens,
      });
      steps.push(step);
      const course = courseOf(step, urlBefore);
      courses[index] ??= course;
      const unlike = `unlike the first item (${courses[index] || 'nothing followed'}), ${course || 'nothing followed'}`;
      return troubleIn(step) ?? (course === courses[index] ? step.effects : unlike);
    });
    const last = steps.at(-1);
    const why = surprise ?? (last?.effects.dialog && 'a dialog is open');
    if (why) {
      const told = `Stopped after action ${steps.length} of ${sequence.length}: ${why}. ${progress}`;
      const result = last && renderResult({ ...last, effects: { ...last.effects, page: undefined } });
      return { told, report: [report(), `${name}: ${result}`].filter(Boolean).join('\n'), isWhole: false };
    }
    reports.push(`${name}: ${reportOf(steps)}`);
  }
  findings.unfinished = undefined;
  return { told: `All ${items.length} items are done.`, report: report(), isWhole: true };
}
