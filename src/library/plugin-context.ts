import type { RunOutcome } from '../agent/loop/events.js';
import type { Model } from '../agent/model/model.js';
import type { ModelEndpoint } from '../agent/model/providers.js';
import type { BrowserRequest, TabRequest } from '../browser/engine.js';
import type { BrowserHandle } from '../daemon/handle.js';
import type { RunningBrowser } from '../daemon/ipc/protocol.js';
import { daemonStatus } from '../daemon/ipc/remote.js';
import { type OpenOptions, openBrowser, openTab } from '../daemon/open.js';
import { BrowserError } from '../errors.js';
import { findEngine, listEngines } from '../host/engines.js';
import { type CallerContext, callHook } from '../host/hooks.js';
import { parseAddress } from '../page/address.js';
import type { Tab } from '../page/tab.js';
import type { Job, JobSource } from '../runs/bulk/job.js';
import type { SessionOptions } from '../runs/runner/session.js';
import { withStore } from '../runs/store/open.js';
import { databasePath } from '../runs/store/records.js';
import type { SessionStore } from '../runs/store/store.js';
import { makePrivateFolder, readSettings, type Settings } from '../system/settings.js';

/** What the `browser:doctor` hook is given. */
export interface DoctorContext {
  home: string;
  caller: CallerContext;
  host: PluginContext;
  /** The values of the `doctor` command's flags, by name. */
  flags: Readonly<Record<string, unknown>>;
}

export interface CheckResult {
  status: 'pass' | 'fail' | 'warn' | 'skip';
  /** A failure names its fix. */
  message: string;
  details?: Record<string, unknown>;
}

interface DoctorCheck {
  name: string;
  /** The `doctor` subcommand that runs it, such as `chrome`. */
  group: string;
  /** It spends money or starts a browser, so plain `doctor` leaves it out. */
  costly?: boolean;
  run(): Promise<CheckResult>;
}

declare module '../host/hooks.js' {
  interface BrowserHooks {
    'browser:doctor': { options: { doctor: DoctorContext }; return: DoctorCheck[] };
  }
}

/**
 * The host's services for one caller: each uses that caller's state folder, environment and signal. Every command has
 * one, so what page commands do not need is loaded on first use.
 */
export class PluginContext {
  constructor(
    readonly caller: CallerContext,
    /** Shows the caller a warning. */
    readonly notify: (text: string) => void,
  ) {}

  get settings(): Settings {
    return readSettings(this.caller.env, this.caller.cwd);
  }

  /** Creates the state folder if need be, and gives its path. */
  prepareHome(): string {
    return makePrivateFolder(this.settings.home);
  }

  readonly engines = listEngines;

  /** Throws, and names the installed engines, if there is no such engine. */
  readonly findEngine = findEngine;

  /** The URL that `navigate` would open for what a user typed. Throws if there is none. */
  readonly parseAddress = parseAddress;

  openBrowser(request: BrowserRequest, options?: OpenOptions): Promise<BrowserHandle> {
    return openBrowser(request, { signal: this.caller.signal, notify: this.notify, ...options });
  }

  /** Closing the tab also releases its browser. */
  openTab(
    request: BrowserRequest,
    tab: Pick<TabRequest, 'scope'> & Partial<TabRequest>,
    options?: OpenOptions,
  ): Promise<Tab> {
    const downloadDir = tab.downloadDir ?? this.settings.downloadDir;
    return openTab(request, { ...tab, downloadDir }, { signal: this.caller.signal, notify: this.notify, ...options });
  }

  /** The browsers that the daemon holds. It starts no daemon. */
  async runningBrowsers(): Promise<RunningBrowser[]> {
    return (await daemonStatus(this.settings.home))?.browsers ?? [];
  }

  /** The named model or the default one, and where it is served. Throws `NO_MODEL` if none is set up. */
  async findModel(name?: string): Promise<{ model: Model; endpoint: ModelEndpoint }> {
    const model = (await import('../agent/model/client.js')).findModel(name, this.caller.env);
    if (model instanceof BrowserError) throw model;
    return { model, endpoint: (await import('../agent/model/providers.js')).resolveModel(name, this.caller.env) };
  }

  /** Runs a goal in a tab that is open already, and leaves it open. */
  async runGoal(options: Omit<SessionOptions, 'home'>): Promise<RunOutcome> {
    const { runSession } = await import('../runs/runner/session.js');
    return runSession({ signal: this.caller.signal, ...options, home: this.settings.home });
  }

  /** Opens the session database for as long as `work` takes. It is made if there is none yet. */
  async withHistory<Value>(work: (store: SessionStore, path: string) => Promise<Value>): Promise<Value> {
    const { home } = this.settings;
    return withStore(home, (store) => work(store, databasePath(home)));
  }

  /** Turns a goal, a file of goals or a flow into jobs for a `JobRunner`. It refuses one that holds a password. */
  async readJobs(source: JobSource): Promise<Job[]> {
    return (await import('../runs/bulk/job.js')).readJobs(source, this.caller.cwd, this.notify);
  }

  /** The checks of every plugin. */
  async doctorChecks(flags: DoctorContext['flags']): Promise<DoctorCheck[]> {
    const doctor = { home: this.settings.home, caller: this.caller, host: this, flags };
    return (await callHook('browser:doctor', { doctor })).flat();
  }
}
