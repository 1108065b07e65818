// The one gate between a model and a tab. Every way in reaches its tab through it.

import { BrowserError, hasCode } from '../errors.js';
import { option } from '../options.js';
import type { Action, ActionName } from '../page/actions.js';
import { checkDomainPatterns } from '../page/domains.js';
import { proxyTab } from '../page/proxy.js';
import type { ActionResult, ElementInfo } from '../page/results.js';
import type { CallOptions, Tab } from '../page/tab.js';
import { textOf } from '../page/view-lines.js';
import { mapStrings } from '../text.js';
import { PageOffLimits, type Permissions, RunStopped, refuse } from './permissions.js';
import { Policy } from './policy.js';
import { Redactor } from './redactor.js';
import { runSequence, type Take } from './sequence.js';
import { type AnyAction, changesPage, inspection, targetsOf, traitsOf } from './traits.js';

export interface GuardedCall extends CallOptions {
  /** The action is the user's own words, so it may run scripts and open local pages. By default it is a model's. */
  byUser?: boolean;
  /** The action in words, for the person who is asked to confirm it. Without this, nobody is asked. */
  description?: string;
  /** This screenshot will be stored, so it must not show a typed password either. */
  stored?: boolean;
}

export interface GuardContext {
  /** The redactor of the run, if it has one already. */
  redactor?: Redactor;
  /** Options for every call on the tab. */
  call?: CallOptions;
  /** Puts a yes-or-no question to the person. It gives nothing if nobody is there. */
  ask?(question: string): Promise<boolean | undefined>;
  /** The tab shows something that no model may see. Stop using it; the call then fails with this error. */
  onOffLimits?(error: BrowserError): Promise<void> | void;
}

/** Refuses what the permissions do not allow. Its results and errors have placeholders in place of secrets. */
class Guard {
  readonly redactor: Redactor;
  private readonly policy: Policy;
  /** The tab's last known URL. */
  private url = '';
  /** The elements inspected since the page last changed, by ref. An action on one needs no second inspection. */
  private readonly inspected = new Map<string, ElementInfo>();

  constructor(
    private readonly tab: Tab,
    private readonly permissions: Permissions,
    private readonly context: GuardContext,
  ) {
    this.redactor = context.redactor ?? new Redactor(permissions.secrets);
    this.policy = new Policy(permissions, this.redactor);
  }

  /** Accepts the page that the last call found open as the user's choice. `forSecrets` lets secrets be typed there. */
  adoptOpenPage({ forSecrets = false } = {}): void {
    if (forSecrets || !/^https?:/.test(this.url)) this.policy.trust(this.url);
    // An earlier call may have typed a secret into this tab.
    this.policy.mayHoldSecret ||= this.redactor.hasSecrets;
  }

  async perform<Name extends ActionName>(
    asked: Action<Name> & { action: Name },
    { byUser, description, stored, ...call }: GuardedCall = {},
  ): Promise<ActionResult<Name>> {
    const { redactor, permissions } = this;
    try {
      const admitted = this.policy.admit(asked as Action, Boolean(byUser) && !permissions.untrustedGoal, this.url);
      const action = await this.checkPlace(admitted, call);
      if (action.action === 'screenshot' && (await this.showsSecret({ ...call, stored })))
        refuse('No screenshot is taken while the page shows a secret.');
      if (permissions.confirm && description && changesPage(action)) await this.confirm(description);
      const result = (await this.sendWithSecrets(action, call)) as ActionResult<Name>;
      // An image's base64 may hold the letters of a short secret by chance.
      const image = action.action === 'screenshot' && { data: result.data };
      return redactor.hasSecrets ? { ...mapStrings(result, redactor.hideSecrets), ...image } : result;
    } catch (thrown) {
      const error = BrowserError.from(thrown);
      error.message = redactor.hideSecrets(error.message);
      if (error instanceof PageOffLimits) await this.context.onOffLimits?.(error);
      throw error;
    }
  }

  /** Has `take` carry out actions that a model sent together, and gives the reason if they had to stop early. */
  sequence<Each extends AnyAction>(actions: Each[], take: Take<Each>): Promise<string | undefined> {
    return runSequence(actions, take, (look) => this.perform(look, { patienceMs: 0 }));
  }

  /** Whether a screenshot would show a secret or, if it is `stored`, a typed password. */
  async showsSecret({ stored, ...call }: GuardedCall = {}): Promise<boolean> {
    const { redactor } = this;
    if (stored ? redactor.isEmpty : !redactor.hasSecrets) return false;
    const { lines = [] } = (await this.send({ action: 'snapshot', full: true }, { ...call, lines: true })).data;
    const body = lines.map(textOf).join('\n');
    return (stored ? redactor.redact(body) : redactor.hideSecrets(body)) !== body;
  }

  /** Checks the page, the targets' frames and a link's address against the allowed domains, before any input is sent. */
  private async checkPlace(action: Action, call: CallOptions): Promise<Action> {
    const { policy } = this;
    if (!this.permissions.allowedDomains || traitsOf(action).leavesPage) return action;
    // The page may have gone elsewhere by itself since the last call.
    if (changesPage(action)) await this.send({ action: 'tabs' }, call);
    policy.checkDomain(this.url, 'The tab is on');
    const refs: Record<string, string> = {};
    for (const [field, target] of changesPage(action) ? targetsOf(action) : []) {
      const {
        ref,
        origin,
        url = '',
        tag,
        target: name,
      } = this.inspected.get(target) ?? (await this.send(inspection(action, target), call)).data;
      if (/^https?:/.test(origin)) policy.checkDomain(origin, `${name} is in a frame from`);
      if (action.action === 'click' && tag !== 'img' && /^https?:/.test(url))
        policy.checkDomain(url, `${name} leads to`);
      refs[field] = ref;
    }
    return { ...action, ...refs };
  }

  private async confirm(description: string): Promise<void> {
    const agreed = await this.context.ask?.(description);
    if (agreed === undefined) throw nobodyToAsk(`${option('confirm')} needs a yes for: ${description}`);
    if (!agreed) throw new RunStopped(`Stopped: you declined to ${description}`);
  }

  private async sendWithSecrets(action: Action, call: CallOptions): Promise<ActionResult> {
    const { policy, redactor } = this;
    if (action.action === 'type') await redactor.renewCodes(action.text);
    const filled = redactor.fillSecrets(action);
    if (action.action !== 'type' || !redactor.usesSecret(action.text)) return this.send(filled, call);
    if (policy.secretSites.length === 0)
      refuse(`A secret is typed only on a site that you name, with ${option('sites')} or ${option('allowedDomains')}.`);
    policy.mayHoldSecret = true;
    try {
      return await this.send(filled, { ...call, typeOnlyOn: policy.secretSites });
    } catch (error) {
      if (!hasCode(error, 'NOT_APPLIED')) throw error;
      // The field holds a changed form of the secret, which the redactor would miss. Clear it, unless it has gone.
      // A failed edit is taken back by the page layer, and to clear the field would lose the rest of its text.
      if (!(action.append || action.atCaret || action.replace))
        await this.send({ action: 'type', target: action.target, text: '' }, call).catch(() => {});
      throw new PageOffLimits('NOT_APPLIED', 'The field did not take the secret as it is. Check its value.');
    }
  }

  private async send<Name extends ActionName>(
    action: Action<Name> & { action: Name },
    call: CallOptions,
  ): Promise<ActionResult<Name>> {
    const onlyLists = action.action === 'tabs' && !((action as Action<'tabs'>).new ?? (action as Action<'tabs'>).focus);
    if (changesPage(action) && !onlyLists) this.inspected.clear();
    const result = await this.tab.perform<Name>(action, { ...this.context.call, ...call });
    this.url = result.url;
    if (!onlyLists) this.policy.checkMayRead(result.url);
    if (action.action === 'inspect') this.inspected.set((result.data as ElementInfo).ref, result.data as ElementInfo);
    return result;
  }
}

export function nobodyToAsk(need: string): RunStopped {
  return new RunStopped(`${need}\nNobody is there to ask: run it in a terminal or the side panel.`);
}

export type GuardedTab = Guard & Omit<Tab, 'perform'>;

/** Enforces the permissions in code, whatever a page has talked the model into. */
export function guard(tab: Tab, permissions: Permissions, context: GuardContext = {}): GuardedTab {
  checkDomainPatterns(permissions.allowedDomains);
  const gate = new Guard(tab, permissions, context);
  return Object.assign(gate, proxyTab(tab, { perform: gate.perform.bind(gate) }));
}
