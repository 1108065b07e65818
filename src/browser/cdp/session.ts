import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { CdpTransport } from './transport.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** One target's side of a transport, with the protocol's types. */
export class Session {
  onEnd?: () => void;
  private readonly handlers = new Map<string, ((params: never) => void)[]>();
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly stopListening: () => void;
  private endedBy: Error | undefined;

  constructor(
    private readonly transport: CdpTransport,
    readonly id: string | undefined,
  ) {
    this.stopListening = transport.on((method, params, sessionId) => {
      if (sessionId === id) for (const handler of this.handlers.get(method) ?? []) handler(params as never);
    });
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return new Promise((resolve, reject) => {
      if (this.endedBy) return reject(this.endedBy);
      // Chrome never answers the calls of a session that has ended.
      this.waiting.add(reject);
      (this.transport.send(method, params, this.id) as Promise<Commands[Method]['returnType']>)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  /** For a call whose target may be gone by the time that it arrives, which is no loss. */
  notify<Method extends keyof Commands>(method: Method, ...params: Commands[Method]['paramsType']): void {
    this.send(method, ...params).catch(() => {});
  }

  on<Name extends keyof Events>(name: Name, handler: (...params: Events[Name]) => void): () => void {
    const own = handler as unknown as (params: never) => void;
    this.handlers.set(name, [...(this.handlers.get(name) ?? []), own]);
    return () => this.handlers.set(name, this.handlers.get(name)?.filter((each) => each !== own) ?? []);
  }

  /** Enables a domain, and gives the news of this kind that Chrome repeats to whoever does so, before it answers. */
  async catchUp<Name extends keyof Events>(
    enable: 'Inspector.enable' | 'Preload.enable',
    name: Name,
  ): Promise<Events[Name][]> {
    const news: Events[Name][] = [];
    const stop = this.on(name, (...params) => news.push(params));
    await this.send(enable).finally(stop);
    return news;
  }

  async hasCrashed(): Promise<boolean> {
    return (await this.catchUp('Inspector.enable', 'Inspector.targetCrashed')).length > 0;
  }

  [Symbol.dispose] = (): void => this.end(new Error('The session was for one task.'));

  child(id: string): Session {
    return new Session(this.transport, id);
  }

  end(reason: Error): void {
    this.endedBy ??= reason;
    this.stopListening();
    this.onEnd?.();
    for (const reject of this.waiting) reject(reason);
    this.waiting.clear();
  }
}
