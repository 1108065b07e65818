import type { RunSubscriber } from '../agent/loop/events.js';
import type { TabRequest } from '../browser/engine.js';
import { BrowserError } from '../errors.js';
import type { StartedRun } from '../host/hooks.js';
import { type BridgeClient, bridgeLost } from './client.js';
import { type FromBridge, isOutcome, type Outcome } from './protocol.js';
import { RemoteTab } from './remote-tab.js';
import { outcomeOf, reasonFor, reportProgress } from './watching.js';

const WATCHDOG_SECONDS = 30;

/** A session that this process drives: its loop, model keys and secrets stay here. */
export class ClientSession {
  /** By the id of the run that each was opened for. */
  static readonly underWay = new Map<string, ClientSession>();

  readonly tab: RemoteTab;
  readonly #ending = new AbortController();
  readonly #unsubscribe: () => void;
  #confirmed = false;
  #watchdog?: NodeJS.Timeout;
  #outcome: Outcome = { status: 'completed' };

  private constructor(
    private readonly bridge: BridgeClient,
    private readonly id: string,
    downloadDir: string,
  ) {
    this.tab = new RemoteTab({
      sessionId: id,
      downloadDir,
      send: (message) => bridge.send(message),
      close: async () => this.#finish(),
    });
    this.#unsubscribe = bridge.on(
      (message) => this.#receive(message),
      () => this.#end(bridgeLost()),
    );
  }

  static async start(bridge: BridgeClient, request: TabRequest, browser: string | undefined): Promise<ClientSession> {
    const { run, scope, allowedDomains: allowed_domains } = request;
    const session_id = run?.id ?? crypto.randomUUID();
    const session = new ClientSession(bridge, session_id, request.downloadDir);
    try {
      const driver = scope === 'shared' ? 'commands' : 'client';
      const goal = run?.goal ?? 'A program is controlling this tab';
      const details = { goal, model: run?.model || undefined, max_steps: run?.maxSteps, browser, allowed_domains };
      const running = await bridge.request({ type: 'start_session', session_id, driver, ...details }, 'running');
      session.#confirmed = running.start_automation_sent === true;
    } catch (error) {
      session.#end(BrowserError.from(error));
      throw error;
    }
    if (!session.#confirmed) session.#startWatchdog();
    if (run) ClientSession.underWay.set(run.id, session);
    return session;
  }

  /** Shows the run's steps in the side panel. When either the run or the session ends, so does the other. */
  follow({ run, notify, abort }: StartedRun): RunSubscriber {
    if (run.verbose) {
      notify(this.#confirmed ? 'start_automation delivered to extension' : 'Warning: start_automation not confirmed');
    }
    this.#outcome = { status: 'cancelled', error: 'The run ended before its first step.' };
    const { signal } = this.#ending;
    const onEnded = (): void => abort(signal.reason);
    if (signal.aborted) onEnded();
    signal.addEventListener('abort', onEnded);
    return {
      ...reportProgress(run.goal, (progress) => {
        if (!signal.aborted) this.bridge.send({ type: 'progress', session_id: this.id, ...progress });
      }),
      onEnd: (outcome): void => {
        signal.removeEventListener('abort', onEnded);
        this.#outcome = outcomeOf(outcome);
      },
    };
  }

  #startWatchdog(): void {
    const advice = 'Check: extension connected? side panel stopped? sessions=0?';
    const error = new BrowserError('ENVIRONMENT', `No automation steps in ${WATCHDOG_SECONDS}s\n  ${advice}`);
    this.#watchdog = setTimeout(() => {
      this.#outcome = { status: 'failed', error: error.message };
      this.#finish(error);
    }, WATCHDOG_SECONDS * 1000);
  }

  #receive(message: FromBridge): void {
    if (!('session_id' in message) || message.session_id !== this.id) return;
    if (isOutcome(message)) {
      this.#end(reasonFor(message));
    } else if (message.type === 'observation' || message.type === 'frame') {
      clearTimeout(this.#watchdog);
      this.tab.receive(message);
    }
  }

  #finish(reason = new BrowserError('CANCELLED', 'The session is closed.')): void {
    if (this.#ending.signal.aborted) return;
    this.bridge.send({ type: 'finish_session', session_id: this.id, ...this.#outcome });
    this.#end(reason);
  }

  #end(reason: BrowserError): void {
    clearTimeout(this.#watchdog);
    this.#unsubscribe();
    ClientSession.underWay.delete(this.id);
    this.tab.end(reason);
    this.#ending.abort(reason);
  }
}
