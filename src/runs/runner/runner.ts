import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { RunOutcome } from '../../agent/loop/events.js';
import { type AgentOptions, RUN_DEFAULTS, runDeadline } from '../../agent/loop/options.js';
import { type Plan, planRun } from '../../agent/loop/plan.js';
import { findModel, preloadModelClient } from '../../agent/model/client.js';
import type { BrowserRequest, ConnectingEngine, RunSummary, TabRequest } from '../../browser/engine.js';
import { openBrowser, openTab } from '../../daemon/open.js';
import { BrowserError, hasCode, messageOf } from '../../errors.js';
import type { Permissions } from '../../guard/permissions.js';
import { findEngine, resolveEngine } from '../../host/engines.js';
import { type CallerContext, callHook, findIgnoredOptions, type RunPlan } from '../../host/hooks.js';
import type { StorageState } from '../../page/storage-state.js';
import type { Tab } from '../../page/tab.js';
import { readTextFile } from '../../system/files.js';
import { makePrivateFolder, readSettings } from '../../system/settings.js';
import { openStore } from '../store/open.js';
import type { StoredJob } from '../store/records.js';
import { filesNamedIn } from './named-files.js';
import { runSession } from './session.js';
import { DEFAULT_START_URL, type RunSettings, withoutDefaults } from './settings.js';

/** One run. Each option that is present, even as `undefined`, replaces what the runner's settings say. */
export interface RunRequest extends Partial<Omit<AgentOptions, 'tab' | 'screenshots' | 'saveScreenshot'>> {
  goal: string;
  /** Kept in the history, for a run that continues this one. */
  job?: StoredJob;
  /** Shows the user a line beside the run's progress. */
  notify?(text: string): void;
}

export interface RunnerSetup {
  caller: CallerContext;
  settings: RunSettings;
  permissions: Permissions;
  reword?: AgentOptions['reword'];
  browser: BrowserRequest;
  /** The goal that plugins are asked about. */
  goal: string;
  warn(text: string): void;
  /** One of many runs: it gets cookies of its own, if the engine has those to give, and a folder for its screenshots. */
  many?: boolean;
  loginState?: StorageState;
}

function claimFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    throw new BrowserError('ENVIRONMENT', `Cannot write to ${folder} (${messageOf(error)}). Name another folder.`);
  }
}

/** Runs goals with the same settings: the plugins' hooks, the tab, the loop and the history. */
export class Runner {
  readonly permissions: Permissions;
  readonly reword: (message: string) => string;
  private readonly model: AgentOptions['model'];
  private readonly held: (() => Promise<void>)[] = [];
  private ready?: Promise<unknown>;

  private constructor(
    private readonly setup: RunnerSetup,
    private readonly plan: RunPlan & { options: RunSettings },
    /** The engine that drives the browser: for a delegating engine, the one that it chose. */
    readonly engine: ConnectingEngine,
    private readonly instructions?: string,
  ) {
    this.permissions = setup.permissions;
    this.reword = setup.reword ?? String;
    this.model = findModel(plan.options.model, setup.caller.env, plan.options.effort);
  }

  /** Lets the plugins check the settings, warns of those that the engine ignores, and settles on an engine. */
  static async prepare(setup: RunnerSetup): Promise<Runner> {
    const { caller, goal, browser, warn } = setup;
    const engine = await findEngine(browser.engine);
    const asked = { goal, engine, browser, options: withoutDefaults(setup.settings), caller };
    await callHook('browser:validate', { plan: asked });
    const ignored = await findIgnoredOptions(asked);
    for (const warning of ignored.warnings) warn(warning);
    const options = withoutDefaults(setup.settings, ignored.names);
    const extensions = options.extension ? [resolve(caller.cwd, options.extension)] : browser.extensions;
    const resolved = await resolveEngine({ ...browser, extensions }, { signal: caller.signal, notify: warn });
    const instructions = options.instructions && (await readTextFile(options.instructions, caller.cwd));
    return new Runner(setup, { ...asked, options, browser: resolved.request }, resolved.engine, instructions);
  }

  get modelName(): string | undefined {
    return this.model instanceof BrowserError ? undefined : this.model?.name;
  }

  /** The engine that was asked for decides: the start URL means the same whichever one a delegating engine chooses. */
  get urlIsContext(): boolean {
    return Boolean(this.plan.engine.keepsCurrentPage);
  }

  /** Throws if the run cannot work. It touches nothing. */
  check(request: RunRequest): Plan {
    return planRun(this.optionsFor(request));
  }

  /** As `check`. If the model is missing and the engine is not ready either, a new user hears of both at once. */
  async checkWithEngine(request: RunRequest): Promise<void> {
    try {
      this.check(request);
    } catch (error) {
      if (!hasCode(error, 'NO_MODEL')) throw error;
      await this.preflight().catch((cause: unknown) => {
        const { code, message } = BrowserError.from(cause);
        throw new BrowserError(code, `${message}\n\n${error.message}`);
      });
      throw error;
    }
  }

  /** For many runs: fails now if the browser or the history will, and keeps both open until `release`. */
  async hold(): Promise<void> {
    const { caller, warn } = this.setup;
    const { browser, options: settings } = this.plan;
    await this.preflight();
    if (settings.record !== false) {
      const store = await openStore(browser.home);
      this.held.push(() => store.close());
    }
    if (this.engine.connectsInCaller) return;
    const handle = await openBrowser(browser, { signal: caller.signal, notify: warn });
    this.held.push(() => handle.release());
  }

  async release(): Promise<void> {
    await Promise.allSettled(this.held.splice(0).map((letGo) => letGo()));
  }

  /** It prints nothing, and throws only if the run could not begin. */
  async run(request: RunRequest): Promise<RunOutcome> {
    const { caller, many, loginState } = this.setup;
    const { browser, options: settings } = this.plan;
    const { notify = this.setup.warn, sessionId = crypto.randomUUID() } = request;
    const options = this.optionsFor(request);
    const plan = planRun(options);
    const { model, steps, redactor } = plan;
    const files = { ...filesNamedIn(options, steps, caller.cwd), ...options.files };
    const run = {
      id: sessionId,
      goal: redactor.redact(options.goal),
      model: model?.name ?? '',
      maxSteps: options.maxSteps ?? RUN_DEFAULTS.maxSteps,
      verbose: Boolean(settings.verbose || settings.debug),
    };
    const screenshotsDir =
      settings.screenshots && claimFolder(join(resolve(caller.cwd, settings.screenshots), many ? sessionId : ''));

    const deadline = runDeadline(options.timeoutMs);
    const signal = AbortSignal.any([options.signal ?? caller.signal, deadline.signal]);
    const failEarly = (error: unknown): never => {
      deadline.dispose();
      throw signal.aborted ? signal.reason : error;
    };
    const opening = this.openTab(run, signal, notify).catch(failEarly);
    // These load while the browser starts.
    if (steps.length === 0) preloadModelClient(model);
    if (settings.record !== false) import('../store/store.js').catch(() => {});
    const tab = await opening;
    try {
      if (loginState) await tab.perform({ action: 'loadState', state: loginState }, { signal }).catch(failEarly);
      const abort = (reason: BrowserError): void => deadline.abort(reason);
      void tab.lost?.then(abort);
      const started = {
        ...this.plan,
        goal: run.goal,
        options: { ...settings, screenshots: screenshotsDir },
        run,
        tab,
        notify,
        abort,
      };
      const observers = await callHook('browser:observe-run', { started });
      return await runSession({
        ...options,
        keepsOpenPage: this.engine.keepsCurrentPage && !many && (!options.startUrl || this.urlIsContext),
        subscribers: [...observers, ...(options.subscribers ?? [])],
        home: browser.home,
        engine: browser.engine,
        record: settings.record,
        screenshotsDir,
        reword: this.reword,
        files,
        sessionId,
        plan,
        deadline,
        signal,
        tab,
      });
    } finally {
      deadline.dispose();
      // A failure to close the tab must not replace the run's outcome.
      await tab.close().catch((error) => notify(`The tab did not close: ${messageOf(error)}`));
    }
  }

  private optionsFor(request: RunRequest): Omit<AgentOptions, 'tab'> {
    const settings = this.plan.options;
    const { env, cwd } = this.setup.caller;
    const configuredMs = readSettings(env, cwd).timeoutMs ?? RUN_DEFAULTS.timeoutSeconds * 1000;
    return {
      ...this.permissions,
      model: this.model,
      instructions: this.instructions,
      startUrl: settings.url,
      defaultUrl: DEFAULT_START_URL,
      maxSteps: settings.maxSteps,
      maxRetries: settings.maxRetries,
      timeoutMs: settings.timeout === undefined ? configuredMs : settings.timeout * 1000,
      vision: settings.vision,
      confirm: settings.confirm,
      ...request,
    };
  }

  private preflight(): Promise<unknown> {
    makePrivateFolder(this.plan.browser.home);
    this.ready ??= callHook('browser:preflight', { plan: this.plan });
    return this.ready;
  }

  private async openTab(run: RunSummary, signal: AbortSignal, notify: (text: string) => void): Promise<Tab> {
    const { caller, many } = this.setup;
    const request: TabRequest = {
      scope: many && !this.engine.keepsCurrentPage ? 'isolated' : 'own',
      downloadDir: resolve(
        caller.cwd,
        this.plan.options.downloadDir ?? readSettings(caller.env, caller.cwd).downloadDir,
      ),
      allowedDomains: this.permissions.allowedDomains,
      run,
    };
    await this.preflight();
    return openTab(this.plan.browser, request, { signal, notify });
  }
}
