import { type Deadline, unlessAborted } from '../../deadline.js';
import { BrowserError, endedBy } from '../../errors.js';
import { type GuardedCall, type GuardedTab, guard } from '../../guard/guard.js';
import { RunStopped } from '../../guard/permissions.js';
import type { Redactor } from '../../guard/redactor.js';
import type { Sensitive } from '../../guard/sensitive-forms.js';
import type { Action, ActionName } from '../../page/actions.js';
import { answerTo } from '../../page/remote-call.js';
import type { ActionResult } from '../../page/results.js';
import type { Model, ModelReply, ModelRequest } from '../model/model.js';
import { goalCovers } from './backing.js';
import type { RunSubscriber, RunUsage, Step } from './events.js';
import { type AgentOptions, type Person, runDeadline } from './options.js';

/** What the parts of one run share: its tab, limits, tallies and subscribers. */
export class RunState {
  readonly tab: GuardedTab;
  readonly redactor: Redactor;
  readonly signal: AbortSignal;
  readonly startedAt: number;
  /** These still hold the passwords that were typed. Redact them before they leave the run. */
  readonly steps: Step[] = [];
  readonly usage: RunUsage = {
    modelCalls: 0,
    inputTokens: 0,
    cachedTokens: 0,
    outputTokens: 0,
    modelMs: 0,
    browserMs: 0,
    totalMs: 0,
  };
  /** The tab's last known URL. */
  url = '';
  /** The person's reply to the last hand-over. It may be a code, so it is for the model alone. */
  personSaid = '';
  private readonly deadline: Deadline;

  constructor(readonly options: AgentOptions) {
    const { sites, secretSites, redactor, model, sources = [] } = options.plan ?? {};
    this.deadline = options.deadline ?? runDeadline(options.timeoutMs);
    this.startedAt = this.deadline.startedAt;
    this.signal = AbortSignal.any([this.deadline.signal, options.signal ?? []].flat());
    const ask = (question: string): Promise<boolean | undefined> =>
      this.ask((person) => person.confirm(this.redactor.redact(question), this.signal));
    const onOffLimits = (error: BrowserError): void => this.deadline.abort(error);
    const call = { ...options.call, signal: this.signal };
    const words = [options.goal, ...sources].join('\n');
    const earlier = [...(options.earlier ?? []), ...(options.earlierTries ?? [])];
    const recalled = [options.found?.notes ?? [], options.resumes ?? []].flat().join('\n');
    const goal = { words, earlier, recalled, covers: (action: string) => goalCovers(this, words, action) };
    const isLiteral = !model && !options.untrustedGoal;
    this.tab = guard(
      options.tab,
      { ...options, sites, secretSites },
      { redactor, call, ask, onOffLimits, goal, isLiteral },
    );
    this.redactor = this.tab.redactor;
  }

  get leftMs(): number {
    return this.deadline.leftMs;
  }

  /** Ends the run with an error that no step can recover from. */
  fail(error: BrowserError): never {
    this.deadline.abort(error);
    throw error;
  }

  /** Also cancels what is still under way, such as model calls that ran beside one that failed. */
  finish(): void {
    this.deadline.abort(new BrowserError('CANCELLED', 'The run has ended.'));
    this.deadline.dispose();
    this.usage.totalMs = Date.now() - this.startedAt;
  }

  async publish(tell: (subscriber: RunSubscriber) => unknown): Promise<void> {
    try {
      for (const subscriber of this.options.subscribers ?? []) await tell(subscriber);
    } catch (error) {
      this.fail(BrowserError.from(error));
    }
  }

  notice(message: string): void {
    for (const subscriber of this.options.subscribers ?? []) subscriber.onNotice?.(this.redactor.redact(message));
  }

  /** Resolves once no subscriber holds these values any more. */
  async hide(found: Sensitive[], { source }: Step): Promise<void> {
    if (this.redactor.learn(found, source === 'model')) await this.announcePassword();
  }

  announcePassword(): Promise<void> {
    return this.publish((subscriber) => subscriber.onPassword?.((text) => this.redactor.redact(text)));
  }

  private async timed<Value>(tally: 'modelMs' | 'browserMs', work: () => Promise<Value>): Promise<Value> {
    this.signal.throwIfAborted();
    const started = Date.now();
    try {
      return await work();
    } finally {
      this.usage[tally] += Date.now() - started;
    }
  }

  /** One request to the model, timed and counted. */
  async complete(model: Model, request: Omit<ModelRequest, 'signal' | 'onNotice'>): Promise<ModelReply> {
    const call = { ...request, signal: this.signal, onNotice: (text: string) => this.notice(text) };
    const reply = await this.timed('modelMs', () => unlessAborted(model.complete(call), this.signal));
    this.usage.modelCalls++;
    this.usage.inputTokens += reply.usage?.inputTokens ?? 0;
    this.usage.cachedTokens += reply.usage?.cachedTokens ?? 0;
    this.usage.outputTokens += reply.usage?.outputTokens ?? 0;
    return reply;
  }

  /** One call on the guarded tab, timed. A failure that no later step could recover from ends the run. */
  async perform<Name extends ActionName>(
    action: Action<Name> & { action: Name },
    call: GuardedCall = {},
  ): Promise<ActionResult<Name>> {
    try {
      const result = await this.timed('browserMs', () =>
        answerTo(action.action, this.tab.perform<Name>(action, call), this.signal),
      );
      this.url = result.url;
      return result;
    } catch (error) {
      if (error instanceof RunStopped || endedBy(error, 'TAB_CLOSED', 'BROWSER_LOST')) this.fail(error);
      throw error;
    }
  }

  /** Puts a question to the person, with the clock stopped. Gives nothing if nobody is there. */
  async ask<Answer>(question: (person: Person) => Promise<Answer>): Promise<Answer | undefined> {
    const { person } = this.options;
    return person && this.deadline.stoppedFor(() => unlessAborted(question(person), this.signal));
  }
}
