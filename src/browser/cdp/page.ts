import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../errors.js';
import { Backlog } from '../../page/backlog.js';
import { DocumentGone, type FrameInfo, type PageDriver, type PageEvent, type Unsubscribe } from '../../page/driver.js';
import { Emitter } from '../../page/events.js';
import type { PageScript } from '../../page/injected/index.js';
import type { RequestRules } from '../../page/request-rules.js';
import { ACTIVITY_HOOK, PAGE_SCRIPT } from '../../page/scripts.generated.js';
import { navigationFailure } from '../../page/watch.js';
import { Documents } from './documents.js';
import { Frames, WORLD } from './frames.js';
import { Input } from './input.js';
import { fenceWorker, intercept } from './interception.js';
import { relayEvents } from './page-events.js';
import { pdfNameOf, readPdf } from './pdf-viewer.js';
import * as pixels from './pixels.js';
import { FrameScript } from './script.js';
import { Session } from './session.js';
import type { CdpTransport } from './transport.js';
import { evaluate } from './values.js';

const BODY_BUFFER_BYTES = 20_000_000;

export interface CdpPageOptions {
  transport: CdpTransport;
  id: string;
  /** Absent when the transport is the page's own. */
  sessionId?: string;
  /** Saves a PDF that the tab shows, and gives its path. */
  saveFile?: (base64: string, name: string, folder: string | undefined) => Promise<string>;
  requests: RequestRules;
}

export function pageCrashed(): BrowserError {
  return new BrowserError('BROWSER_LOST', 'The page crashed, and what was in it is lost. Navigate to load it again.');
}

export class CdpPage extends Input implements PageDriver {
  readonly id: string;
  readonly backlog: Backlog = new Backlog();
  readonly emulatesDevices = true;
  private readonly events = new Emitter<PageEvent>();
  private readonly tree = new Frames((event) => this.emit(event));
  private readonly sessions = new Map<string | undefined, Session>();
  private readonly workers = new Map<string, Session>();
  private promptDefault: string | undefined;
  private isClosed = false;
  private readonly documents = new Documents((event) => this.emit(event));

  private constructor(private readonly options: CdpPageOptions) {
    super(new Session(options.transport, options.sessionId));
    this.id = options.id;
    this.session.on('Page.javascriptDialogOpening', ({ defaultPrompt }) => {
      this.promptDefault = defaultPrompt;
    });
    this.session.on('Inspector.targetCrashed', () => this.emit({ type: 'closed', error: pageCrashed() }));
  }

  /** `onCreated` gets the page before it is ready, so that its owner can say if it closes meanwhile. */
  static async attach(options: CdpPageOptions, onCreated?: (page: CdpPage) => void): Promise<CdpPage> {
    const page = new CdpPage(options);
    onCreated?.(page);
    await page.prepare(page.session);
    return page;
  }

  /** Also for the owner, who alone knows of popups, downloads and closing. */
  emit(event: PageEvent): void {
    if (this.isClosed) return;
    this.isClosed = event.type === 'closed';
    this.backlog.note(event);
    this.events.emit(event);
    if (event.type === 'closed')
      for (const session of [...this.sessions.values(), ...this.workers.values()]) session.end(event.error);
    if (event.type === 'committed' && event.mimeType === 'application/pdf' && event.frameId === this.tree.main.id)
      this.offerPdf(event.url);
  }

  on(listener: (event: PageEvent) => void): Unsubscribe {
    return this.events.on(listener);
  }

  frames(): FrameInfo[] {
    return this.tree.all();
  }

  async call<Method extends keyof PageScript>(
    frameId: string,
    method: Method,
    ...args: Parameters<PageScript[Method]>
  ): Promise<Awaited<ReturnType<PageScript[Method]>>> {
    return (await (await this.scriptIn(frameId)).call(method, args)) as Awaited<ReturnType<PageScript[Method]>>;
  }

  async reveal(frameId: string): Promise<void> {
    await (await this.scriptIn(frameId)).reveal(this.tree);
  }

  async openShadowRoots(frameId: string): Promise<boolean> {
    return (await this.scriptIn(frameId)).openShadowRoots();
  }

  evaluate(code: string): Promise<unknown> {
    return evaluate(this.session, code);
  }

  async addStartScript(source: string): Promise<() => Promise<unknown>> {
    const { identifier } = await this.session.send('Page.addScriptToEvaluateOnNewDocument', { source });
    return () => this.session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier });
  }

  async navigate(url: string): Promise<void> {
    const download = this.events.next(({ type }) => ['download', 'committed', 'closed'].includes(type) || undefined);
    let certificateFault: string | undefined;
    const stop = this.on((event) => {
      if (event.type === 'blocked') certificateFault = event.certificateFault;
    });
    const stopDriving = this.documents.drive();
    const { errorText, isDownload } = await this.session
      .send('Page.navigate', { url })
      .finally(stop)
      .finally(stopDriving);
    // Chrome calls a navigation aborted when it is we who refuse the certificate.
    if (errorText && certificateFault) throw navigationFailure(url, certificateFault);
    const isShown = !errorText || /HTTP_RESPONSE_CODE_FAILURE|ERR_ABORTED/.test(errorText);
    if (isDownload) await download;
    // An error page is on its way, and the next action must not be cut short by it.
    if (this.tree.main.navigation) await this.navigationOver();
    if (!isShown) throw navigationFailure(url, errorText);
  }

  async reload(): Promise<void> {
    await Promise.all([this.navigationOver(), this.session.send('Page.reload', {})]);
  }

  async traverse(delta: 1 | -1): Promise<boolean> {
    const { currentIndex, entries } = await this.session.send('Page.getNavigationHistory');
    const entry = entries[currentIndex + delta];
    if (!entry) return false;
    const { promise: withinDocument, resolve } = Promise.withResolvers<unknown>();
    const stop = this.session.on('Page.navigatedWithinDocument', resolve);
    const arrived = Promise.race([withinDocument, this.navigationOver(true)]);
    await Promise.all([arrived, this.session.send('Page.navigateToHistoryEntry', { entryId: entry.id })]).finally(stop);
    return true;
  }

  async setFiles(frameId: string, elementId: number, paths: string[]): Promise<void> {
    await (await this.scriptIn(frameId)).setFiles(elementId, paths);
  }

  interceptFileChooser(onOpen: (frameId: string, elementId: number) => void): Unsubscribe {
    const sessions = [...this.sessions.values()];
    const intercept = (enabled: boolean): void => {
      for (const session of sessions) session.notify('Page.setInterceptFileChooserDialog', { enabled });
    };
    const report = async ({ frameId, backendNodeId }: Protocol.Page.FileChooserOpenedEvent): Promise<void> => {
      if (backendNodeId) onOpen(frameId, await (await this.scriptIn(frameId)).idOf(backendNodeId));
    };
    const stops = sessions.map((session) =>
      session.on('Page.fileChooserOpened', (event) => report(event).catch(() => {})),
    );
    // The chooser is intercepted for as long as an action sends input.
    stops.push(this.documents.drive());
    intercept(true);
    return () => {
      for (const stop of stops) stop();
      intercept(false);
    };
  }

  async answerDialog(accept: boolean, text?: string): Promise<void> {
    await this.session.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? this.promptDefault });
    if (!accept) this.tree.end(this.tree.main.id);
  }

  screenshot: PageDriver['screenshot'] = (options) => pixels.screenshot(this.session, options);
  screencast: PageDriver['screencast'] = (onFrame) => pixels.screencast(this.session, onFrame);
  pdf: NonNullable<PageDriver['pdf']> = (options) => pixels.pdf(this.session, options);
  emulate: PageDriver['emulate'] = (emulation) => pixels.emulate(this.session, emulation);

  async responseBody(requestId: string): Promise<string> {
    const asked = [...this.sessions.values()].map((session) => session.send('Network.getResponseBody', { requestId }));
    const { body, base64Encoded } = await Promise.any(asked).catch((error: AggregateError) =>
      Promise.reject(error.errors[0]),
    );
    return base64Encoded ? `(binary, as base64) ${body}` : body;
  }

  async stopLoading(): Promise<void> {
    await this.session.send('Page.stopLoading');
  }

  async interrupt(): Promise<void> {
    // With no script running, the termination falls on the next one, so it is given one that does not matter.
    await Promise.allSettled([
      this.session.send('Runtime.terminateExecution'),
      this.session.send('Runtime.evaluate', { expression: '0' }),
    ]);
  }

  async bringToFront(): Promise<void> {
    await this.session.send('Page.bringToFront');
  }

  async detach(): Promise<void> {
    this.emit({ type: 'closed', error: new BrowserError('TAB_CLOSED', 'The tab is no longer under control.') });
  }

  private scriptIn(frameId: string): Promise<FrameScript> {
    return FrameScript.in(this.tree.get(frameId));
  }

  private navigationOver(inAnyFrame = false): Promise<unknown> {
    return this.events.next((event) => {
      const isOver =
        (event.type === 'committed' || event.type === 'navigationEnded') &&
        (inAnyFrame || event.frameId === this.tree.main.id);
      return isOver || event.type === 'closed' || undefined;
    });
  }

  private offerPdf(url: string): void {
    const { saveFile } = this.options;
    if (!saveFile) return;
    const name = pdfNameOf(url);
    const kept = this.documents.takePdf();
    const save = async (folder: string | undefined): Promise<string> =>
      saveFile(kept ?? (await readPdf(await this.scriptIn(this.tree.main.id))), name, folder);
    this.emit({ type: 'download', name, save });
  }

  /** The commands go out together, and a target that waits for a debugger runs on only after the last. */
  private async prepare(session: Session): Promise<void> {
    this.sessions.set(session.id, session);
    this.tree.follow(session);
    const emit = (event: PageEvent): void => this.emit(event);
    relayEvents(session, emit);
    session.on('Target.attachedToTarget', (event) => this.adopt(session, event));
    session.on('Target.detachedFromTarget', ({ sessionId }) => {
      for (const attached of [this.sessions, this.workers]) {
        attached.get(sessionId)?.end(new DocumentGone('The frame is gone.'));
        attached.delete(sessionId);
      }
    });
    await Promise.all([
      session.send('Page.enable', {}),
      session.send('Page.getFrameTree').then(({ frameTree }) => this.tree.addTree(session, frameTree)),
      session.send('Network.enable', { maxTotalBufferSize: BODY_BUFFER_BYTES }),
      intercept(session, this.options.requests, emit, session === this.session ? this.documents : undefined),
      session.send('Runtime.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: PAGE_SCRIPT,
        worldName: WORLD,
        runImmediately: true,
      }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: ACTIVITY_HOOK, runImmediately: true }),
      // Without it, a tab in the background draws no frames and stalls on mouse moves.
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      session.send('Runtime.runIfWaitingForDebugger'),
    ]);
  }

  private adopt(parent: Session, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const session = parent.child(sessionId);
    const { allowedDomains } = this.options.requests;
    if (targetInfo.type === 'iframe') {
      const parentId = targetInfo.parentFrameId ?? this.tree.get(targetInfo.targetId)?.parentId ?? this.tree.main.id;
      this.tree.add(session, targetInfo.targetId, parentId);
      // It fails only when the frame is removed meanwhile.
      return void this.prepare(session).catch(() => {});
    }
    this.workers.set(sessionId, session);
    if (allowedDomains) fenceWorker(session, allowedDomains);
    else session.notify('Runtime.runIfWaitingForDebugger');
  }
}
