import { BrowserError, hasCode, withCause } from '../../errors.js';
import { type GuardedCall, nobodyToAsk } from '../../guard/guard.js';
import { RunStopped } from '../../guard/permissions.js';
import { sensitiveSentBy } from '../../guard/sensitive.js';
import { changesPage, inspection, targetsOf } from '../../guard/traits.js';
import { withoutQuery } from '../../guard/urls.js';
import type { Action } from '../../page/actions.js';
import type { Point } from '../../page/results.js';
import { parseTarget } from '../../page/target.js';
import { formatStep } from '../literal/format.js';
import type { Image } from '../model/model.js';
import type { LiteralStep, PendingStep, Step, StepAction } from './events.js';
import { findFallback } from './fallbacks.js';
import { RUN_DEFAULTS } from './options.js';
import type { RunState } from './run-state.js';

const EXPECT_TIMEOUT_MS = 5000;

export interface StepRequest extends Pick<PendingStep, 'source' | 'action' | 'reason'> {
  /** Tokens for the page view or the changes in its result. */
  budget?: number;
  /** Carries out a `tool` step, and says what came of it. */
  work?(): Promise<string>;
}

/** The action with each resolved target replaced: by a ref to act on, or by a name that lasts. */
function retarget<Each extends StepAction>(action: Each, { elements }: PendingStep, by: 'ref' | 'target'): Each {
  return { ...action, ...Object.fromEntries(Object.entries(elements).map(([field, info]) => [field, info[by]])) };
}

/** The action of a step as a saved flow would hold it. */
export function durableAction(step: PendingStep): StepAction {
  return retarget(step.action, step, 'target');
}

/** A step's description is made from its redacted parts, so that it stays a valid literal step. */
export function redactStep<Each extends PendingStep>(run: RunState, step: Each): Each {
  const redacted = { ...run.redactor.redact(step), source: step.source };
  return { ...redacted, description: formatStep(durableAction(redacted)) };
}

/** Finds the elements that the step means. */
async function resolveTargets(run: RunState, step: Step): Promise<void> {
  const { action } = step;
  if (action.action === 'wait') return;
  for (const [field, target] of targetsOf(action)) {
    try {
      step.elements[field] = (await run.perform(inspection(action, target), { byUser: step.source !== 'model' })).data;
    } catch (error) {
      const { maxRetries = RUN_DEFAULTS.maxRetries } = run.options;
      if (!hasCode(error, 'NO_MATCH') || parseTarget(target).kind !== 'css' || maxRetries === 0) throw error;
      const controls = (await run.perform({ action: 'elements' })).data;
      const miss = { selector: target, action: action.action, pageUrl: run.url };
      const { fallback, retries } = findFallback(miss, controls, maxRetries);
      step.retries += retries;
      if (!fallback) throw error;
      step.fallback = `${target} matched no element, so a fallback was used (${fallback.strategy}: ${fallback.element.target}).`;
      if (fallback.navigate) step.action = { action: 'navigate', url: fallback.element.url ?? '' };
      else step.elements[field] = fallback.element;
    }
  }
}

async function expectation(run: RunState, step: Extract<LiteralStep, { action: 'expect' }>): Promise<string> {
  const { errors, pending, downloads, ...shown } =
    run.steps.findLast(({ action }) => changesPage(action))?.effects ?? {};
  // An HTTP error page has the expected address and counts as a change, so only a check for text may pass on one.
  if (step.text === undefined && (shown.status ?? 0) >= 400)
    throw new BrowserError('FAILED', `The last action led to HTTP ${shown.status} at ${run.url}`);
  if (step.effect) {
    if (step.effect === 'download' ? downloads : Object.values(shown).some(Boolean))
      return `There was a ${step.effect}`;
    throw new BrowserError('FAILED', `Expected a ${step.effect}, but the last action led to none.`);
  }
  const what = step.url ? `a URL with ${JSON.stringify(step.url)}` : JSON.stringify(step.text);
  try {
    const { url, ...rest } = run.redactor.fillSecrets(step);
    await run.perform(
      { ...rest, url: url?.replace(/(?<=.)\$$/, ''), action: 'wait' },
      { timeoutMs: EXPECT_TIMEOUT_MS, byUser: true },
    );
    // A closing $ means that the path ends there. Without it, a site's front page would match each of its pages.
    if (step.url?.endsWith('$') && !`${withoutQuery(run.url)}$`.endsWith(step.url.split('*').at(-1) ?? ''))
      throw new BrowserError('FAILED', `Expected ${what}, but the tab is at ${run.url}`);
    return step.gone ? `The page does not show ${what}` : `Found ${what}`;
  } catch (error) {
    if (run.signal.aborted || !hasCode(error, 'TIMEOUT')) throw error;
    const fault = step.gone ? `Expected no ${what}, but it is on` : `Expected ${what}, but did not find it at`;
    throw new BrowserError('FAILED', `${fault} ${run.url}`);
  }
}

async function handOver(run: RunState, reason: string): Promise<string> {
  const shown = run.redactor.redact(reason);
  if (!run.options.person) run.fail(nobodyToAsk(`The run needs a person: ${shown}`));
  const reply = await run.ask((person) => person.handOver(shown, run.signal));
  if (reply === undefined) run.fail(new RunStopped(`Stopped at your request. The run needed you for this: ${shown}`));
  run.personSaid = reply;
  await run.tab.noteHandOver(reply);
  return 'The person has finished';
}

async function performOnPage(run: RunState, step: Step, action: Action, call: GuardedCall): Promise<void> {
  const { message, effects, data } = await run.perform(retarget(action, step, 'ref'), call);
  if (action.action === 'click') step.point = data as Point;
  const isPassword = (data as { password?: boolean } | undefined)?.password;
  if (isPassword && action.action === 'type') await run.hide([{ kind: 'PASSWORD', value: action.text }], step);
  // One character cannot be redacted wherever it appears, so the step drops the key that went into a password field.
  if (isPassword && action.action === 'press') step.action = { ...action, key: '•' };
  step.message = [step.fallback, message].filter(Boolean).join('\n');
  const { lines, ...others } = effects;
  Object.assign(step, { lines, effects: others });
}

async function execute(
  run: RunState,
  step: Step,
  { budget, work }: Pick<StepRequest, 'budget' | 'work'>,
): Promise<void> {
  const prompt = run.steps.findLast(({ effects }) => effects.dialog)?.effects.dialog?.message;
  // Checked before the target is looked for too, since a step that fails there is still recorded.
  await run.hide(sensitiveSentBy(step.action, undefined, prompt), step);
  await resolveTargets(run, step);
  const sensitive = sensitiveSentBy(step.action, step.elements.target);
  if (step.action.action === 'type' && sensitive.length === 0) run.redactor.keepWhole(step.action.text);
  await run.hide(sensitive, step);
  const { number, source, action, elements, reason, startedAt } = step;
  const pending = redactStep(run, { number, source, action, elements, reason, startedAt, description: '' });
  await run.publish((subscriber) => subscriber.onAction?.(pending));

  if (action.action === 'done') step.message = action.answer;
  else if (action.action === 'tool') step.message = (await work?.()) ?? '';
  else if (action.action === 'expect') step.message = await expectation(run, action);
  else if (action.action === 'handover') step.message = await handOver(run, action.reason);
  else if (action.action === 'screenshot') {
    step.screenshot = await capture(run, source === 'model' ? 'model' : 'store');
    step.message = 'Took a screenshot';
  } else {
    await performOnPage(run, step, action, {
      byUser: source !== 'model',
      confirmed: source === 'start',
      budget,
      lines: true,
    });
  }
}

export async function capture(run: RunState, use: 'model' | 'store'): Promise<Image> {
  const labelled = use === 'model' && ({ format: 'jpeg', labels: true } as const);
  return (
    await run.perform({ action: 'screenshot', ...labelled }, { stored: use === 'store', byUser: use === 'store' })
  ).data;
}

/** A screenshot for the model may show a typed password, so it is never stored or given to subscribers. */
function isForModelOnly({ source, action }: Step): boolean {
  return source === 'model' && action.action === 'screenshot';
}

async function attachScreenshot(run: RunState, step: Step): Promise<void> {
  const { screenshots, saveScreenshot } = run.options;
  try {
    if (screenshots && changesPage(step.action) && !step.effects.dialog && !run.signal.aborted)
      step.screenshot = await capture(run, 'store');
    if (step.screenshot && !isForModelOnly(step))
      step.screenshotPath = await saveScreenshot?.(step.screenshot, step.number);
  } catch (error) {
    if (step.action.action === 'screenshot') throw error;
    run.notice(`Step ${step.number} has no screenshot: ${BrowserError.from(error).message}`);
  }
}

/** Runs one action, once, and records it whatever comes of it. Throws only what ends the run. */
export async function takeStep(run: RunState, { budget, work, ...request }: StepRequest): Promise<Step> {
  run.signal.throwIfAborted();
  const step: Step = {
    ...request,
    number: run.steps.length + 1,
    elements: {},
    description: '',
    startedAt: Date.now(),
    success: request.action.action !== 'done' || request.action.success,
    message: '',
    effects: {},
    url: '',
    retries: 0,
    durationMs: 0,
  };
  let failure: BrowserError | undefined;
  try {
    await execute(run, step, { budget, work });
  } catch (error) {
    failure = run.signal.aborted ? withCause(error, run.signal.reason) : BrowserError.from(error);
    failure.reworded(run.options.reword ?? String);
    Object.assign(step, { success: false, message: failure.message, error: failure.toJSON() });
  }
  step.url = run.url;
  step.durationMs = Date.now() - step.startedAt;
  step.description = formatStep(durableAction(step));
  await attachScreenshot(run, step);
  const { screenshot, screenshotPath, ...text } = step;
  run.steps.push({ ...text, screenshotPath });
  const told = { ...redactStep(run, text), screenshotPath, screenshot: isForModelOnly(step) ? undefined : screenshot };
  await run.publish((subscriber) => subscriber.onStep?.(told));
  if (run.signal.aborted) throw withCause(failure, run.signal.reason);
  return step;
}
