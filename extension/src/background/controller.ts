import { runAgent } from '../../../src/agent/loop/loop.js';
import {
  type Answer,
  EXTENSION_BUSY,
  type FromBridge,
  isOutcome,
  type Outcome,
  type ToBridge,
} from '../../../src/bridge/protocol.js';
import { OpenQuestion, outcomeOf, personAt, reasonFor, reportProgress } from '../../../src/bridge/watching.js';
import { BrowserError } from '../../../src/errors.js';
import { type LinkStatus, log, type RunView, readSettings, type Settings } from '../shared.js';
import { type HeldTab, holdTab, type TabChoice } from '../tabs/hold.js';
import { releaseLeftovers } from '../tabs/marks.js';
import { findBuiltInModel } from './built-in-model.js';
import { CallServer } from './calls.js';
import type { Connection } from './connection.js';
import { RunDisplay, show } from './display.js';

/** Page commands have no last one, so their tab is let go of after this long without any. */
const COMMANDS_IDLE_MS = 15 * 60_000;

interface Session {
  origin: RunView['origin'];
  held: Promise<HeldTab>;
  display: RunDisplay;
  /** For a session that the bridge holds. */
  remote?: { id: string; calls: CallServer };
  /** For a goal that runs in this worker. */
  local?: { ending: AbortController; question: OpenQuestion };
  idle?: ReturnType<typeof setTimeout>;
}

/** Holds the one session that the extension serves at a time, whether the bridge or the panel began it. */
export class Controller {
  #session?: Session;
  /** A tab takes one debugger, so each session waits until the last has let go. */
  #released: Promise<unknown> = releaseLeftovers();

  constructor(private readonly connection: Connection) {}

  onLinkStatus(link: LinkStatus): void {
    show({ link });
    if (link.state === 'connected' || !this.#session?.remote) return;
    this.#finish({ status: 'cancelled', error: 'The connection to the bridge was lost.' });
  }

  onBridgeMessage(message: FromBridge): void {
    if (message.type === 'start_automation') void this.#serve(message);
    else if (message.type === 'reload') chrome.runtime.reload();
    else if (message.type === 'error' && message.request === 'start_session') show({ notice: message.error });
    else if ('session_id' in message) this.#onSessionMessage(message);
  }

  async start(goal: string, tabId: number | undefined): Promise<void> {
    const [settings] = await Promise.all([readSettings(), this.connection.ensure()]);
    if (this.#isBusy) return show({ notice: EXTENSION_BUSY });
    if (settings.preferBridge && this.connection.status.state === 'connected') {
      const { maxSteps: max_steps, confirmActions: confirm } = settings;
      this.#send({ type: 'start_session', goal, max_steps, confirm, tab_id: tabId });
    } else {
      await this.#runHere(goal, tabId, settings);
    }
  }

  stop(): void {
    this.#end({ status: 'stopped', error: 'Stopped from the side panel.' });
  }

  answer(answer: Answer): void {
    const { remote, local, display } = this.#session ?? {};
    display?.ask(undefined);
    local?.question.answer(answer);
    if (remote) this.#send({ type: 'answer', session_id: remote.id, ...answer });
  }

  get #isBusy(): boolean {
    const session = this.#session;
    return session !== undefined && !(session.origin === 'commands' && session.remote?.calls.isIdle);
  }

  #send(message: ToBridge): void {
    this.connection.send(JSON.stringify(message));
  }

  #onSessionMessage(message: Extract<FromBridge, { session_id: string }>): void {
    const session = this.#session;
    if (session?.remote?.id !== message.session_id) return;
    if (isOutcome(message)) this.#finish(message);
    else if (message.type === 'progress') session.display.progress(message);
    else if (message.type === 'question') session.display.ask({ kind: message.kind, text: message.text });
    else if (message.type === 'abort') session.remote.calls.abort(message.step_number);
    else if (message.type === 'action' && !message.done) {
      clearTimeout(session.idle);
      void session.remote.calls.serve(message).then(() => this.#startIdling(session));
    }
  }

  #startIdling(session: Session): void {
    if (session !== this.#session || session.origin !== 'commands') return;
    clearTimeout(session.idle);
    session.idle = setTimeout(() => this.#end({ status: 'completed' }), COMMANDS_IDLE_MS);
  }

  #open(goal: string, origin: RunView['origin'], choice: TabChoice): Session {
    this.#end({ status: 'cancelled', error: 'Another session took over the extension.' });
    const onLost = (outcome: Outcome): void => {
      if (this.#session === session) this.#end(outcome);
    };
    const held = this.#released.then(() => holdTab({ ...choice, pinned: origin !== 'commands', onLost }));
    const session: Session = { origin, held, display: new RunDisplay(goal, origin) };
    this.#session = session;
    return session;
  }

  async #serve(request: Extract<FromBridge, { type: 'start_automation' }>): Promise<void> {
    const { session_id, goal, driver, from_panel, tab_id: tabId, allowed_domains: allowedDomains } = request;
    if (this.#session?.local) return this.#send({ type: 'automation_started', session_id, busy: true });
    const origin = from_panel ? 'panel' : driver === 'commands' ? 'commands' : 'client';
    const session = this.#open(goal, origin, { tabId, allowedDomains });
    const calls = new CallServer(session_id, session.held, (text) => this.connection.send(text));
    session.remote = { id: session_id, calls };
    this.connection.setInSession(true);
    const failure = await session.held.then(
      () => undefined,
      (error) => BrowserError.from(error).toJSON(),
    );
    this.#send({ type: 'automation_started', session_id, failure });
  }

  async #runHere(goal: string, tabId: number | undefined, settings: Settings): Promise<void> {
    const session = this.#open(goal, 'panel', { tabId });
    const { display } = session;
    const local = { ending: new AbortController(), question: new OpenQuestion() };
    session.local = local;
    const run = async (): Promise<Outcome> => {
      const [{ tab }, model] = await Promise.all([session.held, findBuiltInModel(settings.fallbackToBuiltIn)]);
      const outcome = await runAgent({
        goal,
        tab,
        model,
        maxSteps: settings.maxSteps,
        confirm: settings.confirmActions,
        signal: local.ending.signal,
        subscribers: [reportProgress(goal, (progress) => display.progress(progress))],
        person: personAt((question, signal) => {
          display.ask(question);
          return local.question.wait(signal);
        }),
      });
      return outcomeOf(outcome);
    };
    const outcome = await run().catch((error): Outcome => ({ status: 'failed', ...BrowserError.from(error).toJSON() }));
    if (this.#session === session) this.#finish(outcome);
  }

  /** Ends the session from this side. It does not wait for the bridge: a person who says stop means now. */
  #end(outcome: Outcome): void {
    const remote = this.#session?.remote;
    const type = outcome.status === 'stopped' ? 'stop_session' : 'cancel_session';
    if (remote) this.#send({ type, session_id: remote.id, reason: outcome.error, code: outcome.code });
    this.#finish(outcome);
  }

  #finish(outcome: Outcome): void {
    const session = this.#session;
    if (!session) return;
    this.#session = undefined;
    log('PraisonAI', `Session ${outcome.status}`);
    clearTimeout(session.idle);
    session.local?.ending.abort(reasonFor(outcome));
    session.remote?.calls.abortAll();
    session.display.end(outcome);
    this.connection.setInSession(false);
    this.#released = session.held.then((held) => held.release()).catch(() => {});
  }
}
