import type { Person } from '../../agent/loop/options.js';
import type { Tab } from '../../page/tab.js';
import { HANDSHAKE_MS } from '../handshake.js';
import {
  EXTENSION_BUSY,
  type FromBridge,
  type Incoming,
  type Outcome,
  type Progress,
  Refusal,
  type Role,
} from '../protocol.js';
import { RemoteTab } from '../remote-tab.js';
import { OpenQuestion, personAt, reasonFor } from '../watching.js';

/** One connection to the bridge. */
export interface Peer {
  /** The `Host` that it dialled. */
  readonly host: string;
  /** Whether it has shown that it holds the token. */
  trusted: boolean;
  /** The challenge that it may still answer. */
  challenge?: string;
  role?: Role;
  /** For an extension: the launched profile that it runs in, and its version. */
  browser?: string;
  version?: string;
  send(message: FromBridge): void;
  close(): void;
}

export interface GoalRun {
  sessionId: string;
  request: Incoming<'start_session'>;
  goal: string;
  tab: Tab;
  person: Person;
  signal: AbortSignal;
  show(progress: Progress): void;
}

/** What sessions need from the process that hosts the bridge. */
export interface SessionHost {
  downloadDir: string;
  /** Runs the loop for a session that the bridge drives. It never rejects. */
  runGoal(run: GoalRun): Promise<Outcome>;
  /** The client that drove this session vanished, and so could not record its end. */
  abandoned(sessionId: string): void;
  log(line: string): void;
}

export type SessionMessage = Incoming<
  'automation_started' | 'action' | 'abort' | 'observation' | 'frame' | 'progress' | 'answer' | 'finish_session'
>;

/** One use of an extension, from `start_session` to its final `status`. It holds the bridge's lease until then. */
export class Session {
  readonly id: string;
  readonly #ending = new AbortController();
  readonly #question = new OpenQuestion();
  readonly #callsUnderWay = new Set<number>();
  #unconfirmed?: NodeJS.Timeout;
  #tab?: RemoteTab;
  #thought?: string;

  constructor(
    readonly request: Incoming<'start_session'>,
    readonly owner: Peer,
    readonly extension: Peer,
    private readonly host: SessionHost,
  ) {
    this.id = request.session_id ?? crypto.randomUUID();
  }

  get isOver(): boolean {
    return this.#ending.signal.aborted;
  }

  /** A session of page commands is busy only during a call, so that a goal can take the extension over between calls. */
  get isBusy(): boolean {
    return !this.isOver && (this.request.driver !== 'commands' || this.#callsUnderWay.size > 0);
  }

  start(): void {
    const { goal, driver, tab_id, allowed_domains } = this.request;
    this.host.log(`Session ${this.id} started (driven by: ${driver})`);
    this.#unconfirmed = setTimeout(() => this.#begin(null), HANDSHAKE_MS);
    const from_panel = this.owner === this.extension;
    const details = { goal: goal ?? '', driver, tab_id, allowed_domains, from_panel };
    this.extension.send({ type: 'start_automation', session_id: this.id, ...details });
  }

  /** Only the extension or only the owner may send each type of message. Any other sender is told there is no session. */
  accepts(peer: Peer, type: SessionMessage['type']): boolean {
    if (type === 'automation_started' || type === 'observation' || type === 'frame') return peer === this.extension;
    return peer === this.owner && (type === 'answer') === (this.request.driver === 'bridge');
  }

  receive(message: SessionMessage): void {
    switch (message.type) {
      case 'automation_started':
        this.#confirm(message);
        break;
      case 'action':
      case 'abort':
      case 'progress':
        if (message.type === 'action') this.#callsUnderWay.add(message.step_number);
        if (message.type === 'abort') this.#callsUnderWay.delete(message.step_number);
        this.extension.send(message);
        break;
      case 'observation':
      case 'frame':
        if (message.type === 'observation') this.#callsUnderWay.delete(message.step_number);
        if (this.request.driver === 'bridge') this.#tab?.receive(message);
        else this.owner.send(message);
        break;
      case 'answer':
        this.#question.answer(message);
        break;
      case 'finish_session':
        this.end({ status: message.status, answer: message.answer, error: message.error });
    }
  }

  /** Later calls do nothing. */
  end(outcome: Outcome): void {
    if (this.isOver) return;
    const reason = reasonFor(outcome);
    this.#ending.abort(reason);
    this.#tab?.end(reason);
    clearTimeout(this.#unconfirmed);
    this.host.log(`Session ${this.id} ${outcome.status}`);
    for (const peer of this.#watchers) peer.send({ type: 'status', session_id: this.id, ...outcome });
  }

  get #watchers(): Set<Peer> {
    return new Set([this.extension, this.owner]);
  }

  #confirm({ busy, failure }: Incoming<'automation_started'>): void {
    const refusal = busy
      ? new Refusal('EXTENSION_IN_USE', EXTENSION_BUSY)
      : failure && new Refusal('START_AUTOMATION_FAILED', 'Extension automation did not start.', failure);
    if (!refusal) {
      if (this.#unconfirmed) this.#begin(true);
      return;
    }
    if (this.#unconfirmed) this.owner.send(refusal.replyTo('start_session'));
    this.end({ status: 'failed', error: failure?.error ?? refusal.message, code: failure?.code ?? 'ENVIRONMENT' });
  }

  #begin(confirmed: true | null): void {
    clearTimeout(this.#unconfirmed);
    this.#unconfirmed = undefined;
    this.owner.send({ type: 'status', status: 'running', session_id: this.id, start_automation_sent: confirmed });
    if (this.request.driver === 'bridge') void this.#drive();
  }

  async #drive(): Promise<void> {
    const session_id = this.id;
    this.#tab = new RemoteTab({
      sessionId: session_id,
      downloadDir: this.owner === this.extension ? undefined : this.host.downloadDir,
      send: (message) => {
        this.extension.send(message.type === 'action' ? { ...message, thought: this.#thought } : message);
      },
      close: async () => {},
    });
    const outcome = await this.host.runGoal({
      sessionId: session_id,
      request: this.request,
      goal: this.request.goal ?? '',
      tab: this.#tab,
      signal: this.#ending.signal,
      person: personAt((question, signal) => {
        this.owner.send({ type: 'question', session_id, ...question });
        return this.#question.wait(signal);
      }),
      show: (progress) => {
        if (this.isOver) return;
        this.#thought = progress.step?.thought;
        for (const peer of this.#watchers) peer.send({ type: 'progress', session_id, ...progress });
      },
    });
    if (this.isOver) return;
    const last = { step_number: 0, action: 'done', args: {}, options: {}, thought: outcome.answer, done: true };
    this.extension.send({ type: 'action', session_id, ...last });
    this.end(outcome);
  }
}
