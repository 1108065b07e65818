import type { Duplex } from 'node:stream';
import { unlessAborted } from '../../deadline.js';
import { BrowserError } from '../../errors.js';
import frames from '../../system/frames.cjs';
import type { Message } from './protocol.js';

type ParamsOf<Method> = Method extends (params: infer Params) => unknown ? Params : never;
type ResultOf<Method> = Method extends (params: never) => infer Result ? Result : never;

export type Handlers<Api> = {
  [Name in keyof Api]?: (
    params: ParamsOf<Api[Name]>,
    signal: AbortSignal,
  ) => ResultOf<Api[Name]> | Promise<ResultOf<Api[Name]>>;
};

type AnyHandler = (params: unknown, signal: AbortSignal) => unknown;

/** Calls in both directions over a stream. A handler's signal aborts when its caller cancels or is gone. */
export class Channel<Theirs, Ours> {
  readonly closed: Promise<void>;
  handlers: Handlers<Ours> = {};
  private lastId = 0;
  private readonly awaited = new Map<number, (answer: Message) => void>();
  private readonly serving = new Set<{ id?: number; controller: AbortController }>();

  constructor(
    private readonly stream: Duplex,
    /** What calls fail with once the other side is gone. */
    private readonly gone: () => BrowserError,
  ) {
    frames.readMessages<Message>(stream, (message) => this.receive(message));
    stream.on('error', () => {});
    this.closed = new Promise((resolve) => {
      stream.once('close', () => {
        for (const answer of this.awaited.values()) answer({ error: gone().toJSON() });
        for (const { controller } of this.serving) controller.abort(gone());
        resolve();
      });
    });
  }

  async call<Name extends keyof Theirs & string>(
    method: Name,
    params: ParamsOf<Theirs[Name]>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Theirs[Name]>> {
    signal?.throwIfAborted();
    const { answer, cancel } = this.request(method, params);
    try {
      return await unlessAborted(answer, signal);
    } finally {
      if (signal?.aborted) cancel();
    }
  }

  /** Sends a call. Its answer still comes after `cancel`, and says how the other side ended it. */
  request<Name extends keyof Theirs & string>(
    method: Name,
    params: ParamsOf<Theirs[Name]>,
  ): { answer: Promise<ResultOf<Theirs[Name]>>; cancel(): void } {
    if (this.stream.destroyed) throw this.gone();
    const id = ++this.lastId;
    const answer = new Promise<Message>((resolve) => this.awaited.set(id, resolve)).then(({ result, error }) => {
      this.awaited.delete(id);
      if (error) throw BrowserError.fromJSON(error);
      return result as ResultOf<Theirs[Name]>;
    });
    this.send({ id, method, params });
    return { answer, cancel: () => this.send({ cancel: id }) };
  }

  /** A call with no answer. It is written at once. */
  emit<Name extends keyof Theirs & string>(method: Name, params: ParamsOf<Theirs[Name]>): void {
    this.send({ method, params });
  }

  private send(message: Message): void {
    if (this.stream.writable) this.stream.write(frames.frame(message));
  }

  private receive(message: Message): void {
    if (message.method !== undefined) void this.serve(message.method, message);
    else if (message.id !== undefined) this.awaited.get(message.id)?.(message);
    for (const { id, controller } of message.cancel === undefined ? [] : this.serving) {
      if (id === message.cancel) controller.abort(new BrowserError('CANCELLED', 'Cancelled.'));
    }
  }

  private async serve(method: string, { id, params }: Message): Promise<void> {
    const call = { id, controller: new AbortController() };
    this.serving.add(call);
    try {
      const handler = (this.handlers as Record<string, AnyHandler | undefined>)[method];
      if (!handler) throw new BrowserError('UNSUPPORTED', `Unknown call: ${method}`);
      const result = await handler(params, call.controller.signal);
      if (id !== undefined) this.send({ id, result });
    } catch (error) {
      if (id !== undefined) this.send({ id, error: BrowserError.from(error).toJSON() });
    } finally {
      this.serving.delete(call);
    }
  }
}
