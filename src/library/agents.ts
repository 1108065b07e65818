import { randomUUID } from 'node:crypto';
import type { AgentOptions, Exchange } from '../agent/loop/options.js';
import type { Effort, JsonSchema, Model } from '../agent/model/model.js';
import { BrowserError } from '../errors.js';
import { type RunResult, runResultOf } from '../runs/runner/result.js';
import { resolveInputFiles } from '../system/files.js';
import { type BrowserOptions, toBrowserRequest } from './options.js';

export type { RunOutcome, RunSubscriber, Step } from '../agent/loop/events.js';
export type { CustomTool, Person } from '../agent/loop/options.js';
export type { Effort, Model } from '../agent/model/model.js';
export type { RunResult } from '../runs/runner/result.js';

type LoopSettings = 'maxSteps' | 'maxRetries' | 'vision' | 'confirm' | 'allowScripts' | 'allowedDomains' | 'sites';
type RunSettings =
  'timeoutMs' | 'sessionId' | 'secrets' | 'untrustedGoal' | 'person' | 'subscribers' | 'instructions' | 'tools';

export interface BrowserAgentOptions extends BrowserOptions, Pick<AgentOptions, LoopSettings | RunSettings> {
  /** A model's name, or a model of your own. The default follows the environment. */
  model?: string | Model;
  /** How hard a named model thinks. */
  effort?: Effort;
  /** Paths of files that may be uploaded. */
  files?: string[];
  /** A folder for a screenshot after each step. */
  screenshots?: string;
  /** False keeps the runs out of the history. */
  record?: boolean;
  recordVideo?: boolean;
  /** Told of warnings, such as an option that the engine ignores. */
  onNotice?(text: string): void;
}

export interface RunOptions {
  startUrl?: string;
  /** The data to give: fields and their types, a JSON Schema, or a zod schema. */
  schema?: unknown;
  /** A file that gets the schema's rows as they are found: CSV if its name ends in .csv, else JSON Lines. */
  output?: string;
  /** Keep the rows that `output` has, and add the rest. */
  resume?: boolean;
  signal?: AbortSignal;
}

const shortId = (): string => randomUUID().slice(0, 8);

/**
 * Runs goals, and remembers the earlier ones, their answers and the page it ended on. Unless the options name a
 * profile or a running browser, each run has a throwaway one. There is nothing to close.
 */
export class BrowserAgent {
  #sessionId: string;
  #earlier: Exchange[] = [];
  #notes?: string[];
  #lastUrl?: string;
  readonly #options: BrowserAgentOptions;

  constructor(options: BrowserAgentOptions = {}) {
    this.#options = options;
    this.#sessionId = options.sessionId ?? shortId();
  }

  /** Each run's id in the history begins with this. */
  get sessionId(): string {
    return this.#sessionId;
  }

  /** Forgets the earlier goals and the last page. */
  reset(newSessionId: string = shortId()): void {
    this.#sessionId = newSessionId;
    this.#earlier = [];
    this.#notes = undefined;
    this.#lastUrl = undefined;
  }

  /** Throws a `BrowserError` if the run cannot begin. After that, the result says how it ended. */
  async run(
    goal: string,
    { startUrl, schema, output, resume, signal = new AbortController().signal }: RunOptions = {},
  ): Promise<RunResult> {
    const options = this.#options;
    const { model, timeoutMs, secrets, untrustedGoal, person, subscribers = [], onNotice = () => {} } = options;
    const { effort, maxSteps, maxRetries, vision, confirm, screenshots, record, recordVideo } = options;
    const { allowedDomains, sites, allowScripts, files } = options;
    const earlier = this.#earlier;
    const sessionId = `${this.#sessionId}-${shortId()}`;
    const defaultUrl = this.#lastUrl ?? 'about:blank';
    const { Runner } = await import('../runs/runner/runner.js');
    const runner = await Runner.prepare({
      goal,
      caller: { cwd: process.cwd(), env: process.env, signal },
      browser: toBrowserRequest(options, { temporaryByDefault: true }),
      warn: onNotice,
      permissions: { allowedDomains, sites, allowScripts, files: resolveInputFiles(files, process.cwd()) },
      settings: {
        url: startUrl,
        model: typeof model === 'string' ? model : undefined,
        timeout: timeoutMs && timeoutMs / 1000,
        ...{ effort, maxSteps, maxRetries, vision, confirm, screenshots, record, recordVideo },
      },
    });
    const request = {
      goal,
      schema,
      instructions: options.instructions,
      tools: options.tools,
      found: { notes: this.#notes },
      sessionId,
      defaultUrl,
      secrets,
      untrustedGoal,
      person,
      earlier: [...earlier],
      subscribers: [...subscribers, { onNotice }],
      ...(typeof model === 'object' && { model }),
    };
    const { withRowFile } = await import('../runs/bulk/row-file.js');
    const rowFile = output ? { path: output, cwd: process.cwd(), resume } : undefined;
    const outcome = await withRowFile(rowFile, request, (each) => runner.run(each));
    // If `reset` was called during the run, do not remember this goal.
    if (earlier === this.#earlier) {
      earlier.push({
        goal: outcome.goal,
        answer: outcome.answer || (outcome.error?.error ?? ''),
        sites: outcome.sites,
      });
      this.#notes = outcome.notes;
      this.#lastUrl = /^https?:/.test(outcome.url) ? outcome.url : undefined;
    }
    return runResultOf(outcome);
  }
}

export class CDPBrowserAgent extends BrowserAgent {
  constructor(options: Omit<BrowserAgentOptions, 'engine'> = {}) {
    super({ ...options, engine: 'cdp' });
  }
}

export interface PlaywrightAgentOptions extends Omit<BrowserAgentOptions, 'engine'> {
  browserType?: 'chromium' | 'firefox' | 'webkit';
}

export class PlaywrightBrowserAgent extends BrowserAgent {
  constructor({ browserType, ...options }: PlaywrightAgentOptions = {}) {
    super({ ...options, engine: 'playwright', engineOptions: { browser: browserType, ...options.engineOptions } });
  }
}

export type SubagentResult = Pick<RunResult, 'success' | 'status' | 'answer' | 'url' | 'error'>;

export interface BrowserTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** Never throws: a failure is a result that the calling model can read. */
  execute(input: { task: string; url?: string }, options?: Pick<RunOptions, 'signal'>): Promise<SubagentResult>;
}

/** A whole goal as one tool for another agent. A model writes its task and URL, so they grant nothing. */
export function browserSubagent(options: BrowserAgentOptions = {}): BrowserTool {
  return {
    name: 'browser_subagent',
    description: 'Carry out a task in a web browser and report the answer',
    parameters: {
      type: 'object',
      properties: { task: { type: 'string' }, url: { type: 'string', description: 'The page to start on' } },
      required: ['task'],
    },
    async execute({ task, url }, { signal } = {}): Promise<SubagentResult> {
      try {
        const agent = new BrowserAgent({ ...options, untrustedGoal: true });
        const { success, status, answer, url: last, error } = await agent.run(task, { startUrl: url, signal });
        return { success, status, answer, url: last, error };
      } catch (error) {
        return { success: false, status: 'failed', answer: '', url: '', error: BrowserError.from(error).message };
      }
    },
  };
}
