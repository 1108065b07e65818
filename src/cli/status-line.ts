import type { Caller } from './caller.js';

const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[2K';

/** A line at the foot of a terminal, on standard error, that is drawn again and again. In a pipe there is none. */
export class StatusLine {
  private timer?: NodeJS.Timeout;

  /** `render` must keep within `room` columns: a line that wraps cannot be erased. */
  constructor(
    private readonly caller: Caller,
    private readonly render: (room: number) => string,
  ) {}

  start(): void {
    if (!this.caller.stderr.isTTY || this.caller.env.TERM === 'dumb') return;
    this.timer ??= setInterval(() => this.draw(), REDRAW_MS).unref();
    this.draw();
  }

  /** Lets `print` write whole lines above it. */
  above(print: () => void): void {
    if (this.timer) this.caller.stderr.write(ERASE_LINE);
    print();
    this.draw();
  }

  stop(): void {
    this.above(() => {
      clearInterval(this.timer);
      this.timer = undefined;
    });
  }

  private draw(): void {
    const { stderr } = this.caller;
    if (this.timer) stderr.write(ERASE_LINE + this.render((stderr.columns || 80) - 1));
  }
}
