import { type Deadline, unlessAborted } from '../../deadline.js';
import { BrowserError } from '../../errors.js';
import { Policy } from '../../guard/policy.js';
import { Redactor } from '../../guard/redactor.js';
import type { Action, ActionName } from '../../page/actions.js';
import { answerTo } from '../../page/remote-call.js';
import type { ActionResult } from '../../page/results.js';
import type { CallOptions } from '../../page/tab.js';
import type { Image, Model, ModelReply, ModelRequest } from '../model/model.js';
import type { RunSubscriber, RunUsage, Step } from './events.js';
import { type AgentOptions, type Person, RunStopped, runDeadline } from './options.js';

/** What the parts of one run share: its tab, limits, tallies and subscribers. */
export class RunState {
  readonly redactor: Redactor;
  readonly policy: Policy;
  readonly signal: AbortSignal;
  readonly startedAt: number;
  /** Not redacted. */
  readonly steps: Step[] = [];
  readonly usage: RunUsage = { modelCalls: 0, inputTokens: 0, outputTokens: 0, modelMs: 0, browserMs: 0, totalMs: 0 };
  /** The tab's last known URL. */
  url = '';
  /** The person's reply to the last hand-over. It may be a code, so it is for the model alone. */
  personSaid = '';
  private readonly deadline: Deadline;
  private readonly ending = new AbortController();

  constructor(readonly options: AgentOptions) {
    this.redactor = new Redactor(options.secrets);
    this.policy = new Policy(options, this.redactor);
    this.startedAt = options.startedAt ?? Date.now();
    this.deadline = runDeadline(options.timeoutMs, this.startedAt);
    this.signal = AbortSignal.any([this.ending.signal, this.deadline.signal, options.signal ?? []].flat());
  }

  /** Ends the run with an error that no step can recover from. */
  fail(error: BrowserError): never {
    this.ending.abort(error);
    throw error;
  }

  stopClock(): void {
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

  /** Resolves once no subscriber holds this password any more. */
  async hidePassword(password: string): Promise<void> {
    if (this.redactor.addPassword(password)) await this.announcePassword();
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
    // Its own signal, since Node warns of a leak when calls side by side listen to one.
    const call = { ...request, signal: AbortSignal.any([this.signal]), onNotice: (text: string) => this.notice(text) };
    const reply = await this.timed('modelMs', () => unlessAborted(model.complete(call), this.signal));
    this.usage.modelCalls++;
    this.usage.inputTokens += reply.usage?.inputTokens ?? 0;
    this.usage.outputTokens += reply.usage?.outputTokens ?? 0;
    return reply;
  }

  /** Whether the page's text has anything that `hide` would change. Its title and address are in no picture. */
  async pageShows(hide: (text: string) => string): Promise<boolean> {
    if (this.redactor.isEmpty) return false;
    const { text } = (await this.perform({ action: 'snapshot', full: true })).data;
    const body = text.slice(text.indexOf('\n') + 1);
    return hide(body) !== body;
  }

  /** The one way to the tab, so that nothing from a page that is off limits gets any further. */
  async perform<Name extends ActionName>(
    action: Action<Name> & { action: Name },
    call: CallOptions = {},
  ): Promise<ActionResult<Name>> {
    const { tab } = this.options;
    const result = await this.timed('browserMs', () =>
      answerTo(action.action, tab.perform<Name>(action, { ...call, signal: this.signal }), this.signal),
    );
    if (this.url && !this.policy.mayView(result.url)) {
      const scheme = URL.parse(result.url)?.protocol;
      this.fail(new BrowserError('NOT_ALLOWED', `The tab went to a ${scheme} page, which a run may not read.`));
    }
    this.url = result.url;
    return result;
  }

  /** A screenshot, unless the page shows text that `hide` would change: pixels cannot be redacted. */
  async capture(hide: (text: string) => string, { forModel }: { forModel: boolean }): Promise<Image | undefined> {
    if (await this.pageShows(hide)) return undefined;
    const labelled = { format: 'jpeg', labels: true } as const;
    return (await this.perform({ action: 'screenshot', ...(forModel && labelled) })).data;
  }

  /** Puts a question to the person, with the clock stopped. `need` says what for, in case nobody is there. */
  ask<Answer>(need: string, question: (person: Person) => Promise<Answer>): Promise<Answer> {
    const { person } = this.options;
    if (!person) this.fail(new RunStopped(`${need}\nNobody is there to ask: run it in a terminal or the side panel.`));
    return this.deadline.stoppedFor(() => unlessAborted(question(person), this.signal));
  }
}
