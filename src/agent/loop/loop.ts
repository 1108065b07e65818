import { BrowserError, endedBy, withCause } from '../../errors.js';
import { RunStopped } from '../../guard/permissions.js';
import { changesPage, traitsOf } from '../../guard/traits.js';
import { sendsInput } from '../../page/remote-call.js';
import { describeDialog, renderResult } from '../../page/results.js';
import type { Verdict } from './ending.js';
import type { FinalStatus, LiteralStep, RunOutcome, Step } from './events.js';
import { Findings } from './findings.js';
import { ModelRun, stepLimitReached } from './model-run.js';
import type { AgentOptions } from './options.js';
import { type Plan, planRun } from './plan.js';
import { describeTakeover, describeTask } from './prompt.js';
import { RunState } from './run-state.js';
import { redactStep, takeStep } from './step.js';

/** Nobody reads a literal step's view of the page unless it fails, so little is asked for. */
const LITERAL_RESULT_TOKENS = 300;
/** Failures that say the step's words did not fit the page, which a model may make sense of. */
const MISFITS = ['NO_MATCH', 'AMBIGUOUS_TARGET', 'STALE_REF', 'NOT_OPERABLE', 'NOT_APPLIED', 'DIALOG_OPEN'];
const SUBMISSION_PATIENCE_MS = 2000;
const READS = ['content', 'snapshot'];
const BLANK_PAGE = /^(?:about:blank|(?:chrome|edge):\/\/new-?tab[\w-]*\/?|)$/;

function takeLiteralStep(run: RunState, action: LiteralStep, source: Step['source'] = 'literal'): Promise<Step> {
  return takeStep(run, { source, action, budget: LITERAL_RESULT_TOKENS });
}

/** The failure of a literal step. A step that timed out is a failed task, not a run that ran out of time. */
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

/** Fails a run whose steps all succeeded, but left a dialog open or ended on an HTTP error. */
function checkEnding(steps: Step[]): void {
  const dialog = steps.findLast(({ action }) => changesPage(action) && (action.action !== 'tabs' || action.close))
    ?.effects.dialog;
  if (dialog) throw new BrowserError('DIALOG_OPEN', `The steps left a dialog open. ${describeDialog(dialog)}`);
  // `expect no …` passes on any error page, so only a check that finds something shows that the page was wanted.
  const last = steps.findLast(
    ({ action, effects }) => (action.action === 'expect' && !action.gone) || effects.status !== undefined,
  );
  if (last && (last.effects.status ?? 0) >= 400) {
    throw new BrowserError('NAVIGATION_FAILED', `The steps ended on HTTP ${last.effects.status} at ${last.url}`);
  }
}

function literalAnswer({ steps, url, redactor }: RunState): string {
  const read = steps.flatMap(({ action, message, effects, screenshotPath }) => {
    if (action.action === 'screenshot') return screenshotPath ? [`Saved ${screenshotPath}`] : [];
    return READS.includes(action.action) || traitsOf(action).givesValue
      ? [renderResult({ message, effects: { partial: effects.partial } })]
      : [];
  });
  const downloads = steps.flatMap(({ effects }) => effects.downloads ?? []).map((path) => `Downloaded ${path}`);
  return [...read, ...downloads].join('\n') || `Did every step, and ended at ${redactor.redact(url)}`;
}

async function followSteps(run: RunState, { steps, sources, model }: Plan, findings: Findings): Promise<Verdict> {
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
    const verdict = await (await ModelRun.start(run, model, findings)).pursue(
      describeTask({ ...run.options, goal }),
      step.message,
    );
    // The user's closing checks still run: the model's claim of success does not replace them.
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

/** Opens the first page, or stays on the one that is open. */
async function begin(run: RunState, { firstUrl, steps, secretSites }: Plan): Promise<void> {
  const { keepsOpenPage, startUrl, defaultUrl } = run.options;
  if (keepsOpenPage || !(firstUrl ?? defaultUrl)) {
    const { url } = await run.perform({ action: 'tabs' }, { byUser: true });
    if (!firstUrl || !BLANK_PAGE.test(url)) return run.tab.adoptOpenPage({ forSecrets: secretSites.length === 0 });
  }
  if (!firstUrl) return;
  const opened = await takeLiteralStep(run, { action: 'navigate', url: firstUrl }, 'start');
  // If only the default page is out of reach, the model can still go elsewhere.
  if (!opened.success && (startUrl || steps.length > 0)) throw new StepFailed(opened, 'The start page did not open');
}

async function pursue(run: RunState, plan: Plan, findings: Findings, sessionId: string): Promise<Verdict> {
  const { options, redactor, startedAt } = run;
  const { tab, goal } = options;
  const redact = (text: string): string => redactor.redact(text);
  const showsSecret = (): Promise<boolean> => run.tab.showsSecret({ stored: true });
  const literal = plan.steps.length > 0;
  const start = {
    sessionId,
    goal: redact(goal),
    model: plan.model?.name,
    literal,
    startedAt,
    tab,
    redact,
    showsSecret,
  };
  await run.publish((subscriber) => subscriber.onStart?.(start));
  if (redactor.hasPasswords) await run.announcePassword();
  await begin(run, plan);
  if (literal || !plan.model) return followSteps(run, plan, findings);
  return (await ModelRun.start(run, plan.model, findings)).pursue(describeTask(options), caveatsOf(run.steps[0]));
}

function statusOf(error: BrowserError): FinalStatus {
  if (error instanceof RunStopped) return 'stopped';
  return endedBy(error, 'CANCELLED', 'TAB_CLOSED') ? 'cancelled' : 'failed';
}

/** What the run gives. One that did not complete gives what it had found, marked as partial. */
function resultOf(
  verdict: Verdict | undefined,
  findings: Findings,
): Pick<RunOutcome, 'answer' | 'data' | 'rows' | 'partial' | 'doubts' | 'notes'> {
  const { notes, rows, shape, sink, unfinished } = findings;
  const answer = verdict?.answer ?? [...notes, unfinished].filter(Boolean).join('\n');
  const hasSome = rows.length > 0 || (answer !== '' && (!verdict || verdict.ranOut));
  return {
    answer,
    data: sink ? undefined : verdict?.success ? verdict.data : rows.length > 0 ? rows : undefined,
    rows: shape?.row && rows.length,
    partial: (!verdict?.success && hasSome) || undefined,
    doubts: verdict?.doubts,
    notes: notes.length > 0 ? notes : undefined,
  };
}

/** Asked at the very end, since a page may send its request long after the step that caused it. */
async function submissionOf({ steps, options }: RunState): Promise<string | undefined> {
  if (!steps.some(({ action }) => sendsInput(action.action))) return undefined;
  const signal = AbortSignal.timeout(SUBMISSION_PATIENCE_MS);
  return options.tab.perform({ action: 'submission' }, { signal }).then(
    ({ data }) => data,
    // A tab that does not answer cannot rule one out.
    () => 'unknown',
  );
}

/** Pursues one goal in one tab. Only a goal that cannot be planned throws: else the outcome says how it ended. */
export async function runAgent(options: AgentOptions): Promise<RunOutcome> {
  const { sessionId = crypto.randomUUID(), goal, subscribers = [], plan = planRun(options) } = options;
  const run = new RunState({ ...options, plan });
  const { redactor } = run;
  const findings = new Findings(plan.shape, options.output, options.found);
  let verdict: Verdict | undefined;
  let error: BrowserError | undefined;
  try {
    verdict = await pursue(run, plan, findings, sessionId);
    if (verdict.ranOut) error = stepLimitReached(run);
    else if (!verdict.success)
      error = new BrowserError('FAILED', verdict.answer || 'The model gave up, and did not say why.');
  } catch (thrown) {
    const { aborted, reason } = run.signal;
    // A run that was stopped says so, even if its last step's outcome is unknown.
    error = reason instanceof RunStopped ? reason : aborted ? withCause(thrown, reason) : BrowserError.from(thrown);
  }
  run.finish();
  const submitted = error && (await submissionOf(run));
  const { answer, data, ...found } = resultOf(verdict, findings);
  const outcome: RunOutcome = {
    sessionId,
    status: error ? statusOf(error) : 'completed',
    success: !error,
    ...redactor.redact({ goal, answer, data, ...found, submitted, url: run.url }),
    error: error && { ...error.toJSON(), error: redactor.redact((options.reword ?? String)(error.message)) },
    failedAt: error instanceof StepFailed ? error.index : undefined,
    steps: run.steps.map((step) => redactStep(run, step)),
    sites: run.tab.siteRecord,
    usage: run.usage,
    artifacts: {},
  };
  for (const subscriber of subscribers) {
    try {
      Object.assign(outcome.artifacts, await subscriber.onEnd?.(outcome));
    } catch (thrown) {
      // One subscriber's failure changes neither the outcome nor what the other subscribers are told.
      run.notice(BrowserError.from(thrown).message);
    }
  }
  return { ...outcome, data, answer: redactor.redactKnownFrom(goal, answer) };
}
