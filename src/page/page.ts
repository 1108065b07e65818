import type { Deadline } from '../deadline.js';
import { BrowserError } from '../errors.js';
import type { Capture } from './capture.js';
import type { PageDriver, PageEvent } from './driver.js';
import { Logs } from './logs.js';
import { describeNotice, noticeIn } from './notices.js';
import type { DialogInfo } from './results.js';
import type { Submissions } from './submissions.js';

const MAX_UNREPORTED = 20;

export interface Download {
  name: string;
  /** Its path, or why it failed. */
  saved: Promise<string | Error>;
}

export function finished({ name, saved }: Download, deadline: Deadline): Download['saved'] {
  deadline.waitingFor = `downloading ${name}. It goes on, and will be put in the downloads folder.`;
  return deadline.run(() => saved);
}

/** One attached page, and what is remembered of it between actions. */
export class Page {
  readonly logs = new Logs();
  /** The dialog that waits for an answer. */
  dialog: DialogInfo | undefined;
  /** What it last put on the clipboard. */
  copied: { text?: string } | undefined;
  /** Why it is gone. */
  closedBy: Error | undefined;
  /** What the caller last saw, which the next result is compared with. */
  baseline: Capture | undefined;
  /** What the caller last saw before a modal dialog covered the page. */
  beforeModal: Capture | undefined;
  /** These can come between actions, and wait for the next result. */
  readonly alerts: string[] = [];
  readonly downloads: Download[] = [];
  readonly notices = new Set<string>();
  /** A tab that it opened, kept until its own dialog is answered. */
  heldPopup: string | undefined;
  /** Where the latest action wants downloads. */
  downloadDir: string | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly driver: PageDriver,
    private readonly submissions: Submissions,
  ) {
    driver.on((event) => this.note(event));
    for (const event of driver.backlog?.take() ?? []) this.note(event);
  }

  get id(): string {
    return this.driver.id;
  }

  get mainFrame(): string {
    return this.driver.frames()[0]?.id ?? '';
  }

  get url(): string {
    return this.driver.frames()[0]?.url ?? '';
  }

  /** A frame and then its ancestors. */
  chainOf(frameId: string): string[] {
    const parentId = this.driver.frames().find(({ id }) => id === frameId)?.parentId;
    return parentId ? [frameId, ...this.chainOf(parentId)] : [frameId];
  }

  /** Takes a place in the queue. `turn` resolves when those ahead have released theirs. */
  enqueue(): { turn: Promise<unknown>; release: () => void } {
    const turn = this.queue;
    let release = (): void => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.queue = turn.then(() => released);
    return { turn, release };
  }

  private note(event: PageEvent): void {
    const notice = noticeIn(event);
    if (notice) {
      if (notice.kind === 'copied') this.copied = { text: typeof notice.text === 'string' ? notice.text : undefined };
      const text = describeNotice(notice);
      if (text && this.notices.size < MAX_UNREPORTED) this.notices.add(text);
      return;
    }
    this.logs.note(event);
    this.submissions.note(this.id, event);
    if (event.type === 'closed') this.closedBy = event.error;
    else if (event.type === 'dialogClosed') this.dialog = undefined;
    else if (event.type === 'download' && this.downloads.length < MAX_UNREPORTED) {
      this.downloads.push({
        name: event.name,
        saved: event.save(this.downloadDir).catch((error) => BrowserError.from(error)),
      });
    } else if (event.type === 'dialog' && event.dialog.type !== 'alert') this.dialog = event.dialog;
    else if (event.type === 'dialog') {
      if (this.alerts.length < MAX_UNREPORTED) this.alerts.push(event.dialog.message);
      // It fails only if someone else has closed the alert.
      this.driver.answerDialog(true).catch(() => {});
    }
  }
}
