// All the lines that a page has shown while it was scrolled, in order and each once.
import { withoutRefs } from '../page-text.js';
import { align, type Gap, sizeOf } from './align.js';

/** More lines than this changing in one place are not a clock or a counter. */
const MAX_LIVE_LINES = 2;
const PLACEHOLDER = /^(?:- )?loading\b.{0,20}$/i;

interface Entry {
  text: string;
  key: string;
}

/** How a new reading differs from the last. */
export interface Change {
  came: number;
  went: number;
  /** It is not certain how the two readings join. */
  doubtful: boolean;
  /** Takes the reading in, and gives its new lines. */
  accept(): string[];
}

/** A line as it compares between readings. */
export function keyOf(line: string): string {
  return withoutRefs(line).replace(/\[scrollable.*?more (?:above and below|above|below)\]/g, '[scrollable]');
}

export function isPlaceholder(line: string): boolean {
  return PLACEHOLDER.test(line);
}

const withoutNumbers = (text: string): string => text.replace(/\d+(?:[.,]\d+)*/g, '0');

export class Transcript {
  private entries: Entry[];
  /** The entries of the last reading. */
  private shown: Entry[];

  constructor(lines: string[]) {
    this.entries = lines.map((text) => ({ text, key: keyOf(text) }));
    this.shown = this.entries;
  }

  get lines(): string[] {
    return this.entries.map(({ text }) => text);
  }

  compare(lines: string[]): Change {
    const { shown } = this;
    const fresh = lines.map((text) => ({ text, key: keyOf(text) }));
    const keys = (entries: Entry[]): string[] => entries.map(({ key }) => key);
    const { gaps, crossed } = align(keys(shown), keys(fresh));
    const isLive = ({ gone, come }: Gap): boolean =>
      sizeOf(gone) <= MAX_LIVE_LINES &&
      withoutNumbers(keys(shown.slice(...gone)).join('\n')) === withoutNumbers(keys(fresh.slice(...come)).join('\n'));
    const contentIn = (entries: Entry[], range: [number, number]): Entry[] =>
      entries.slice(...range).filter(({ key }) => !isPlaceholder(key));
    const moves = gaps
      .filter((gap) => !isLive(gap))
      .map(({ gone, come }) => ({ went: contentIn(shown, gone).length, came: contentIn(fresh, come).length }));
    const total = (side: 'came' | 'went'): number => moves.reduce((sum, move) => sum + move[side], 0);
    // Where a list has moved on, rows go before the part that stays and come after it. Both in one place means that
    // nothing certain is known to have stayed.
    const isJump = ({ went, came }: (typeof moves)[number]): boolean =>
      went > 0 &&
      came > 0 &&
      (Math.min(went, came) > MAX_LIVE_LINES || went === total('went')) &&
      came === total('came');
    return {
      came: total('came'),
      went: total('went'),
      doubtful: total('went') > MAX_LIVE_LINES && (crossed || moves.some(isJump)),
      accept: () => this.merge(fresh, gaps, isLive),
    };
  }

  private merge(fresh: Entry[], gaps: Gap[], isLive: (gap: Gap) => boolean): string[] {
    const { shown } = this;
    const addedBefore = new Map<Entry | undefined, Entry[]>();
    const dropped = new Set<Entry>();
    const parts: Entry[][] = [];
    let kept = 0;
    for (const gap of gaps) {
      const [went, came] = [shown.slice(...gap.gone), fresh.slice(...gap.come)];
      const isUpdate = isLive(gap);
      for (const entry of went) if (isUpdate || isPlaceholder(entry.key)) dropped.add(entry);
      addedBefore.set(shown[gap.gone[1]], came);
      parts.push(shown.slice(kept, gap.gone[0]), came);
      kept = gap.gone[1];
    }
    this.shown = [...parts.flat(), ...shown.slice(kept)];
    this.entries = [...this.entries, undefined].flatMap((entry) => [
      ...(addedBefore.get(entry) ?? []),
      ...(entry && !dropped.has(entry) ? [entry] : []),
    ]);
    // A line that stayed may have been drawn anew, with other refs.
    const changed = this.shown.filter((entry, index) => entry === fresh[index] || entry.text !== fresh[index]?.text);
    for (const [index, entry] of this.shown.entries()) entry.text = fresh[index]?.text ?? entry.text;
    return changed.map(({ text }) => text);
  }
}
