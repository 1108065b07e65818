import { BrowserError, endedBy, withCause } from '../../errors.js';
import { describeDialog, renderResult } from '../../page/results.js';
import type { FinalStatus, LiteralStep, RunOutcome, Step } from './events.js';
import { ModelRun, type Verdict } from './model-run.js';
import { type AgentOptions, RunStopped } from './options.js';
import { type Plan, planRun } from './plan.js';
import { describeTakeover, describeTask } from './prompt.js';
import { RunState } from './run-state.js';
import { changesPage, redactStep, takeStep } from './step.js';

/** Nobody reads a literal step's view of the page unless it fails, so little is asked for. */
const LITERAL_RESULT_TOKENS = 300;
/** Failures that say the step's words did not fit the page, which a model may make sense of. */
const MISFITS = ['NO_MATCH', 'AMBIGUOUS_TARGET', 'STALE_REF', 'NOT_OPERABLE', 'NOT_APPLIED', 'DIALOG_OPEN'];
const READS = ['content', 'snapshot', 'js'];

function takeLiteralStep(run: RunState, action: LiteralStep, source: Step['source'] = 'literal'): Promise<Step> {
  return takeStep(run, { source, action, budget: LITERAL_RESULT_TOKENS });
}

/** A failed step fails the task, whatever kind of error it had, unless the engine cannot do it at all. */
class StepFailed extends BrowserError {
  /** `index` is its place among the literal steps. */
  constructor(
    { error, message }: Step,
    where: string,
    readonly index?: number,
  ) {
    super(!error || error.code === 'TIMEOUT' ? 'FAILED' : error.code, `${where}: ${message}`, error);
  }
}

/** Steps that all ran can still leave the job visibly undone. */
function checkEnding(steps: Step[]): void {
  const dialog = steps.findLast(({ action }) => changesPage(action))?.effects.dialog;
  if (dialog) throw new BrowserError('DIALOG_OPEN', `The steps left a dialog open. ${describeDialog(dialog)}`);
  // An error page lacks any text, so only finding some shows that it was wanted.
  const last = steps.findLast(
    ({ action, effects }) => (action.action === 'expect' && !action.gone) || effects.status !== undefined,
  );
  if (last && (last.effects.status ?? 0) >= 400) {
    throw new BrowserError('NAVIGATION_FAILED', `The steps ended on HTTP ${last.effects.status} at ${last.url}`);
  }
}

function literalAnswer({ steps, url }: RunState): string {
  const read = steps.flatMap(({ action, message, screenshotPath }) => {
    if (action.action === 'screenshot') return screenshotPath ? [`Saved ${screenshotPath}`] : [];
    return READS.includes(action.action) ? [message] : [];
  });
  const downloads = steps.flatMap(({ effects }) => effects.downloads ?? []).map((path) => `Downloaded ${path}`);
  return [...read, ...downloads].join('\n') || `Did every step, and ended at ${url}`;
}

async function followSteps(run: RunState, { steps, sources, model }: Plan): Promise<Verdict> {
  // Numbered as in the progress lines and the history, which also count the start page and the model's steps.
  const failure = (step: Step, index: number): StepFailed =>
    new StepFailed(step, `Step ${step.number} failed (${sources[index]})`, index);
  for (const [index, action] of steps.entries()) {
    const step = await takeLiteralStep(run, action);
    if (step.success) continue;
    const misfit = MISFITS.includes(step.error?.code ?? '') || (run.options.heal && action.action === 'expect');
    if (!model || !misfit) throw failure(step, index);
    run.notice(`That step cannot run as written, so ${model.name} takes over.`);
    const goal = describeTakeover(sources.slice(0, index), sources.slice(index));
    const verdict = await new ModelRun(run, model).pursue(describeTask({ ...run.options, goal }), step.message);
    // The checks that close the goal are the user's, so the model's word does not replace them.
    const firstCheck = steps.findLastIndex((each) => each.action !== 'expect') + 1;
    for (const [offset, check] of verdict.success ? steps.slice(firstCheck).entries() : []) {
      const checked = await takeLiteralStep(run, check);
      if (!checked.success) throw failure(checked, firstCheck + offset);
    }
    return verdict;
  }
  checkEnding(run.steps);
  return { success: true, answer: literalAnswer(run) };
}

/** What a view of the start page would not show, such as an HTTP error, or that it is still loading. */
function caveatsOf(opened: Step | undefined): string | undefined {
  if (!opened) return undefined;
  const { page, changes, url, status = 0, ...rest } = opened.effects;
  const effects = status >= 400 ? { ...rest, url, status } : rest;
  return renderResult({ message: opened.success ? '' : opened.message, effects });
}

async function pursue(run: RunState, sessionId: string): Promise<Verdict> {
  const { options, policy, redactor, startedAt } = run;
  const { tab } = options;
  const plan = planRun(options);
  const showsPassword = redactor.addPasswordsIn(options.goal, plan.steps);
  const literal = plan.steps.length > 0;
  const start = { sessionId, goal: redactor.redact(options.goal), model: plan.model?.name, literal, startedAt, tab };
  await run.publish((subscriber) => subscriber.onStart?.(start));
  if (showsPassword) await run.announcePassword();

  for (const url of plan.namedUrls) policy.trust(url);
  if (plan.firstUrl) {
    const opened = await takeLiteralStep(run, { action: 'navigate', url: plan.firstUrl }, 'start');
    // The model can go elsewhere if a page that the user did not ask for is out of reach.
    if (!opened.success && (options.startUrl || literal)) throw new StepFailed(opened, 'The start page did not open');
  } else if (!options.defaultUrl) {
    policy.noteUsedTab();
    policy.trust((await run.perform({ action: 'tabs' })).url);
  }
  if (literal || !plan.model) return followSteps(run, plan);
  return new ModelRun(run, plan.model).pursue(describeTask(options), caveatsOf(run.steps[0]));
}

function statusOf(error: BrowserError): FinalStatus {
  if (error instanceof RunStopped) return 'stopped';
  return endedBy(error, 'CANCELLED', 'TAB_CLOSED') ? 'cancelled' : 'failed';
}

/** Pursues one goal in one tab. It never throws: the outcome says how it ended. The tab stays open. */
export async function runAgent(options: AgentOptions): Promise<RunOutcome> {
  const { sessionId = crypto.randomUUID(), goal, subscribers = [] } = options;
  const run = new RunState(options);
  const { redactor } = run;
  let answer = '';
  let error: BrowserError | undefined;
  try {
    const verdict = await pursue(run, sessionId);
    answer = verdict.answer;
    if (!verdict.success) error = new BrowserError('FAILED', answer || 'The model gave up, and did not say why.');
  } catch (thrown) {
    error = run.signal.aborted ? withCause(thrown, run.signal.reason) : BrowserError.from(thrown);
  }
  run.stopClock();
  const outcome: RunOutcome = {
    sessionId,
    status: error ? statusOf(error) : 'completed',
    success: !error,
    ...redactor.redact({ goal, answer, url: run.url }),
    error: error && { ...error.toJSON(), error: redactor.redact(error.message) },
    failedAt: error instanceof StepFailed ? error.index : undefined,
    steps: run.steps.map((step) => redactStep(run, step)),
    usage: run.usage,
    artifacts: {},
  };
  for (const subscriber of subscribers) {
    try {
      Object.assign(outcome.artifacts, await subscriber.onEnd?.(outcome));
    } catch (thrown) {
      // The work is done and its outcome stands. The others must still hear of it.
      run.notice(BrowserError.from(thrown).message);
    }
  }
  return { ...outcome, answer: redactor.redactKnownFrom(goal, answer) };
}
