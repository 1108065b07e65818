import { BrowserError, hasCode } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { inspection, targetsOf } from '../../guard/traits.js';
import { option } from '../../options.js';
import type { Action } from '../../page/actions.js';
import { describeDialog, type Effects } from '../../page/results.js';
import type { Tab } from '../../page/tab.js';
import { parseTarget } from '../../page/target.js';
import type { LiteralStep, Step } from '../loop/events.js';
import type { AgentOptions } from '../loop/options.js';
import { type Plan, planRun } from '../loop/plan.js';
import type { RunState } from '../loop/run-state.js';
import { redactStep, takeStep } from '../loop/step.js';
import { type PageText, readText } from '../questions/page-text.js';
import { type AiOptions, type AiResult, checkInstruction, inSession } from '../questions/session.js';
import { type ActCache, Memory } from './memory.js';
import { resolveWithModel } from './resolve.js';

const ACT_TIMEOUT_MS = 30_000;
/** A name that is not on the page yet is waited for 3 s in all: this long before the model is asked, and the rest after. */
const WAIT_BEFORE_MODEL_MS = 1000;
const WAIT_AFTER_MODEL_MS = 2000;
const NOT_FOUND = 'element not found';

export interface ActOptions extends AiOptions, Pick<AgentOptions, 'sites' | 'files' | 'saveScreenshot'> {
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
  checkInstruction(instruction, 'Click the login button');
  const { secrets = {}, allowedDomains = [], resolveFile = (path) => path } = options;
  const plan = planRun({ ...options, goal: instruction });
  const namesSite = plan.sites.length > 0 || allowedDomains.some((domain) => domain !== '*');
  if (!namesSite && placeholdersIn(instruction).some((name) => Object.hasOwn(secrets, name))) {
    throw new BrowserError(
      'INVALID_INPUT',
      `A secret is typed only on a site that you name. Add ${option('sites', 'URL')}.`,
    );
  }
  const uploads = plan.steps.flatMap((step) => (step.action === 'upload' ? step.files : []));
  const files = { ...options.files, ...Object.fromEntries(uploads.map((path) => [path, resolveFile(path)])) };
  return { ...plan, files };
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

class Actor {
  readonly done: ActStep[] = [];

  constructor(
    private readonly run: RunState,
    private readonly plan: ActPlan,
    private readonly cache: ActCache | undefined,
  ) {}

  async follow(): Promise<void> {
    const { steps, sources } = this.plan;
    if (steps.length === 0) await this.interpret(this.run.options.goal);
    for (const [index, step] of steps.entries()) {
      if (!this.plan.model || (await this.namesFit(step, 0))) await this.take([step], 'literal');
      else await this.interpret(sources[index] ?? '', step);
    }
  }

  private namesFit(step: LiteralStep, patienceMs: number): Promise<boolean> {
    return namesFit(step, (inspect) => this.run.perform(inspect, { patienceMs }));
  }

  /** `literal` is the instruction read as a literal step, whose names are not on the page. */
  private async interpret(instruction: string, literal?: LiteralStep): Promise<unknown> {
    const { run } = this;
    const appears = async (patienceMs: number): Promise<boolean> =>
      literal !== undefined && this.namesFit(literal, patienceMs);
    const readPage = (): Promise<PageText> => readText(run, { full: true });
    const memory = new Memory(run, instruction, this.cache);
    const recalled = await memory.recall(readPage);
    if (recalled) {
      return this.take(recalled, 'cache').catch(async (error: unknown) => {
        await memory.forget();
        throw error;
      });
    }
    if (literal && (await appears(WAIT_BEFORE_MODEL_MS))) return this.take([literal], 'literal');
    const page = await readPage();
    const resolved = await resolveWithModel(run, instruction, page);
    if (literal && (await appears(resolved ? 0 : WAIT_AFTER_MODEL_MS))) return this.take([literal], 'literal');
    if (!resolved)
      throw new BrowserError('NO_MATCH', `${NOT_FOUND}. Describe it another way, or find it with observe.`);
    return memory.keep(await this.take(resolved.steps, 'model'), page, resolved.lasting);
  }

  private async take(actions: LiteralStep[], source: ActStep['source']): Promise<Step[]> {
    const { run } = this;
    const taken: Step[] = [];
    const halt = await run.sequence(actions, async (action) => {
      // A step from the cache has no more rights than the model that chose it.
      const step = await takeStep(run, { source: source === 'literal' ? source : 'model', action });
      if (step.error) {
        const { code, error } = step.error;
        const message = code === 'NO_MATCH' && !step.elements.target ? `${NOT_FOUND}. ${error}` : error;
        throw new BrowserError(code, message, step.error);
      }
      taken.push(step);
      const { description, message, effects, screenshotPath } = redactStep(run, step);
      this.done.push({ description, source, message, effects, screenshotPath });
      return effects;
    });
    if (!halt) return taken;
    const { dialog } = taken.at(-1)?.effects ?? {};
    if (dialog) throw new BrowserError('DIALOG_OPEN', describeDialog(dialog));
    throw new BrowserError('FAILED', `the remaining steps were not run, because ${halt} (${run.url}).`);
  }
}

/** Carries out one instruction: literally if it can be, else as the cache or the model reads it. */
export async function act(tab: Tab, instruction: string, options: ActOptions = {}): Promise<ActResult> {
  const plan = planAct(instruction, options);
  const waitMs = plan.steps.reduce((sum, step) => sum + (step.action === 'wait' ? (step.seconds ?? 0) * 1000 : 0), 0);
  const job = {
    ...options,
    instruction,
    plan,
    files: plan.files,
    timeoutMs: options.timeoutMs ?? ACT_TIMEOUT_MS + waitMs,
  };
  return inSession(tab, job, 'Error performing action', async (run) => {
    const actor = new Actor(run, plan, options.cache);
    await actor.follow().catch((thrown: unknown) => {
      const error = BrowserError.from(thrown);
      const done = actor.done.map(({ description }) => description).join('; ');
      throw done ? error.reworded((message) => `${message}\nAlready done: ${done}`) : error;
    });
    const steps = run.redactor.redact(actor.done);
    return {
      instruction: run.redactor.redact(instruction),
      steps,
      effects: steps.at(-1)?.effects ?? {},
      showsSecret: !steps.at(-1)?.effects.dialog && (await run.tab.showsSecret({ stored: true, signal: run.signal })),
    };
  });
}
