// Puts the guard's questions to the user by elicitation. The protocol has the server end the call with its question,
// and the client call again with the answer. The work itself only pauses, so nothing in a batch is done twice.
import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';

/** A client may drop a question, and the calls behind it must not wait for ever. */
const PATIENCE_MS = 300_000;

type Request = ServerContext['mcpReq'];
type Reply = CallToolResult | InputRequiredResult;

/** One tool call, over however many requests its questions take. */
export class Call {
  private static readonly paused = new Map<string, Call>();
  private readonly cancelling = new AbortController();
  private reply = Promise.withResolvers<Reply>();
  private answer?: (yes: boolean) => void;

  constructor(private readonly canAsk: boolean) {}

  /** Goes on with the call that this request answers a question of. */
  static resume(request: Request): Promise<Reply> | undefined {
    const state = request.requestState<string>();
    if (state === undefined) return undefined;
    const call = Call.paused.get(state);
    if (!call)
      return Promise.resolve({
        isError: true,
        content: [{ type: 'text', text: 'The answer came too late, so that action was not run.' }],
      });
    call.reply = Promise.withResolvers();
    call.answer?.((request.inputResponses?.allow as { action?: string } | undefined)?.action === 'accept');
    return call.replyTo(request);
  }

  get signal(): AbortSignal {
    return this.cancelling.signal;
  }

  async replyTo({ signal }: Request): Promise<Reply> {
    const cancel = (): void => this.cancelling.abort(signal.reason);
    signal.addEventListener('abort', cancel);
    return this.reply.promise.finally(() => signal.removeEventListener('abort', cancel));
  }

  finish(result: CallToolResult): void {
    this.reply.resolve(result);
  }

  /** Gives nothing if the client cannot ask its user. */
  async ask(question: string): Promise<boolean | undefined> {
    if (!this.canAsk) return undefined;
    const requestState = crypto.randomUUID();
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const timer = setTimeout(resolve, PATIENCE_MS, false).unref();
    this.answer = resolve;
    Call.paused.set(requestState, this);
    const allow = inputRequired.elicit({
      message: `Allow the browser to ${question}?`,
      requestedSchema: { type: 'object', properties: {} },
    });
    this.reply.resolve(inputRequired({ inputRequests: { allow }, requestState }));
    return promise.finally(() => {
      clearTimeout(timer);
      Call.paused.delete(requestState);
    });
  }
}
