import { BrowserError, endedBy, hasCode, withCause } from '../../errors.js';
import { apparentPassword, PASSWORD_WORD } from '../../guard/passwords.js';
import { SecretAltered } from '../../guard/policy.js';
import { type Action, type ActionArgs, definitionOf, isActionName } from '../../page/actions.js';
import type { ActionResult, ElementInfo, Point } from '../../page/results.js';
import { parseTarget } from '../../page/target.js';
import { formatStep } from '../literal/format.js';
import type { LiteralStep, PendingStep, Step, StepAction } from './events.js';
import { findFallback } from './fallbacks.js';
import { RUN_DEFAULTS, RunStopped } from './options.js';
import type { RunState } from './run-state.js';
import { withoutQuery } from './urls.js';

const EXPECT_TIMEOUT_MS = 5000;
const WAIT_MARGIN_MS = 5000;
const TARGET_FIELDS = ['target', 'from', 'to'];
export const PURPOSES: Partial<Record<string, ActionArgs<'inspect'>['purpose']>> = {
  click: 'click',
  type: 'type',
  select: 'select',
  check: 'check',
  uncheck: 'check',
  upload: 'upload',
};

export interface StepRequest extends Pick<PendingStep, 'source' | 'action' | 'reason'> {
  /** Tokens for the page view or the changes in its result. */
  budget?: number;
}

export function changesPage({ action }: StepAction): boolean {
  return isActionName(action) && Boolean(definitionOf(action).changesPage);
}

/** A step's fields that hold a target, each with its value. */
export function targetsOf(step: object): [field: string, target: string][] {
  return Object.entries(step).filter(([field, value]) => TARGET_FIELDS.includes(field) && typeof value === 'string');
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

function isUsers({ options }: RunState, { source }: Step): boolean {
  return source !== 'model' && !options.untrustedGoal;
}

/** Finds the elements that the step means. */
async function resolveTargets(run: RunState, step: Step): Promise<void> {
  const { action } = step;
  if (action.action === 'wait') return;
  for (const [field, target] of targetsOf(action)) {
    try {
      // A saved flow spells a name that equals a password as its placeholder. A model must not probe secrets so.
      const meant = isUsers(run, step) ? run.redactor.fillSecrets(target) : target;
      const inspect = { action: 'inspect', target: meant, purpose: PURPOSES[action.action] } as const;
      step.elements[field] = (await run.perform(inspect)).data;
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

function passwordIn(run: RunState, { action, elements }: Step): string | undefined {
  if (action.action === 'type') {
    const field: ElementInfo | undefined = elements.target;
    // A field whose password is revealed is a plain text field, so its name counts too.
    return field && (field.password || PASSWORD_WORD.test(field.name)) ? action.text : undefined;
  }
  if (action.action === 'navigate') return URL.parse(action.url)?.password;
  if (action.action !== 'dialog') return undefined;
  const question = run.steps.findLast(({ effects }) => effects.dialog)?.effects.dialog?.message;
  return PASSWORD_WORD.test(question ?? '') ? action.text : undefined;
}

async function expectation(run: RunState, step: Extract<LiteralStep, { action: 'expect' }>): Promise<string> {
  const { errors, pending, downloads, ...shown } =
    run.steps.findLast(({ action }) => changesPage(action))?.effects ?? {};
  // An error page has the expected address too, and is a change. Only its text can show that it was wanted.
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
      { timeoutMs: EXPECT_TIMEOUT_MS },
    );
    // A closing $ says that the path ends there: every page of a site has the address of its front page in it.
    if (url?.endsWith('$') && !`${withoutQuery(run.url)}$`.endsWith(url.split('*').at(-1) ?? ''))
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
  const reply = await run.ask(`The run needs a person: ${shown}`, (person) => person.handOver(shown, run.signal));
  if (reply === undefined) run.fail(new RunStopped(`Stopped at your request. The run needed you for this: ${shown}`));
  run.personSaid = reply;
  return 'The person has finished';
}

async function confirm(run: RunState, description: string): Promise<void> {
  const agreed = await run.ask(`--confirm needs a yes for: ${description}`, (person) =>
    person.confirm(description, run.signal),
  );
  if (!agreed) run.fail(new RunStopped(`Stopped: you declined to ${description}`));
}

async function send(run: RunState, step: Step, action: Action, budget: number | undefined): Promise<ActionResult> {
  const seconds = action.action === 'wait' ? action.seconds : undefined;
  const timeoutMs = seconds && seconds * 1000 + WAIT_MARGIN_MS;
  try {
    return await run.policy.send(retarget(action, step, 'ref'), (filled, limits) =>
      run.perform(filled, { ...limits, budget, timeoutMs, lines: true }),
    );
  } catch (error) {
    if (error instanceof SecretAltered) run.fail(error);
    throw error;
  }
}

async function execute(run: RunState, step: Step, budget: number | undefined): Promise<void> {
  const { options, policy } = run;
  await run.hidePassword(apparentPassword(step.action) ?? '');
  await resolveTargets(run, step);
  await run.hidePassword(passwordIn(run, step) ?? '');
  const { action } = step;
  const { number, source, elements, reason, startedAt } = step;
  const pending = redactStep(run, { number, source, action, elements, reason, startedAt, description: '' });
  await run.publish((subscriber) => subscriber.onAction?.(pending));

  if (action.action === 'done') step.message = action.answer;
  else if (action.action === 'expect') step.message = await expectation(run, action);
  else if (action.action === 'handover') step.message = await handOver(run, action.reason);
  else if (action.action === 'screenshot') {
    const forModel = source === 'model';
    step.screenshot = await run.capture(forModel ? run.redactor.hideSecrets : (text) => run.redactor.redact(text), {
      forModel,
    });
    if (!step.screenshot)
      throw new BrowserError('NOT_ALLOWED', 'No screenshot is taken while the page shows a secret.');
    step.message = 'Took a screenshot';
  } else {
    const admitted = policy.admit(action, { byUser: isUsers(run, step), currentUrl: run.url });
    if (options.confirm && source !== 'start' && changesPage(action)) await confirm(run, pending.description);
    const { message, effects, data } = await send(run, step, admitted, budget);
    if (action.action === 'click') step.point = data as Point;
    const isPassword = (data as { password?: boolean } | undefined)?.password;
    if (isPassword && action.action === 'type') await run.hidePassword(action.text);
    // Single characters cannot be redacted wherever they appear, so the step itself forgets its key.
    if (isPassword && action.action === 'press') step.action = { ...action, key: '•' };
    step.message = [step.fallback, message].filter(Boolean).join('\n');
    const { lines, ...others } = effects;
    Object.assign(step, { lines, effects: others });
  }
}

/** What the model looks at is checked for secrets but not for passwords, so it is never kept. */
function isModelsLook({ source, action }: Step): boolean {
  return source === 'model' && action.action === 'screenshot';
}

async function attachScreenshot(run: RunState, step: Step): Promise<void> {
  const { screenshots, saveScreenshot } = run.options;
  if (screenshots && changesPage(step.action) && !step.effects.dialog && !run.signal.aborted) {
    try {
      step.screenshot = await run.capture((text) => run.redactor.redact(text), { forModel: false });
      if (!step.screenshot) run.notice(`Step ${step.number} has no screenshot: the page shows a password or secret.`);
    } catch (error) {
      run.notice(`Step ${step.number} has no screenshot: ${BrowserError.from(error).message}`);
    }
  }
  if (!step.screenshot || isModelsLook(step)) return;
  try {
    step.screenshotPath = await saveScreenshot?.(step.screenshot, step.number);
  } catch (error) {
    if (step.action.action === 'screenshot') throw error;
    run.notice(`Step ${step.number} has no screenshot: ${BrowserError.from(error).message}`);
  }
}

/** Runs one action, once, and records it whatever comes of it. Throws only what ends the run. */
export async function takeStep(run: RunState, { budget, ...request }: StepRequest): Promise<Step> {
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
    await execute(run, step, budget);
  } catch (error) {
    failure = run.signal.aborted ? withCause(error, run.signal.reason) : BrowserError.from(error);
    Object.assign(step, { success: false, message: failure.message, error: failure.toJSON() });
  }
  step.url = run.url;
  step.durationMs = Date.now() - step.startedAt;
  step.description = formatStep(durableAction(step));
  await attachScreenshot(run, step);
  const { screenshot, screenshotPath, ...text } = step;
  run.steps.push({ ...text, screenshotPath });
  const told = { ...redactStep(run, text), screenshotPath, screenshot: isModelsLook(step) ? undefined : screenshot };
  await run.publish((subscriber) => subscriber.onStep?.(told));
  if (run.signal.aborted) throw withCause(failure, run.signal.reason);
  if (endedBy(failure, 'TAB_CLOSED', 'BROWSER_LOST')) run.fail(failure);
  return step;
}
