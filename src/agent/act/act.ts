import { BrowserError, hasCode, refuseInput } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { inspection, targetsOf } from '../../guard/traits.js';
import { option } from '../../options.js';
import type { Action } from '../../page/actions.js';
import { describeDialog, type Effects } from '../../page/results.js';
import type { Tab } from '../../page/tab.js';
import { parseTarget } from '../../page/target.js';
import type { LiteralStep, Step } from '../loop/events.js';
import type { AgentOptions } from '../loop/options.js';
import { checkWords, type Plan, planRun } from '../loop/plan.js';
import type { RunState } from '../loop/run-state.js';
import { redactStep, takeStep } from '../loop/step.js';
import { type PageText, readText } from '../questions/page-text.js';
import { type AiOptions, type AiResult, inSession } from '../questions/session.js';
import { type ActCache, Memory } from './memory.js';
import { resolveWithModel } from './resolve.js';

const ACT_TIMEOUT_MS = 30_000;
/** A name that is not on the page yet is waited for 3 s in all: this long before the model is asked, and the rest after. */
const WAIT_BEFORE_MODEL_MS = 1000;
const WAIT_AFTER_MODEL_MS = 2000;
const NOT_FOUND = 'element not found';

export interface ActOptions
  extends AiOptions,
    Pick<AgentOptions, 'sites' | 'confirm' | 'person' | 'files' | 'saveScreenshot'> {
  cache?: ActCache;
  /** Makes absolute the path of a file that a literal `upload` names. */
  resolveFile?(path: string): string;
}

export interface ActStep extends Pick<Step, 'description' | 'message' | 'effects' | 'screenshotPath'> {
  /** Who worked out the step. */
  source: 'literal' | 'model' | 'cache';
}

export interface ActResult extends AiResult {
  /** The instruction, without any password that it held. */
  instruction: string;
  steps: ActStep[];
  /** What followed from the last step. */
  effects: Effects;
  /** The page now shows a secret or a password, so a screenshot would too. */
  showsSecret: boolean;
}

export interface ActPlan extends Plan {
  files: Record<string, string>;
}

/** Throws what can be known to be wrong before a browser starts. */
export function planAct(instruction: string, options: ActOptions): ActPlan {
  checkWords(instruction, 'instruction', 'Click the login button');
  const { secrets = {}, allowedDomains = [], resolveFile = (path) => path } = options;
  const plan = planRun({ ...options, goal: instruction });
  const namesSite = plan.sites.length > 0 || allowedDomains.some((domain) => domain !== '*');
  if (!namesSite && placeholdersIn(instruction).some((name) => Object.hasOwn(secrets, name)))
    refuseInput(`A secret is typed only on a site that you name. Add ${option('sites', 'URL')}.`);
  const uploads = plan.steps.flatMap((step) => (step.action === 'upload' ? step.files : []));
  const files = { ...options.files, ...Object.fromEntries(uploads.map((path) => [path, resolveFile(path)])) };
  return { ...plan, secretSites: plan.sites, files };
}

/** The targets that a step gives by name, rather than by ref or selector. */
export function namesIn(step: LiteralStep): string[] {
  const targets = step.action === 'wait' ? [] : targetsOf(step).map(([, target]) => target);
  return targets.filter((target) => parseTarget(target).kind === 'named');
}

/** False if a name matches nothing, and so may be a description for the model. Several matches stay an error. */
export async function namesFit(
  step: LiteralStep,
  perform: (inspect: Action<'inspect'>) => Promise<unknown>,
): Promise<boolean> {
  try {
    for (const target of namesIn(step)) await perform(inspection(step, target));
    return true;
  } catch (error) {
    return !hasCode(error, 'NO_MATCH');
  }
}

/** Runs steps in order. Those from the cache have no more rights than the model that chose them. */
async function take(
  run: RunState,
  actions: LiteralStep[],
  source: ActStep['source'],
  done: ActStep[],
): Promise<Step[]> {
  const first = run.steps.length;
  const halt = await run.tab.sequence(actions, async (action) => {
    const step = await takeStep(run, { source: source === 'literal' ? source : 'model', action });
    if (step.error) {
      const { code, error } = step.error;
      const message = code === 'NO_MATCH' && !step.elements.target ? `${NOT_FOUND}. ${error}` : error;
      throw new BrowserError(code, message, step.error);
    }
    const { description, message, effects, screenshotPath } = redactStep(run, step);
    done.push({ description, source, message, effects, screenshotPath });
    return effects;
  });
  if (!halt) return run.steps.slice(first);
  const dialog = done.at(-1)?.effects.dialog;
  if (dialog) throw new BrowserError('DIALOG_OPEN', describeDialog(dialog));
  throw new BrowserError('FAILED', `the remaining steps were not run, because ${halt} (${run.url}).`);
}

/** `literal` is the instruction read as a literal step, if it is one. It runs as it is if its names are on the page. */
async function follow(
  run: RunState,
  instruction: string,
  literal: LiteralStep | undefined,
  cache: ActCache | undefined,
  done: ActStep[],
): Promise<unknown> {
  const appears = (step: LiteralStep, patienceMs: number): Promise<boolean> =>
    namesFit(step, (inspect) => run.perform(inspect, { patienceMs }));
  if (literal && (!run.options.plan?.model || (await appears(literal, 0))))
    return take(run, [literal], 'literal', done);
  const readPage = (): Promise<PageText> => readText(run, { full: true });
  const memory = new Memory(run, instruction, cache);
  const recalled = await memory.recall(readPage);
  if (recalled) {
    return take(run, recalled, 'cache', done).catch(async (error: unknown) => {
      await memory.forget();
      throw error;
    });
  }
  if (literal && (await appears(literal, WAIT_BEFORE_MODEL_MS))) return take(run, [literal], 'literal', done);
  const page = await readPage();
  const resolved = await resolveWithModel(run, instruction, page);
  if (literal && (await appears(literal, resolved ? 0 : WAIT_AFTER_MODEL_MS)))
    return take(run, [literal], 'literal', done);
  if (!resolved) throw new BrowserError('NO_MATCH', `${NOT_FOUND}. Describe it another way, or find it with observe.`);
  return memory.keep(await take(run, resolved.steps, 'model', done), page, resolved.lasting);
}

/** Carries out one instruction: literally if it can be, else as the cache or the model reads it. */
export async function act(tab: Tab, instruction: string, options: ActOptions = {}): Promise<ActResult> {
  const plan = planAct(instruction, options);
  const waitMs = plan.steps.reduce((sum, step) => sum + (step.action === 'wait' ? (step.seconds ?? 0) * 1000 : 0), 0);
  const { timeoutMs = ACT_TIMEOUT_MS + waitMs, cache } = options;
  const job = { ...options, instruction, plan, files: plan.files, timeoutMs };
  return inSession(tab, job, 'Error performing action', async (run) => {
    const done: ActStep[] = [];
    try {
      if (plan.steps.length === 0) await follow(run, instruction, undefined, cache, done);
      for (const [index, step] of plan.steps.entries()) await follow(run, plan.sources[index] ?? '', step, cache, done);
    } catch (error) {
      const before = done.map(({ description }) => description).join('; ');
      throw BrowserError.from(error).reworded((message) => (before ? `${message}\nAlready done: ${before}` : message));
    }
    const { effects = {} } = done.at(-1) ?? {};
    const showsSecret = !effects.dialog && (await run.tab.showsSecret({ stored: true }));
    return { ...run.redactor.redact({ instruction, steps: done, effects }), showsSecret };
  });
}
