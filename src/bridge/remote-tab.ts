import { Deadline } from '../deadline.js';
import { BrowserError, withCause } from '../errors.js';
import { option } from '../options.js';
import { type Action, type ActionName, isActionName, isBuiltIn } from '../page/actions.js';
import { answerTo, unanswered } from '../page/remote-call.js';
import type { ActionResult, Snapshot } from '../page/results.js';
import type { CallOptions, ScreenFrame, SnapshotOptions, Tab } from '../page/tab.js';
import { collectDownloads } from './downloads.js';
import { errorFrom, type Incoming } from './protocol.js';

const DEFAULT_TIMEOUT_MS = 30_000;
/** The extension times the call out itself, with a better message. This later deadline catches a silent extension. */
const GRACE_MS = 2000;

export interface TabChannel {
  sessionId: string;
  /** Absent: files stay where Chrome put them, as a person who started the goal in Chrome expects. */
  downloadDir?: string;
  send(message: Incoming<'action' | 'abort'>): void;
  close(): Promise<void>;
}

type PendingCall = { action: string } & Omit<PromiseWithResolvers<Incoming<'observation'>>, 'promise'>;

/** The `Tab` that lives in the extension: each call is one `action`, and its result one `observation`. */
export class RemoteTab implements Tab {
  readonly #pending = new Map<number, PendingCall>();
  readonly #viewers = new Set<(frame: ScreenFrame) => void>();
  #calls = 0;
  #ended?: BrowserError;

  constructor(private readonly channel: TabChannel) {}

  get isEnded(): boolean {
    return this.#ended !== undefined;
  }

  observe(options: SnapshotOptions = {}, call?: CallOptions): Promise<Snapshot> {
    return this.#call('observe', options, call);
  }

  perform<Name extends ActionName>(
    { action, ...args }: Action<Name> & { action: Name },
    call?: CallOptions,
  ): Promise<ActionResult<Name>> {
    if (isBuiltIn(action) || !isActionName(action)) return this.#call(action, args, call);
    const cause = `${action} comes from a plugin, whose code cannot run in the extension. Use ${option('engine', 'cdp')}.`;
    return Promise.reject(new BrowserError('UNSUPPORTED', cause));
  }

  async screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
    this.#viewers.add(onFrame);
    await this.#call('screencast', { on: true });
    return async () => {
      this.#viewers.delete(onFrame);
      if (this.#viewers.size === 0 && !this.#ended) await this.#call('screencast', { on: false });
    };
  }

  async close(): Promise<void> {
    this.end(new BrowserError('TAB_CLOSED', 'The session is closed.'));
    await this.channel.close();
  }

  receive(message: Incoming<'observation' | 'frame'>): void {
    if (message.type === 'frame') {
      for (const viewer of this.#viewers) viewer(message.frame);
      return;
    }
    const call = this.#pending.get(message.step_number);
    if (message.failure) call?.reject(errorFrom(message.failure));
    else call?.resolve(message);
  }

  /** Fails the calls under way, and all later ones, with this error. */
  end(error: BrowserError): void {
    this.#ended ??= error;
    for (const call of this.#pending.values()) call.reject(unanswered(call.action, this.#ended));
  }

  async #call<Result>(action: string, args: object, { signal, ...options }: CallOptions = {}): Promise<Result> {
    if (this.#ended) throw this.#ended;
    const address = { session_id: this.channel.sessionId, step_number: ++this.#calls };
    // `wait` and `console` last as long as they were asked to, on top of the deadline.
    const { seconds = 0 } = args as { seconds?: number };
    const deadline = new Deadline((options.timeoutMs ?? DEFAULT_TIMEOUT_MS) + seconds * 1000 + GRACE_MS, {
      signal,
      explain: () => `The extension did not answer ${action}. Try: praisonai browser reload`,
    });
    const ask = async (): Promise<Incoming<'observation'>> => {
      deadline.signal.throwIfAborted();
      const answer = new Promise<Incoming<'observation'>>((resolve, reject) => {
        this.#pending.set(address.step_number, { action, resolve, reject });
        this.channel.send({ type: 'action', ...address, action, args: { ...args }, options, done: false });
      });
      // The extension takes our own timeout for a cancellation.
      return answerTo(action, answer, deadline.signal, () => this.channel.send({ type: 'abort', ...address })).catch(
        (error) => Promise.reject(deadline.signal.aborted ? withCause(error, deadline.signal.reason) : error),
      );
    };
    const { result, files = [] } = await ask().finally(() => {
      deadline.dispose();
      this.#pending.delete(address.step_number);
    });
    return (await collectDownloads(result, files, options.downloadDir ?? this.channel.downloadDir)) as Result;
  }
}
