import type { Tab } from 'praisonai-browser/plugin';
import type { Picture } from './encoder-page.js';

export type ScreenFrame = Parameters<Parameters<Tab['screencast']>[0]>[0];

export interface Point {
  x: number;
  y: number;
}

export const FRAME_MS = 1000 / 15;
const MARK_MS = 500;
/** A still page sends no frames, and players seek badly across long gaps. */
const MAX_GAP_MS = 1000;
/** Past this many waiting screens, a new one replaces the newest, so a slow encoder costs smoothness and not memory. */
const MAX_BACKLOG = 150;

/** Screens and clicks as they happened, turned into the pictures of a real-time video. Times count from its start. */
export class Timeline {
  private readonly screens: ScreenFrame[] = [];
  private readonly clicks: (Point & { time: number })[] = [];
  private shown: ScreenFrame | undefined;
  private lastTime = 0;
  private lastHadMarks = false;
  private slot = 0;

  addScreen(screen: ScreenFrame): void {
    const newest = this.screens.at(-1);
    const sameSlot = newest && Math.ceil(newest.time / FRAME_MS) === Math.ceil(screen.time / FRAME_MS);
    if (sameSlot || this.screens.length >= MAX_BACKLOG) this.screens.pop();
    this.screens.push(screen);
  }

  /** Sets the last screen, in place of any that came after its time. */
  endWith(screen: ScreenFrame): void {
    while ((this.screens.at(-1)?.time ?? -1) > screen.time) this.screens.pop();
    this.addScreen(screen);
  }

  addClick(point: Point, time: number): void {
    this.clicks.push({ ...point, time });
  }

  /** The next picture that is due by `until`. At the video's end there is one even if nothing changed. */
  next(until: number, isEnd: boolean): Picture | undefined {
    for (; this.slot * FRAME_MS <= until; this.slot++) {
      const time = Math.round(this.slot * FRAME_MS);
      // Show the first screen from the start of the video, even though it arrived a little later.
      let fresh = this.shown ? undefined : this.screens.shift();
      while (this.screens[0] && this.screens[0].time <= time) fresh = this.screens.shift();
      this.shown = fresh ?? this.shown;
      if (!this.shown) return undefined;
      const marks = this.marksAt(time, this.shown);
      const changed = fresh || marks.length > 0 || this.lastHadMarks;
      const isLast = isEnd && (this.slot + 1) * FRAME_MS > until;
      if (!changed && !isLast && time - this.lastTime < MAX_GAP_MS) continue;
      this.lastTime = time;
      this.lastHadMarks = marks.length > 0;
      this.slot++;
      return { jpeg: fresh?.jpeg, time, marks };
    }
    return undefined;
  }

  private marksAt(time: number, { width, height }: ScreenFrame): Picture['marks'] {
    while (this.clicks[0] && this.clicks[0].time + MARK_MS <= time) this.clicks.shift();
    return this.clicks
      .filter((click) => click.time <= time)
      .map(({ x, y, time: clickTime }) => ({ x: x / width, y: y / height, age: (time - clickTime) / MARK_MS }));
  }
}
