import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isListening } from '../browser/chrome/socket.js';
import type { Browser, BrowserRequest, ConnectContext } from '../browser/engine.js';
import { unlessAborted } from '../deadline.js';
import { BrowserError } from '../errors.js';
import type { ResolvedEngine } from '../host/engines.js';
import { option } from '../options.js';
import { DEFAULT_PROFILE } from '../system/settings.js';
import { type BrowserHandle, createHandle } from './handle.js';
import address from './ipc/address.cjs';
import type { BrowserFilter, RunningBrowser } from './ipc/protocol.js';

const CONSEQUENCE = 'so its tabs, refs and logs are gone. Saved logins are kept. Connecting afresh.';

interface Entry {
  key: string;
  /** The request that started it. */
  request: BrowserRequest;
  connecting: Promise<Browser>;
  browser?: Browser;
  controller: AbortController;
  /** The engine that was asked for, which differs if it delegated. */
  askedFor: Set<string>;
  users: number;
  /** Someone wants it to stay when its last user lets go. */
  kept?: boolean;
  hasExtensions?: boolean;
}

/** The daemon's browsers: one for each engine, profile and set of engine options. */
export class BrowserPool {
  private readonly entries = new Map<string, Entry>();
  private readonly closing = new Map<string, Promise<void>>();
  /** Why each browser was lost. An entry is removed once the next caller has been told. */
  private readonly losses = new Map<string, string>();
  /** Says why browsers were lost, so that the next daemon can tell its first caller, even after a crash. */
  private readonly lossNotePath: string;
  private inheritedLoss?: string;
  private resolve?: typeof import('../host/engines.js').resolveEngine;

  constructor(home: string) {
    this.lossNotePath = join(address.daemonFolder(home), 'last-words');
    if (existsSync(this.lossNotePath)) this.inheritedLoss = readFileSync(this.lossNotePath, 'utf8');
  }

  /** False if its browsers, if any, only stay warm after a run, so that closing them loses nothing. */
  get holdsState(): boolean {
    return [...this.entries.values()].some(({ kept, users }) => kept || users > 0);
  }

  /** Whether a person, a debug port's client or an extension may be using a browser, which the daemon cannot see. */
  get isUsedFromOutside(): boolean {
    return [...this.entries.values()].some(
      ({ browser, hasExtensions }) =>
        browser?.status.owned && (!browser.status.headless || browser.status.port || hasExtensions),
    );
  }

  async open(wanted: BrowserRequest, context: ConnectContext, keep: boolean): Promise<BrowserHandle> {
    // While the browser that a delegating engine chose is open, reuse it and do not ask that engine again.
    const chosen = this.find({ profile: profileOf(wanted) }).find(({ askedFor }) => askedFor.has(wanted.engine));
    this.resolve ??= (await import('../host/engines.js')).resolveEngine;
    const resolved = await this.resolve({ ...wanted, engine: chosen?.request.engine ?? wanted.engine }, context);
    const { request } = resolved;
    const key = await this.keyFor(resolved);
    await unlessAborted(this.closing.get(key) ?? Promise.resolve(), context.signal);

    const running = this.entries.get(key);
    const entry = running ?? this.start(key, resolved, context);
    const close = (): Promise<void> => this.closeEntry(entry);
    const letGo = async (): Promise<void> => {
      entry.users -= 1;
      // A window that was opened only for a run would stay on the screen, and keep the daemon, for ever.
      if (entry.users === 0 && !entry.kept && !entry.browser?.status.headless) await close();
    };
    entry.users += 1;
    try {
      const browser = await unlessAborted(entry.connecting, context.signal);
      if (running) await browser.accept(request, context);
      entry.kept ||= keep;
      entry.hasExtensions ||= Boolean(request.extensions?.length);
      if (wanted.engine !== request.engine) entry.askedFor.add(wanted.engine);
      return createHandle(browser, { started: !running, letGo, close });
    } catch (error) {
      await letGo();
      throw error;
    }
  }

  list(): RunningBrowser[] {
    return describe([...this.entries.values()]);
  }

  /** Never waits for a running action, nor for a browser that is still starting. */
  async close(filter: BrowserFilter): Promise<RunningBrowser[]> {
    const entries = this.find(filter);
    this.inheritedLoss = undefined;
    this.losses.clear();
    await Promise.all([...entries.map((entry) => this.closeEntry(entry)), ...this.closing.values()]);
    this.updateLossNote();
    return describe(entries);
  }

  async closeForExit(reason: string): Promise<void> {
    const [untold = this.inheritedLoss] = this.losses.values();
    const loss = this.holdsState ? reason : untold;
    const entries = [...this.entries.values()];
    this.entries.clear();
    this.updateLossNote(loss);
    await Promise.allSettled(entries.map(stop));
  }

  private find({ engine, profile, port, cdpUrl }: BrowserFilter): Entry[] {
    return [...this.entries.values()].filter(
      ({ request, browser, askedFor }) =>
        (engine === undefined || engine === request.engine || askedFor.has(engine)) &&
        (profile === undefined || profile === profileOf(request)) &&
        (port === undefined || port === (request.port ?? browser?.status.port)) &&
        (cdpUrl === undefined || cdpUrl === request.cdpUrl),
    );
  }

  private async keyFor({ engine, request }: ResolvedEngine): Promise<string> {
    const { port } = request;
    const onPort = (): Entry | undefined => (port ? this.find({ engine: engine.name, port })[0] : undefined);
    const foreignPort = port && !onPort() && (await isListening(port)) ? port : undefined;
    const known = onPort();
    if (known && request.profile && request.profile !== known.request.profile) {
      const holder = profileOf(known.request);
      throw new BrowserError(
        'ENVIRONMENT',
        `Port ${port} belongs to the profile ${holder}. Choose another ${option('port')}.`,
      );
    }
    const options = Object.keys(engine.flags ?? {}).map((name) => request.options[name]);
    return known?.key ?? JSON.stringify([engine.name, profileOf(request), request.cdpUrl ?? foreignPort, options]);
  }

  private start(key: string, { engine, request }: ResolvedEngine, { notify }: ConnectContext): Entry {
    const loss = this.losses.get(key) ?? this.inheritedLoss;
    if (loss) notify(`${loss}, ${CONSEQUENCE}`);
    this.losses.delete(key);
    this.inheritedLoss = undefined;

    // Other callers may wait for the same browser, so the first caller's signal must not cancel its start.
    const controller = new AbortController();
    const connecting = engine.connect(request, { signal: controller.signal, notify });
    const entry: Entry = { key, request, connecting, controller, askedFor: new Set(), users: 0 };
    this.entries.set(key, entry);
    connecting.then(
      async (browser) => {
        entry.browser = browser;
        if (this.entries.get(key) === entry) this.updateLossNote();
        await browser.closed;
        if (this.entries.get(key) !== entry) return;
        if (entry.kept) this.losses.set(key, 'The browser was closed or crashed since it was last used');
        await this.closeEntry(entry);
      },
      () => this.closeEntry(entry),
    );
    return entry;
  }

  private closeEntry(entry: Entry): Promise<void> {
    const { key } = entry;
    if (this.entries.get(key) === entry) {
      this.entries.delete(key);
      this.updateLossNote();
      const stopping = stop(entry).finally(() => this.closing.delete(key));
      this.closing.set(key, stopping);
    }
    return this.closing.get(key) ?? Promise.resolve();
  }

  private updateLossNote(
    reason = this.entries.size === 0 ? undefined : 'The daemon died and took the browser with it',
  ): void {
    if (!reason) rmSync(this.lossNotePath, { force: true });
    else if (existsSync(join(this.lossNotePath, '..'))) writeFileSync(this.lossNotePath, reason, { mode: 0o600 });
  }
}

function profileOf(request: BrowserRequest): string {
  return request.profile ?? DEFAULT_PROFILE;
}

function describe(entries: Entry[]): RunningBrowser[] {
  return entries.flatMap(({ request, browser }) =>
    browser ? [{ engine: request.engine, profile: profileOf(request), ...browser.status }] : [],
  );
}

async function stop({ controller, connecting }: Entry): Promise<void> {
  controller.abort(new BrowserError('CANCELLED', 'The browser was closed while it started.'));
  const browser = await connecting.catch(() => undefined);
  await browser?.close().catch((error: unknown) => console.error(error));
}
