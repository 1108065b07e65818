import { singleSpaced } from '../dom/visibility.js';
import { CLOSE, FRAME, OPEN, type Place } from '../protocol.js';

export const CELL_END = '\x06';
const LAST_CELL_ENDS = new RegExp(`[ ${CELL_END}]+$`);

function tidy(text: string): string {
  const spaced = singleSpaced(text).replaceAll(CLOSE + OPEN, `${CLOSE} ${OPEN}`);
  return (spaced.includes(CELL_END) ? spaced.replace(LAST_CELL_ENDS, '').replaceAll(CELL_END, '|') : spaced).trim();
}

/** Gathers running text into lines, each led by its place. */
export class Lines {
  readonly done: string[] = [];
  /** The list or heading marks for the line being written. */
  prefix = '';
  /** The line being written. */
  text = '';
  private textPlace: Place | undefined;

  write(text: string, place: Place): void {
    if (!this.textPlace && text.trim() === '') return;
    // A line is on screen if any of it is.
    if (!this.textPlace || place === 's') this.textPlace = place;
    this.text += text;
  }

  end(): void {
    if (!this.textPlace) return;
    const text = tidy(this.text);
    if (text) this.done.push(this.textPlace + this.prefix + text);
    this.prefix = '';
    this.text = '';
    this.textPlace = undefined;
  }

  /** Adds a line as it is, spacing included. */
  add(text: string, place: Place): void {
    this.end();
    if (text.trim()) this.done.push(place + text.trimEnd());
  }

  /** Goes on with what was gathered apart: a single line continues the current one. */
  append(other: Lines): void {
    other.end();
    const [first] = other.done;
    if (first && other.done.length === 1 && first[1] !== FRAME) {
      this.write(` ${first.slice(1)} `, first[0] as Place);
      return;
    }
    for (const line of other.done) this.add(line.slice(1), line[0] as Place);
  }

  toString(): string {
    return tidy(`${this.done.map((line) => line.slice(1)).join(' ')} ${this.text}`);
  }
}
