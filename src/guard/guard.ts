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
import type { Deed } from './orders.js';
import type { Goal, Oversight } from './oversight.js';
import { PageOffLimits, type Permissions, RunStopped, refuse } from './permissions.js';
import { Policy } from './policy.js';
import type { SiteRecord } from './readings.js';
import { Redactor } from './redactor.js';
import { runSequence, type Take } from './sequence.js';
import { type AnyAction, changesPage, inspection, targetsOf, traitsOf } from './traits.js';

export interface GuardedCall extends CallOptions {
  /** The action is the user's own words, so it may run scripts and open local pages. By default it is a model's. */
  byUser?: boolean;
  /** The person has agreed to it already, as to the opening of their start page. */
  confirmed?: boolean;
  /** This screenshot will be stored, so it must not show a typed password either. */
  stored?: boolean;
}

export interface GuardContext {
  /** The redactor of the run, if it has one already. */
  redactor?: Redactor;
  /** What the user asked for. An MCP client has no goal, and only its repeating of private text is held back. */
  goal?: Goal;
  /** No model chooses an action, so there is nothing to oversee. */
  isLiteral?: boolean;
  /** Options for every call on the tab. */
  call?: CallOptions;
  /** Puts a yes-or-no question to the person. It gives nothing if nobody is there. */
  ask?(question: string): Promise<boolean | undefined>;
  /** The tab shows something that no model may see. Stop using it; the call then fails with this error. */
  onOffLimits?(error: BrowserError): Promise<void> | void;
}

const QUOTING_ERRORS = [
  'NO_MATCH',
  'AMBIGUOUS_TARGET',
  'STALE_REF',
  'NOT_OPERABLE',
  'NOT_APPLIED',
  'NOT_FOUND',
  'OUTCOME_UNKNOWN',
  'SCRIPT_ERROR',
  'NAVIGATION_FAILED',
] as const;

const onlyListsTabs = (action: Action): boolean =>
  action.action === 'tabs' && !(action.new ?? action.focus ?? action.close);
const describe = (action: Action): string => traitsOf(action).write?.(action) ?? action.action;

/** Refuses what the permissions do not allow. Its results and errors have placeholders in place of secrets. */
class Guard {
  readonly redactor: Redactor;
  private readonly policy: Policy;
  private oversight?: Oversight;
  private readonly adopted: string[] = [];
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

  get siteRecord(): SiteRecord {
    return this.oversight?.readings.record ?? { named: [], read: [] };
  }

  /** The person has done something in the browser, and has replied with this. */
  async noteHandOver(reply: string): Promise<void> {
    (await this.overseer())?.noteHandOver(reply);
  }

  /** Accepts the page that the last call found open as the user's choice. `forSecrets` lets secrets be typed there. */
  adoptOpenPage({ forSecrets = false } = {}): void {
    if (forSecrets || !/^https?:/.test(this.url)) this.policy.trust(this.url);
    this.adopted.push(this.url);
    // An earlier call may have typed a secret into this tab.
    this.policy.mayHoldSecret ||= this.redactor.hasSecrets;
  }

  async perform<Name extends ActionName>(
    asked: Action<Name> & { action: Name },
    { byUser = false, confirmed, stored, ...call }: GuardedCall = {},
  ): Promise<ActionResult<Name>> {
    const { redactor, permissions } = this;
    try {
      const admitted = this.policy.admit(asked as Action, byUser && !permissions.untrustedGoal, this.url);
      if (admitted.action === 'screenshot' && (await this.showsSecret({ ...call, stored })))
        refuse('No screenshot is taken while the page shows a secret.');
      const isModels = !byUser || Boolean(permissions.untrustedGoal && !permissions.queued);
      const result = (await this.carryOut(admitted, call, { isModels, confirmed })) as ActionResult<Name>;
      // An image's base64 may hold the letters of a short secret by chance.
      const image = admitted.action === 'screenshot' && { data: result.data };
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

  /** Loaded on first use, with the Public Suffix List. */
  private async overseer(): Promise<Oversight | undefined> {
    const { permissions, context } = this;
    if (context.isLiteral) return undefined;
    const { Oversight } = await import('./oversight.js');
    const look: Tab['perform'] = (action) => this.tab.perform(action, context.call);
    const sites = [...(permissions.sites ?? []), ...this.adopted];
    this.oversight ??= new Oversight(
      { ...permissions, sites },
      look,
      async (question) => context.ask?.(question),
      context.goal,
    );
    return this.oversight;
  }

  private async carryOut(
    asked: Action,
    call: CallOptions,
    { isModels = true, confirmed = false },
  ): Promise<ActionResult> {
    const { allowedDomains, confirm } = this.permissions;
    const isInput = changesPage(asked) && !onlyListsTabs(asked);
    if (allowedDomains && !traitsOf(asked).leavesPage) {
      // The page may have gone elsewhere by itself since the last call.
      if (isInput) await this.send({ action: 'tabs' }, call);
      this.policy.checkDomain(this.url, 'The tab is on');
    }
    const isInternal = asked.action === 'inspect' || asked.action === 'elements';
    const oversight = isInternal || !(isInput || isModels) ? undefined : await this.overseer();
    await oversight?.noteCookies();
    const isChecked = isInput && Boolean(allowedDomains || confirm || (isModels && oversight?.needsElements));
    const deed = isChecked
      ? await this.resolve(asked, call)
      : { action: asked, description: describe(asked), elements: [] };
    const limits = isInput && isModels ? await oversight?.admit(deed) : undefined;
    if (confirm && isInput && !confirmed) await this.confirm(deed.description);
    try {
      const result = await this.sendWithSecrets(deed.action, { ...call, ...limits });
      await oversight?.follow(deed, result, isModels);
      return result;
    } catch (error) {
      // An error can quote the page, and can come after the tab has moved on.
      if (hasCode(error, ...QUOTING_ERRORS) && !call.signal?.aborted)
        await oversight?.follow(deed, { message: error.message, effects: {}, url: this.url }, isModels);
      throw error;
    }
  }

  /** Finds the elements that the action reaches, checks their domains, and binds the action to them. */
  private async resolve(action: Action, call: CallOptions): Promise<Deed> {
    const targets: [string, ElementInfo][] = [];
    for (const [field, target] of targetsOf(action))
      targets.push([field, this.inspected.get(target) ?? (await this.send(inspection(action, target), call)).data]);
    const elements: Deed['elements'] = targets.map(([, element]) => element);
    const at = action.action === 'click' && action.x !== undefined ? { x: action.x, y: action.y ?? 0 } : undefined;
    if (elements.length === 0 && (at || action.action === 'press'))
      elements.push(...[(await this.send({ action: 'receiver', at }, call)).data ?? []].flat());
    for (const { origin, url = '', tag, target: name } of elements) {
      if (/^https?:/.test(origin)) this.policy.checkDomain(origin, `${name} is in a frame from`);
      if (action.action === 'click' && tag !== 'img' && /^https?:/.test(url))
        this.policy.checkDomain(url, `${name} leads to`);
    }
    const by = (key: 'ref' | 'target'): Action => ({
      ...action,
      ...Object.fromEntries(targets.map(([field, info]) => [field, info[key]])),
    });
    return { action: by('ref'), description: describe(by('target')), elements };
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
      refuse(`A secret is typed only on a site that you name, as the start page or with ${option('allowedDomains')}.`);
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
    const onlyLists = onlyListsTabs(action as Action);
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
