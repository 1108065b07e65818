// A page's frames, across the sessions of its processes, and the navigations that they go through.
import type { Protocol } from 'devtools-protocol';
import type { FrameInfo, PageEvent } from '../../page/driver.js';
import type { Session } from './session.js';

export const WORLD = 'praisonai';

export interface World {
  id: number;
  /** Ids are used again by a new process; this is not. */
  uniqueId?: string;
  /** The id of its `document` object. */
  document?: string;
  /** Nodes and frames that its script has been told of. */
  told: Set<string>;
}

export interface Frame extends FrameInfo {
  session: Session;
  world?: World;
  /** The navigation that has begun and not yet committed. */
  navigation?: { requestId?: string; status?: number; failure?: string };
}

export class Frames {
  private readonly byId = new Map<string, Frame>();

  constructor(private readonly emit: (event: PageEvent) => void) {}

  get main(): Frame {
    return this.all()[0] as Frame;
  }

  get(id: string): Frame | undefined {
    return this.byId.get(id);
  }

  all(parentId?: string): Frame[] {
    return this.childrenOf(parentId).flatMap((frame) => [frame, ...this.all(frame.id)]);
  }

  childrenOf(parentId: string | undefined): Frame[] {
    return [...this.byId.values()].filter((frame) => frame.parentId === parentId);
  }

  add(session: Session, id: string, parentId: string | undefined, url?: string): Frame {
    const frame = this.byId.get(id) ?? { id, parentId, url: 'about:blank', session };
    if (frame.session !== session) frame.world = undefined;
    Object.assign(frame, { session, url: url || frame.url, parentId: parentId ?? frame.parentId });
    this.byId.set(id, frame);
    return frame;
  }

  addTree(session: Session, { frame, childFrames = [] }: Protocol.Page.FrameTree): void {
    this.add(session, frame.id, frame.parentId, urlOf(frame));
    for (const child of childFrames) this.addTree(session, child);
  }

  follow(session: Session): void {
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.add(session, frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      // On a swap the frame lives on in another process, without its children.
      this.removeChildren(frameId, reason === 'swap' ? session : undefined);
      if (reason !== 'swap') this.remove(frameId);
    });
    session.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
      if (disposition === 'currentTab') this.start(frameId, url);
      else if (disposition !== 'download') this.emit({ type: 'popupRequested' });
    });
    session.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
      if (!/sameDocument/i.test(navigationType)) this.start(frameId, url);
    });
    session.on('Page.frameNavigated', ({ frame, type }) => this.commit(session, frame, type));
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      const frame = this.byId.get(frameId);
      if (frame) frame.url = url;
      if (!frame?.navigation?.requestId) this.end(frameId);
    });
    session.on('Page.frameStoppedLoading', ({ frameId }) => this.end(frameId));
    session.on('Network.requestWillBeSent', ({ requestId, frameId = '', type }) => {
      const frame = this.byId.get(frameId);
      if (frame?.navigation && type === 'Document') frame.navigation = { requestId };
    });
    session.on('Network.responseReceived', ({ requestId, response, type }) => {
      const navigation = type === 'Document' ? this.navigatingWith(requestId)?.navigation : undefined;
      if (navigation) navigation.status = response.status;
    });
    session.on('Network.loadingFailed', ({ requestId, errorText, type }) => {
      const navigation = type === 'Document' ? this.navigatingWith(requestId)?.navigation : undefined;
      if (!navigation) return;
      navigation.failure = errorText;
      // Chrome drops the navigation when it hands a good response to its download manager.
      if (/^20[0-36]$/.test(String(navigation.status)) && errorText === 'net::ERR_ABORTED')
        this.emit({ type: 'downloadRequested' });
    });
    session.on('Runtime.executionContextCreated', ({ context: { id, uniqueId, name, auxData } }) => {
      const frame = name === WORLD ? this.byId.get(auxData?.frameId) : undefined;
      if (frame && frame.world?.id !== id) frame.world = { id, uniqueId, told: new Set() };
    });
    const dropWorlds = (id?: number): void => {
      for (const frame of this.byId.values())
        if (frame.session === session && (id === undefined || frame.world?.id === id)) frame.world = undefined;
    };
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => dropWorlds(executionContextId));
    session.on('Runtime.executionContextsCleared', () => dropWorlds());
  }

  private navigatingWith(requestId: string): Frame | undefined {
    return [...this.byId.values()].find(({ navigation }) => navigation?.requestId === requestId);
  }

  private start(frameId: string, url: string): void {
    const frame = this.byId.get(frameId);
    if (!frame || /^(javascript|mailto|tel|sms):/.test(url)) return;
    frame.navigation = {};
    frame.navigatingTo = url;
    this.emit({ type: 'navigationStarted', frameId, url });
  }

  end(frameId: string): void {
    const frame = this.byId.get(frameId);
    if (!frame?.navigation) return;
    frame.navigation = frame.navigatingTo = undefined;
    this.emit({ type: 'navigationEnded', frameId });
  }

  private commit(session: Session, payload: Protocol.Page.Frame, type: Protocol.Page.NavigationType): void {
    const { id, parentId, mimeType, unreachableUrl } = payload;
    // A page from the back/forward cache, or one that was prerendered, may have another main frame.
    if (!parentId && !this.byId.has(id)) this.byId.clear();
    if (type === 'Navigation') this.removeChildren(id);
    const frame = this.add(session, id, parentId, urlOf(payload));
    const { status, failure = 'the page could not be loaded' } = frame.navigation ?? {};
    frame.navigation = frame.navigatingTo = undefined;
    this.emit({ type: 'committed', frameId: id, url: frame.url, status, mimeType, failure: unreachableUrl && failure });
  }

  private removeChildren(frameId: string, onlyOf?: Session): void {
    for (const child of this.childrenOf(frameId)) if (!onlyOf || child.session === onlyOf) this.remove(child.id);
  }

  private remove(frameId: string): void {
    this.removeChildren(frameId);
    this.end(frameId);
    this.byId.delete(frameId);
  }
}

function urlOf({ url, urlFragment = '', unreachableUrl }: Protocol.Page.Frame): string {
  return unreachableUrl ?? (url === ':' ? '' : url + urlFragment);
}
