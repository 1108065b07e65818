// All the lines that a page has shown while it was scrolled, in order and each once.
import type { ViewLine } from '../../page/results.js';
import { keyOf, textOf } from '../../page/view-lines.js';
import { align, type Gap } from './align.js';

/** More lines than this changing in one place are not a counter or a sticky header. */
const MAX_LIVE_LINES = 2;
const PLACEHOLDER = /^loading(?: more)?(?:(?: \w+){0,2} ?(?:\.{3}|…))?$/i;

interface Entry {
  line: ViewLine;
  key: string;
  /** The key without its numbers. The rows of a list often share one, and a clock keeps its own. */
  form: string;
}

/** How a new reading differs from the last. */
export interface Change {
  came: number;
  went: number;
  /** It is not certain how the two readings join. */
  doubtful: boolean;
  /** Takes the reading in, and gives the lines whose refs are new. */
  accept(): ViewLine[];
}

/** The words of a line that says only that more is loading. */
export function placeholderIn({ parts: [words, ...others] }: ViewLine): string | undefined {
  return typeof words === 'string' && others.length === 0 && PLACEHOLDER.test(words) ? words : undefined;
}

function entryOf(line: ViewLine): Entry {
  const key = keyOf(line);
  return { line, key, form: key.replace(/\d+(?:[.,]\d+)*/g, '0') };
}

function repeatedForms(entries: Entry[]): string[] {
  const seen = new Set<string>();
  return entries.flatMap(({ form }) => (seen.size === seen.add(form).size ? form : []));
}

export class Transcript {
  private entries: Entry[];
  /** The entries of the last reading. */
  private shown: Entry[];

  constructor(lines: ViewLine[]) {
    this.entries = lines.map(entryOf);
    this.shown = this.entries;
  }

  get lines(): ViewLine[] {
    return this.entries.map(({ line }) => line);
  }

  compare(lines: ViewLine[]): Change {
    const { shown } = this;
    const fresh = lines.map(entryOf);
    const rowForms = new Set([shown, fresh].flatMap(repeatedForms));
    // A line that is one of a kind is still the same line when its numbers change.
    const identities = (entries: Entry[]): string[] =>
      entries.map(({ key, form }) => (rowForms.has(form) ? key : form));
    const { gaps, crossed } = align(identities(shown), identities(fresh));
    const content = (entries: Entry[]): Entry[] => entries.filter(({ line }) => !placeholderIn(line));
    const moves = gaps.map(({ gone, come }) => ({
      went: content(shown.slice(...gone)),
      came: content(fresh.slice(...come)),
    }));
    const total = (side: 'came' | 'went'): number => moves.reduce((sum, move) => sum + move[side].length, 0);
    // As a list moves on, rows leave above the part that stays, and enter below it. Anything else is a wrong match.
    const isRows = (entries: Entry[]): boolean =>
      entries.length > MAX_LIVE_LINES || entries.some(({ form }) => rowForms.has(form));
    const firstIn = moves.findIndex(({ came }) => isRows(came));
    const lastOut = moves.findLastIndex(({ went }) => isRows(went));
    const isReplaced = ({ went, came }: (typeof moves)[number]): boolean =>
      went.length > 0 && came.length > 0 && moves.length === 1 && (isRows(went) || isRows(came));
    return {
      came: total('came'),
      went: total('went'),
      doubtful: (firstIn >= 0 && firstIn <= lastOut) || moves.some(isReplaced) || (crossed && lastOut >= 0),
      accept: () => this.merge(fresh, gaps),
    };
  }

  private merge(fresh: Entry[], gaps: Gap[]): ViewLine[] {
    const { shown } = this;
    const addedBefore = new Map<Entry | undefined, Entry[]>();
    const parts: Entry[][] = [];
    let kept = 0;
    for (const { gone, come } of gaps) {
      const came = fresh.slice(...come);
      addedBefore.set(shown[gone[1]], came);
      parts.push(shown.slice(kept, gone[0]), came);
      kept = gone[1];
    }
    this.shown = [...parts.flat(), ...shown.slice(kept)];
    this.entries = [...this.entries, undefined].flatMap((entry) =>
      [...(addedBefore.get(entry) ?? []), entry ?? []].flat(),
    );
    // A line that stayed may have been drawn anew, with other refs.
    const changed = fresh.filter(
      (entry, index) => entry === this.shown[index] || textOf(entry.line) !== textOf((this.shown[index] as Entry).line),
    );
    for (const [index, entry] of this.shown.entries()) Object.assign(entry, fresh[index]);
    return changed.map(({ line }) => line);
  }
}
