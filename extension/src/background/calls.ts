import { MAX_MESSAGE_BYTES } from '../../../src/bridge/handshake.js';
import type { Incoming, ToBridge } from '../../../src/bridge/protocol.js';
import { BrowserError } from '../../../src/errors.js';
import type { Action } from '../../../src/page/actions.js';
import type { CallOptions, Tab } from '../../../src/page/tab.js';
import { log } from '../shared.js';
import type { HeldTab } from '../tabs/hold.js';

type Observation = Incoming<'observation'>;

/** The far end of `RemoteTab`: runs each `action` on the tab, and replies with an `observation`. */
export class CallServer {
  readonly #underWay = new Map<number, AbortController>();
  #stopScreencast?: Promise<() => Promise<void>>;

  constructor(
    private readonly sessionId: string,
    private readonly held: Promise<HeldTab>,
    private readonly send: (text: string) => void,
  ) {}

  get isIdle(): boolean {
    return this.#underWay.size === 0;
  }

  async serve(message: Incoming<'action'>): Promise<void> {
    const { step_number, action } = message;
    const reply: Observation = { type: 'observation', session_id: this.sessionId, step_number };
    const controller = new AbortController();
    this.#underWay.set(step_number, controller);
    try {
      const result = await this.#run(message, { ...message.options, signal: controller.signal });
      const { url, title } = (result ?? {}) as Pick<Observation, 'url' | 'title'>;
      const files = (await this.held).downloads.takeNamedIn(result);
      this.send(withinLimit(JSON.stringify({ ...reply, url, title, result, files })));
      log('PraisonAI', `Step ${step_number}: ${action}`);
    } catch (error) {
      const failure = BrowserError.from(error).toJSON();
      this.send(JSON.stringify({ ...reply, failure }));
      log('PraisonAI', `Step ${step_number}: ${action} failed (${failure.code})`);
    } finally {
      this.#underWay.delete(step_number);
    }
  }

  abort(stepNumber: number): void {
    this.#underWay.get(stepNumber)?.abort(new BrowserError('CANCELLED', 'Cancelled.'));
  }

  abortAll(): void {
    for (const stepNumber of this.#underWay.keys()) this.abort(stepNumber);
  }

  async #run({ action, args }: Incoming<'action'>, call: CallOptions): Promise<unknown> {
    const { tab } = await this.held;
    if (action === 'screencast') return this.#screencast(tab, args.on === true);
    return action === 'observe' ? tab.observe(args, call) : tab.perform({ ...args, action } as Action, call);
  }

  async #screencast(tab: Tab, on: boolean): Promise<void> {
    const running = this.#stopScreencast;
    const post = (message: ToBridge): void => this.send(JSON.stringify(message));
    this.#stopScreencast = on
      ? (running ?? tab.screencast((frame) => post({ type: 'frame', session_id: this.sessionId, frame })))
      : undefined;
    if (on) await this.#stopScreencast;
    else await (await running)?.();
  }
}

function withinLimit(text: string): string {
  // Measuring costs a copy, and no character takes more than three bytes.
  if (text.length * 3 <= MAX_MESSAGE_BYTES || new Blob([text]).size <= MAX_MESSAGE_BYTES) return text;
  throw new BrowserError(
    'FAILED',
    `The result is larger than the ${MAX_MESSAGE_BYTES >> 20} MiB that the bridge carries. Ask for a part, or use --engine cdp.`,
  );
}
