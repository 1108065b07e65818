import { rm } from 'node:fs/promises';
import { type BrowserRequest, messageOf, type Tab } from 'praisonai-browser/plugin';
import { type Encoder, startEncoder } from './encoder.js';
import { FRAME_MS, type Point, type ScreenFrame, Timeline } from './timeline.js';
import { WebmFile } from './webm-file.js';

const LAST_LOOK_TIMEOUT_MS = 2000;

/** A video of one tab, encoded while the run goes on. */
export class Recording {
  private readonly startedAt = Date.now();
  private readonly timeline = new Timeline();
  private readonly file: WebmFile;
  private readonly encoder: Promise<Encoder>;
  private encoding: Promise<void> = Promise.resolve();
  private failure: unknown;
  private stopScreencast: (() => Promise<void>) | undefined;
  private ticker: NodeJS.Timeout | undefined;
  private latest: ScreenFrame | undefined;
  private heldAt: number | undefined;
  /** From then on the video has only the pictures of `addStill`. */
  isCurtained = false;

  constructor(
    private readonly tab: Tab,
    readonly path: string,
    browser: BrowserRequest,
  ) {
    this.file = new WebmFile(path);
    this.encoder = startEncoder(browser);
    this.encoder.catch((error) => this.fail(error));
  }

  async start(): Promise<void> {
    try {
      this.stopScreencast = await this.tab.screencast((frame) => this.show(frame));
    } catch (error) {
      this.fail(error);
    }
    // Frames are a moment old when they come, so encoding stays a little behind.
    this.ticker = setInterval(() => this.encodeUntil((this.heldAt ?? this.now()) - 2 * FRAME_MS, false), 250).unref();
  }

  /** An action begins. Where it clicks is known only afterwards, so the pictures from here on wait for `release`. */
  hold(): void {
    this.heldAt = this.now();
  }

  release(click: Point | undefined): void {
    if (click) this.timeline.addClick(click, this.heldAt ?? this.now());
    this.heldAt = undefined;
  }

  /** Adds the page as it is now, unless it shows a secret. That is asked last, so that one that came meanwhile counts. */
  async addStill(showsSecret: () => Promise<boolean>): Promise<void> {
    const still = await this.look();
    if (still && !(await showsSecret().catch(() => true))) this.timeline.addScreen({ ...still, time: this.now() });
  }

  /** Finishes the file. Gives whether there is one, and what went wrong if anything did. */
  async stop(): Promise<{ written: boolean; problem?: string }> {
    clearInterval(this.ticker);
    const end = this.now();
    // The screencast may not have caught up with the last action.
    const last = this.isCurtained ? undefined : await this.look();
    await this.stopScreencast?.().catch(() => {});
    if (last) this.timeline.endWith({ ...last, time: end });
    await this.encodeUntil(end + FRAME_MS, true);
    const written = await this.file.close().catch((error) => this.fail(error));
    await this.encoder.then((encoder) => encoder.close()).catch(() => {});
    if (!written) await rm(this.path, { force: true });
    const problem = this.failure ?? (written ? undefined : 'the browser sent no picture');
    return { written: Boolean(written), problem: problem ? messageOf(problem) : undefined };
  }

  private async look(): Promise<Omit<ScreenFrame, 'time'> | undefined> {
    const shot = await this.tab
      .perform({ action: 'screenshot', format: 'jpeg' }, { timeoutMs: LAST_LOOK_TIMEOUT_MS })
      .catch(() => undefined);
    const { width = 1, height = 1 } = this.latest ?? {};
    return shot && { jpeg: shot.data.base64, width, height };
  }

  private now(): number {
    return Date.now() - this.startedAt;
  }

  private show(frame: ScreenFrame): void {
    this.latest = frame;
    if (this.isCurtained) return;
    // Use the time of arrival: a remote browser's clock may differ from ours.
    this.timeline.addScreen({ ...frame, time: this.now() });
  }

  private encodeUntil(time: number, isEnd: boolean): Promise<void> {
    this.encoding = this.encoding
      .then(async () => {
        const encoder = await this.encoder;
        while (!this.failure) {
          const picture = this.timeline.next(time, isEnd);
          if (!picture) return;
          await this.file.add(await encoder.encode(picture));
        }
      })
      .catch((error) => this.fail(error));
    return this.encoding;
  }

  private fail(error: unknown): void {
    this.failure ??= error;
  }
}
