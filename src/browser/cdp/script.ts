// Calls into the page layer's script, and tells it what only the protocol can see.
import type { Protocol } from 'devtools-protocol';
import { BrowserError, messageOf } from '../../errors.js';
import { DocumentGone } from '../../page/driver.js';
import { PAGE_SCRIPT_GLOBAL } from '../../page/injected/protocol.js';
import { PAGE_SCRIPT } from '../../page/scripts.generated.js';
import { type Frame, type Frames, WORLD, type World } from './frames.js';
import type { Session } from './session.js';

const CONTEXT_GONE =
  /context|navigated or closed|frame|session|target closed|object with given id|promise was collected/i;
const HEARD = /^(click|dblclick|contextmenu|wheel|(mouse|pointer)(down|up)|key(down|press|up))$/;
const NO_SCRIPT = 'no script';
/** Chrome hands out no more nodes than this at a time without slowing a look noticeably. */
const MAX_PROBES = 2000;

let groups = 0;

export function asGone(error: unknown): never {
  throw CONTEXT_GONE.test(messageOf(error)) && !(error instanceof BrowserError)
    ? new DocumentGone(messageOf(error))
    : error;
}

export function describeException({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return (
    exception?.description ?? (exception && 'value' in exception ? `${text} ${JSON.stringify(exception.value)}` : text)
  );
}

/** The script in one document. */
export class FrameScript {
  private readonly session: Session;

  private constructor(
    private readonly frame: Frame,
    private readonly world: World,
  ) {
    this.session = frame.session;
  }

  static async in(frame: Frame | undefined): Promise<FrameScript> {
    if (!frame) throw new DocumentGone('The frame is gone.');
    if (frame.world) return new FrameScript(frame, frame.world);
    const { executionContextId: id } = await frame.session
      .send('Page.createIsolatedWorld', { frameId: frame.id, worldName: WORLD })
      .catch(asGone);
    frame.world ??= { id, told: new Set() };
    return new FrameScript(frame, frame.world);
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    // One string crosses the protocol faster than a tree of values does.
    const body = `const result = script[method](...JSON.parse(args));
      return result instanceof Promise ? result.then(JSON.stringify) : JSON.stringify(result);`;
    const { value } = await this.run('method, args', body, [{ value: method }, { value: JSON.stringify(args) }]);
    return value === undefined ? undefined : JSON.parse(value);
  }

  async reveal(frames: Frames): Promise<void> {
    const unknown = frames.childrenOf(this.frame.id).filter(({ id }) => !this.world.told.has(id));
    await Promise.all([
      this.revealListeners(frames).catch(asGone),
      ...unknown.map(({ id }) => this.inGroup((group) => this.revealFrame(id, group))),
    ]);
  }

  openShadowRoots(): Promise<boolean> {
    return this.inGroup(async (objectGroup) => {
      const { objectId = '' } = await this.run(
        '',
        `return script.takeSuspectedHosts().slice(0, ${MAX_PROBES})`,
        [],
        objectGroup,
      );
      const { result } = await this.session.send('Runtime.getProperties', { objectId, ownProperties: true });
      const open = async (host: string): Promise<boolean> => {
        const { node } = await this.session.send('DOM.describeNode', { objectId: host, depth: 0, pierce: true });
        const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed');
        if (root)
          await this.run('root', 'script.noteShadowRoot(root)', [
            await this.nodeArgument(root.backendNodeId, objectGroup),
          ]);
        return root !== undefined;
      };
      const hosts = result.flatMap(({ value }) => (value?.subtype === 'node' && value.objectId) || []);
      return (await Promise.all(hosts.map(open))).includes(true);
    });
  }

  setFiles(elementId: number, files: string[]): Promise<void> {
    return this.inGroup(async (group) => {
      const { objectId } = await this.run('id', 'return script.element(id)', [{ value: elementId }], group);
      await this.session.send('DOM.setFileInputFiles', { files, objectId });
    });
  }

  idOf(backendNodeId: number): Promise<number> {
    return this.inGroup(
      async (group) =>
        (await this.run('node', 'return script.idOf(node)', [await this.nodeArgument(backendNodeId, group)])).value,
    );
  }

  /** Runs a function body, in which `script` is the page script. */
  async run(
    parameters: string,
    body: string,
    args: Protocol.Runtime.CallArgument[],
    objectGroup?: string,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const { id, uniqueId } = this.world;
    const functionDeclaration = `function (${parameters}) { const script = globalThis.${PAGE_SCRIPT_GLOBAL}; if (!script) return '${NO_SCRIPT}'; ${body} }`;
    const context = uniqueId ? { uniqueContextId: uniqueId } : { executionContextId: id };
    const { result, exceptionDetails } = await this.session
      .send('Runtime.callFunctionOn', {
        functionDeclaration,
        arguments: args,
        awaitPromise: true,
        objectGroup,
        ...context,
      })
      .catch((error) => {
        if (this.frame.world === this.world && /Cannot find context|uniqueContextId not found/.test(messageOf(error)))
          this.frame.world = undefined;
        return asGone(error);
      });
    if (exceptionDetails) throw new Error(describeException(exceptionDetails).split('\n')[0]);
    if (result.value !== NO_SCRIPT) return result;
    // A frame's first, empty document gets no scripts of ours.
    const installed = await this.session
      .send('Runtime.evaluate', { expression: PAGE_SCRIPT, contextId: id })
      .catch(asGone);
    if (installed.exceptionDetails) throw new Error(describeException(installed.exceptionDetails));
    return this.run(parameters, body, args, objectGroup);
  }

  private inGroup<Value>(work: (objectGroup: string) => Promise<Value>): Promise<Value> {
    const objectGroup = `${WORLD}${groups++}`;
    const release = (): void => this.session.notify('Runtime.releaseObjectGroup', { objectGroup });
    return work(objectGroup).catch(asGone).finally(release);
  }

  private async nodeArgument(backendNodeId: number, objectGroup?: string): Promise<Protocol.Runtime.CallArgument> {
    const { object } = await this.session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: this.world.id,
      objectGroup,
    });
    return { objectId: object.objectId };
  }

  private async revealFrame(frameId: string, group: string): Promise<void> {
    // The frame may have been removed since it was listed.
    const owner = await this.session.send('DOM.getFrameOwner', { frameId }).catch(() => undefined);
    if (!owner) return;
    await this.run('owner, id', 'script.noteFrame(owner, id)', [
      await this.nodeArgument(owner.backendNodeId, group),
      { value: frameId },
    ]);
    this.world.told.add(frameId);
  }

  /**
   * Asking an isolated world's `document` for listeners corrupts the renderer, which then crashes. This one has no
   * object group, so Chrome leaves the handlers out, which is much quicker.
   */
  private async mainWorldDocument(): Promise<Protocol.Runtime.RemoteObject> {
    const { frame, world, session } = this;
    const contextId = frame.parentId ? world.id : undefined;
    const { result } = await session.send('Runtime.evaluate', { expression: 'document', contextId });
    if (!frame.parentId) return result;
    const { node } = await session.send('DOM.describeNode', { objectId: result.objectId });
    return (await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId })).object;
  }

  /** The listeners in this document, its shadow roots, and the frames in it that share its process. */
  private async listeners(): Promise<Protocol.DOMDebugger.EventListener[]> {
    const { world, session } = this;
    world.document ??= (await this.mainWorldDocument()).objectId;
    return (
      await session.send('DOMDebugger.getEventListeners', { objectId: world.document ?? '', depth: -1, pierce: true })
    ).listeners;
  }

  private async revealListeners(frames: Frames): Promise<void> {
    const { told } = this.world;
    const news = new Map<number | undefined, string[]>();
    for (const { backendNodeId, type } of await this.listeners()) {
      if (!HEARD.test(type) || told.has(`${backendNodeId} ${type}`) || news.size >= MAX_PROBES) continue;
      told.add(`${backendNodeId} ${type}`);
      news.set(backendNodeId, [...(news.get(backendNodeId) ?? []), type]);
    }
    if (news.size === 0) return;
    // An inner frame's node, once touched from here, would belong to this frame's classes and fail `instanceof` there.
    const inner = frames.childrenOf(this.frame.id).filter(({ session }) => session === this.session);
    const theirs = await Promise.all(
      inner.map((frame) =>
        FrameScript.in(frame)
          .then((script) => script.listeners())
          .catch(() => []),
      ),
    );
    for (const { backendNodeId } of theirs.flat()) news.delete(backendNodeId);
    await this.inGroup(async (group) => {
      // A node may have been removed meanwhile.
      const nodes = await Promise.all(
        [...news.keys()].map((id) => this.nodeArgument(id ?? 0, group).catch(() => ({ value: null }))),
      );
      const body = 'nodes.forEach((node, index) => node && script.noteListeners(node, types[index]))';
      await this.run('types, ...nodes', body, [{ value: [...news.values()] }, ...nodes]);
    });
  }
}
