import { singleSpaced } from '../dom/visibility.js';
import { CLOSE, FRAME, OPEN, type Place } from '../protocol.js';

export const LINE_BREAK = /[\n\r\v\f\u2028\u2029]/;
export const CELL_END = '\x06';
/** Stand for the spaces and tabs that a page keeps, while all others are collapsed. */
const KEPT = { ' ': '\x0e', '\t': '\x0f' };
const KEPT_RUNS = new RegExp(`[${Object.values(KEPT).join('')}]+`, 'g');
const LAST_CELL_ENDS = new RegExp(`[ ${CELL_END}]+$`);

function tidy(text: string): string {
  const spaced = singleSpaced(text).replaceAll(CLOSE + OPEN, `${CLOSE} ${OPEN}`);
  return (spaced.includes(CELL_END) ? spaced.replace(LAST_CELL_ENDS, '').replaceAll(CELL_END, '|') : spaced).trim();
}

export const keepSpaces = (text: string): string => text.replace(/ {2,}/g, (gap) => KEPT[' '].repeat(gap.length));

const restore = (text: string): string => text.replaceAll(KEPT[' '], ' ').replaceAll(KEPT['\t'], '\t').trimEnd();

/** Gathers running text into lines, each led by its place. */
export class Lines {
  readonly done: string[] = [];
  /** The list or heading marks for the line being written. */
  prefix = '';
  /** The line being written. */
  text = '';
  /** Some line has spacing that means something. */
  hasKeptSpaces = false;
  private textPlace: Place | undefined;

  write(text: string, place: Place): void {
    if (!this.textPlace && text.trim() === '') return;
    // A line is on screen if any of it is.
    if (!this.textPlace || place === 's') this.textPlace = place;
    this.text += text;
  }

  /** For text whose line breaks and spacing the page keeps. */
  writeExactly(text: string, place: Place): void {
    text
      .replaceAll('\xa0', ' ')
      .split(LINE_BREAK)
      .forEach((line, index) => {
        if (index > 0) this.end();
        const isIndented = !this.textPlace && line.startsWith(' ');
        const kept = line.replace(isIndented ? /^ +| {2,}|\t/g : / {2,}|\t/g, (gap) =>
          gap === '\t' ? KEPT[gap] : KEPT[' '].repeat(gap.length),
        );
        this.hasKeptSpaces ||= kept !== line;
        this.write(kept, place);
      });
  }

  end(): void {
    if (!this.textPlace) return;
    const text = restore(tidy(this.text));
    if (text) this.done.push(this.textPlace + this.prefix + text);
    this.prefix = '';
    this.text = '';
    this.textPlace = undefined;
  }

  /** Adds a line as it is, spacing included. */
  add(text: string, place: Place): void {
    this.end();
    this.hasKeptSpaces ||= /\s\s|\t/.test(text.trimEnd());
    if (text.trim()) this.done.push(place + text.trimEnd());
  }

  /** Goes on with what was gathered apart: a single line continues the current one. */
  append(other: Lines): void {
    other.end();
    const [first] = other.done;
    if (first && other.done.length === 1 && first[1] !== FRAME && !other.hasKeptSpaces) {
      this.write(` ${keepSpaces(first.slice(1))} `, first[0] as Place);
      return;
    }
    for (const line of other.done) this.add(line.slice(1), line[0] as Place);
  }

  toString(): string {
    return tidy(`${this.done.map((line) => line.slice(1)).join(' ')} ${this.text}`).replace(KEPT_RUNS, ' ');
  }
}
