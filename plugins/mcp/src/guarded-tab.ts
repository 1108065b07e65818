import {
  type Action,
  type ActionResult,
  BrowserError,
  type CallOptions,
  endedBy,
  type Permissions,
  Policy,
  Redactor,
  SecretAltered,
  type Tab,
} from 'praisonai-browser/plugin';

const LOCAL_URL = /^(?:file|chrome|edge|about):/i;

export interface McpPermissions extends Permissions {
  /** `file:` and browser-internal pages may be opened. */
  allowLocalUrls?: boolean;
}

/** The client's tab. The client is a model, so it gets a run's policy. The tab is opened again if it is lost. */
export class GuardedTab {
  readonly hideSecrets: (text: string) => string;
  private readonly redactor: Redactor;
  private readonly policy: Policy;
  private opening?: Promise<Tab>;
  private url = '';

  constructor(
    private readonly openTab: () => Promise<Tab>,
    private readonly permissions: McpPermissions,
    private readonly call: CallOptions,
  ) {
    this.redactor = new Redactor(permissions.secrets);
    this.policy = new Policy(permissions, this.redactor);
    this.hideSecrets = this.redactor.hideSecrets;
  }

  /** A failure is reported by the call that waits for it, and the next call tries again. */
  open(): Promise<Tab> {
    if (!this.opening) {
      this.opening = this.openTab();
      this.opening.catch(() => {
        this.opening = undefined;
      });
    }
    return this.opening;
  }

  async close(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    this.url = '';
    await opening?.then((tab) => tab.close()).catch(() => {});
  }

  async perform(asked: Action, signal: AbortSignal): Promise<ActionResult> {
    const { policy, redactor } = this;
    const action = policy.admit(asked, { byUser: this.opensAllowedLocalPage(asked), currentUrl: this.url });
    if (action.action === 'screenshot' && !redactor.isEmpty) await this.checkNoSecretShows(signal);
    try {
      return await policy.send(action, (filled, limits) => this.send(filled, { ...limits, signal }));
    } catch (error) {
      if (!(error instanceof SecretAltered)) throw error;
      // The extension leaves a tab open when it lets go, and would take the same one again.
      await this.send({ action: 'navigate', url: 'about:blank' }, {}).catch(() => {});
      await this.close();
      throw new BrowserError(error.code, `${error.message} The page was closed, since it may show part of the secret.`);
    }
  }

  private opensAllowedLocalPage(action: Action): boolean {
    const url = action.action === 'navigate' ? action.url : action.action === 'tabs' ? action.new : undefined;
    return Boolean(this.permissions.allowLocalUrls) && LOCAL_URL.test(url ?? '') && !this.redactor.usesSecret(action);
  }

  /** Pixels cannot be redacted. */
  private async checkNoSecretShows(signal: AbortSignal): Promise<void> {
    const { message } = await this.send({ action: 'snapshot', full: true }, { signal });
    const body = message.slice(message.indexOf('\n') + 1);
    if (this.hideSecrets(body) === body) return;
    throw new BrowserError('NOT_ALLOWED', 'No screenshot is taken while the page shows a secret. Use snapshot.');
  }

  private async send(action: Action, call: CallOptions): Promise<ActionResult> {
    const tab = await this.open();
    call.signal?.throwIfAborted();
    try {
      const result = await tab.perform(action, { ...this.call, ...call });
      if (!this.permissions.allowLocalUrls && !this.policy.mayView(result.url)) {
        await this.close();
        throw new BrowserError('NOT_ALLOWED', 'The tab is on a local page, which needs --allow-local-urls.');
      }
      this.url = result.url;
      return result;
    } catch (error) {
      if (!(await this.isLost(tab, error))) throw error;
      await this.close();
      const { code, message, interruption } = BrowserError.from(error);
      const next = 'The next call opens a new tab. Earlier refs mean nothing there.';
      throw new BrowserError(code, `${message}\n${next}`, { interruption });
    }
  }

  /** The tab that closed may have been only one of the client's. */
  private async isLost(tab: Tab, error: unknown): Promise<boolean> {
    if (!endedBy(error, 'TAB_CLOSED')) return endedBy(error, 'BROWSER_LOST');
    const left = await tab.perform({ action: 'tabs' }, this.call).catch(() => undefined);
    return !left?.data.length;
  }
}
