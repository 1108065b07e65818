import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { CDPSession, ElementHandle, FileChooser, Frame, Page } from 'playwright';
import {
  type Backlog,
  BrowserError,
  DocumentGone,
  navigationFailure,
  type PageDriver,
  type PageEvent,
  type PageScript,
  settlesWithin,
} from 'praisonai-browser/plugin';
import { evaluateUserCode } from './evaluate.js';
import { causeOf, isDocumentGone, scriptFault } from './failures.js';
import { INIT_SCRIPT, type Intents } from './in-page.js';
import { PageInput } from './input.js';
import type { BrowserKind } from './locate.js';
import { follow } from './navigation.js';
import type { PageEvents } from './page-events.js';
import { startScreencast, takeScreenshot } from './pixels.js';
import type { Emulation, FrameInfo, ScreenFrame } from './types.js';

const FROZEN_AFTER_MS = 2000;

/** A Playwright page as the page layer drives it. There is one for each `Tab` that uses the page. */
export class PlaywrightPage extends PageInput implements PageDriver {
  readonly id: string;
  readonly backlog: Backlog;
  readonly emulatesDevices: boolean;
  readonly pdf: PageDriver['pdf'];
  private readonly revealed = new WeakSet<Frame>();
  private readonly subscriptions = new Set<() => void>();
  /** Chromium's own protocol, for the few things that Playwright cannot do. A stuck page could not be attached to. */
  private readonly devTools: Promise<CDPSession | undefined>;
  /** Asked of the page when a script ran out of time, to learn whether that script still runs. */
  private probe: Promise<unknown> | undefined;

  constructor(
    page: Page,
    private readonly events: PageEvents,
    private readonly kind: BrowserKind,
  ) {
    super(page, kind.isBidi);
    this.id = events.pageId;
    this.backlog = events.backlog;
    this.emulatesDevices = kind.name === 'chromium';
    if (kind.name === 'chromium' || kind.isBidi)
      this.pdf = async (options) =>
        (await this.whileOpen(page.pdf({ ...options, printBackground: true }))).toString('base64');
    const session = kind.name === 'chromium' ? page.context().newCDPSession(page) : undefined;
    this.devTools = Promise.resolve(session).catch(() => undefined);
  }

  frames(): FrameInfo[] {
    return this.events.frames();
  }

  on(listener: (event: PageEvent) => void): () => void {
    const unsubscribe = this.events.on(listener);
    this.subscriptions.add(unsubscribe);
    return () => this.subscriptions.delete(unsubscribe) && unsubscribe();
  }

  async call<Method extends keyof PageScript>(
    frameId: string,
    method: Method,
    ...args: Parameters<PageScript[Method]>
  ): Promise<Awaited<ReturnType<PageScript[Method]>>> {
    const request = JSON.stringify([method, args]);
    const expression = `globalThis.__praisonaiCompanion?.call(${JSON.stringify(request)})`;
    return await this.inFrame(frameId, async (frame) => {
      // Init scripts miss a browser's first page, its error pages and some blank frames.
      const reply =
        (await frame.evaluate<string | undefined>(expression)) ??
        (await frame.evaluate<string>(`${INIT_SCRIPT};${expression}`));
      const { value, intents, fault } = JSON.parse(reply) as {
        value: Awaited<ReturnType<PageScript[Method]>>;
        intents: Intents;
        fault?: string;
      };
      if (fault !== undefined) throw scriptFault(fault);
      await this.events.announce(frame, intents);
      return value;
    });
  }

  /** Listeners are noted as the page adds them, so only frames are left. A frame keeps its element for life. */
  async reveal(frameId: string): Promise<void> {
    const children = this.events.frame(frameId)?.childFrames() ?? [];
    const note = async (child: Frame): Promise<void> => {
      const element = await child.frameElement();
      await element.evaluate(
        (owner, id) => __praisonaiCompanion.script.noteFrame(owner as HTMLIFrameElement, id),
        this.events.idOf(child),
      );
      this.revealed.add(child);
      await element.dispose();
    };
    // Firefox's error page has the address that failed, and would be read as the site's own.
    const unknown = children.filter((child) => !this.revealed.has(child) && !this.events.failedFrames.has(child));
    // A frame that goes away meanwhile needs no note; any other is tried again at the next look.
    await Promise.allSettled(unknown.map(note));
  }

  evaluate(code: string): Promise<unknown> {
    return this.inFrame(this.id, (frame) => evaluateUserCode(frame, code));
  }

  async addStartScript(source: string): Promise<() => Promise<unknown>> {
    const script = await this.whileOpen(this.page.addInitScript(source));
    return () => script.dispose();
  }

  async navigate(url: string): Promise<void> {
    const { failure } = await this.whileOpen(follow(this.page, this.events, (until) => this.page.goto(url, until)));
    if (failure) throw navigationFailure(url, failure);
  }

  async reload(): Promise<void> {
    await this.whileOpen(follow(this.page, this.events, (until) => this.page.reload(until)));
  }

  async traverse(delta: 1 | -1): Promise<boolean> {
    const go = delta > 0 ? 'goForward' : 'goBack';
    return (await this.whileOpen(follow(this.page, this.events, (until) => this.page[go](until)))).moved;
  }

  async dragFiles(...[type, point, files]: Parameters<PageDriver['dragFiles']>): Promise<void> {
    const session = await this.devTools;
    if (!session)
      throw new BrowserError(
        'UNSUPPORTED',
        `Playwright cannot drop files on a page in ${this.kind.name}. Use Chromium.`,
      );
    const data = { items: [], files, dragOperationsMask: 1 };
    await this.whileOpen(session.send('Input.dispatchDragEvent', { type, ...point, data }));
  }

  setFiles(frameId: string, elementId: number, paths: string[]): Promise<void> {
    return this.inFrame(frameId, async (frame) => {
      const input = await frame.evaluateHandle((id) => __praisonaiCompanion.script.element(id), elementId);
      await (input as ElementHandle).setInputFiles(paths).catch(async (error: Error) => {
        // In Firefox, Playwright looks for a frame's input in the top document. Content takes another way than paths do.
        if (!frame.parentFrame() || !error.message.includes('no such element')) throw error;
        const read = async (path: string): Promise<{ name: string; mimeType: string; buffer: Buffer }> => ({
          name: basename(path),
          mimeType: '',
          buffer: await readFile(path),
        });
        await (input as ElementHandle).setInputFiles(await Promise.all(paths.map(read)));
      });
      await input.dispose();
    });
  }

  interceptFileChooser(onOpen: (frameId: string, elementId: number) => void): () => void {
    const report = async (chooser: FileChooser): Promise<void> => {
      const frame = (await chooser.element().ownerFrame()) ?? this.page.mainFrame();
      // The handle itself would evaluate in Playwright's isolated world.
      const id = await frame.evaluate((input) => __praisonaiCompanion.script.idOf(input as Element), chooser.element());
      onOpen(this.events.idOf(frame), id);
    };
    const listener = (chooser: FileChooser): void => void report(chooser).catch(() => {});
    this.page.on('filechooser', listener);
    return () => void this.page.off('filechooser', listener);
  }

  async answerDialog(accept: boolean, text?: string): Promise<void> {
    const { dialog } = this.events;
    if (!dialog) return;
    await this.whileOpen(accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss());
    this.events.dialogClosed(dialog);
  }

  screenshot(options: Parameters<PageDriver['screenshot']>[0]): Promise<string> {
    return this.whileOpen(takeScreenshot(this.page, options));
  }

  screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
    return this.whileOpen(startScreencast(this.page, onFrame));
  }

  async emulate({ width, height, scale = 1, mobile = false, userAgent = '' }: Emulation): Promise<void> {
    const session = await this.devTools;
    await this.whileOpen(this.page.setViewportSize({ width, height }));
    await Promise.all([
      session?.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: scale, mobile }),
      session?.send('Emulation.setTouchEmulationEnabled', { enabled: mobile }),
      session?.send('Emulation.setUserAgentOverride', { userAgent }),
    ]);
  }

  async responseBody(requestId: string): Promise<string> {
    const body = await this.events
      .response(requestId)
      ?.text()
      .catch(() => undefined);
    if (body !== undefined) return body;
    throw new BrowserError('NOT_FOUND', 'The browser no longer has that response. Load the page again and ask sooner.');
  }

  async stopLoading(): Promise<void> {
    const session = await this.devTools;
    await (session ? session.send('Page.stopLoading') : this.answerWithin(this.page.evaluate('stop()')));
  }

  async interrupt(): Promise<void> {
    const session = await this.devTools;
    if (session) return void (await session.send('Runtime.terminateExecution'));
    this.probe = this.page.evaluate('0');
    await this.answerWithin(this.probe);
  }

  bringToFront(): Promise<void> {
    return this.whileOpen(this.page.bringToFront());
  }

  async detach(): Promise<void> {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    void this.devTools.then((session) => session?.detach()).catch(() => {});
  }

  /** Only Chromium can stop a script. Elsewhere a page that stays busy can only be closed, and saying so beats waiting. */
  private async answerWithin(question: Promise<unknown>): Promise<void> {
    if (await settlesWithin(question, FROZEN_AFTER_MS)) return;
    throw new BrowserError(
      'UNSUPPORTED',
      `The page is stuck in a script, which Playwright cannot stop in ${this.kind.name}. Close the tab: tabs --close ${this.id}`,
    );
  }

  private async inFrame<Result>(frameId: string, use: (frame: Frame) => Promise<Result>): Promise<Result> {
    const frame = this.events.frame(frameId);
    if (!frame) throw this.events.closedError ?? new DocumentGone();
    try {
      if (this.probe && !this.events.dialog) await this.answerWithin(this.probe);
      return await use(frame);
    } catch (error) {
      if (!this.events.closedError && (frame.isDetached() || isDocumentGone(error))) throw new DocumentGone();
      throw this.translate(error);
    }
  }

  private whileOpen<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error) => Promise.reject(this.translate(error)));
  }

  protected translate(error: unknown): Error {
    if (error instanceof BrowserError || error instanceof DocumentGone) return error;
    return this.events.closedError ?? new BrowserError('FAILED', causeOf(error), { cause: error });
  }
}
