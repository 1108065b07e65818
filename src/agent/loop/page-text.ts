// The shorter forms in which a page's text is sent to the model.
import type { ViewLine } from '../../page/results.js';
import { elementsOf, keyOf, textOf } from '../../page/view-lines.js';
import { shorten } from '../../text.js';

/** A shorter run of lines costs about as much as the note that would stand for it. */
const MIN_REPEATED_LINES = 5;
const CUT_NOTE = '… (The rest was cut.)';

export interface Line {
  text: string;
  /** The same for this line on another page, where its refs differ. */
  key: string;
  /** With each control as its name and state alone, for a page whose refs no longer work. */
  words: string;
  /** Whether each control in it has a name that no other has, so that it can be targeted without its ref. */
  isNameable: boolean;
}

function wordsOf({ prefix, parts }: ViewLine): string {
  const words = parts.map((part) =>
    typeof part === 'string' ? part : `[${[part.name, part.states].filter(Boolean).join(' ')}]`,
  );
  return prefix + words.join('');
}

/** Pairs each line of a result with its data, where `view` has that. */
export function toLines(text: string, view: ViewLine[] = []): Line[] {
  const byText = new Map(view.map((line) => [textOf(line), line]));
  const byName = Map.groupBy(elementsOf(view), ({ name }) => name.toLowerCase());
  return text.split('\n').map((each) => {
    const line = byText.get(each);
    if (!line) return { text: each, key: each, words: each, isNameable: false };
    const isNameable = elementsOf([line]).every(({ name }) => name && byName.get(name.toLowerCase())?.length === 1);
    return { text: each, key: keyOf(line), words: wordsOf(line), isNameable };
  });
}

function lengthInCommon(
  lines: Line[],
  from: number,
  other: Line[],
  starts: number[],
  mayGo: (line: Line) => boolean,
): number {
  const lengths = starts.map((start) => {
    const end = lines.slice(from).findIndex((line, at) => !mayGo(line) || line.key !== other[start + at]?.key);
    return end < 0 ? lines.length - from : end;
  });
  return Math.max(0, ...lengths);
}

/** The lines in this form, with a note in place of each long run that `other` has too, such as a site's menu. */
export function withoutRepeats(lines: Line[], form: 'text' | 'words', other: Line[], otherName: string): string {
  const starts = Map.groupBy(other.keys(), (index) => other[index]?.key);
  const mayGo = (line: Line): boolean => form === 'words' || line.isNameable;
  const shown: string[] = [];
  for (let index = 0; index < lines.length; ) {
    const line = lines[index] as Line;
    const length = lengthInCommon(lines, index, other, starts.get(line.key) ?? [], mayGo);
    if (length < MIN_REPEATED_LINES) {
      shown.push(line[form]);
      index++;
      continue;
    }
    index += length;
    const [first, last] = [line, lines[index - 1] as Line].map(({ words }) => shorten(words, 30));
    const advice = form === 'text' ? '. Target these by name' : '';
    shown.push(`(${length} lines as on ${otherName}, from ${first} to ${last}${advice}.)`);
  }
  return shown.join('\n');
}

export function cutTo(length: number, text: string): string {
  return text.length > length + CUT_NOTE.length ? text.slice(0, length).toWellFormed() + CUT_NOTE : text;
}

/** Cuts the longest texts to one length, at which all of them together fit in `room`. */
export function shareRoom(room: number, texts: string[]): string[] {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return texts.map((text) => cutTo(share, text));
    left -= length;
  }
  return texts;
}
