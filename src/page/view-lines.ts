// A view of the page as data, for code that would otherwise have to pick the rendered text apart.
import type { Line } from './capture.js';
import { CLOSE, LIST_MARK, OPEN } from './injected/protocol.js';
import type { Refs } from './refs.js';
import { defuse, elementsIn, formatElement, plainText } from './render.js';
import type { ShownElement, ViewLine } from './results.js';

const HEADING_MARK = /^#+ /;
const AROUND_ELEMENT = new RegExp(`(${OPEN}[^${CLOSE}]*${CLOSE})`);

export function toViewLine({ text, place, document, unread }: Line, refs: Refs): ViewLine {
  const heading = HEADING_MARK.exec(text)?.[0];
  const prefix = heading ?? LIST_MARK.exec(text)?.[0] ?? '';
  const body = defuse(place === 'm' ? plainText(text) : text).slice(prefix.length);
  const parts = body.split(AROUND_ELEMENT).flatMap((part): ViewLine['parts'] => {
    const [marked] = elementsIn({ text: part });
    if (!marked) return part ? [part] : [];
    const { id, ...element } = marked;
    const more = element.role === 'scrollable' ? (element.states.match(/above|below/g) ?? []) : undefined;
    return [{ ref: refs.of({ ...document, id }), ...element, more }];
  });
  return { prefix, parts, kind: unread ? 'unread' : heading ? 'heading' : text.includes(' | ') ? 'row' : undefined };
}

export const plainLine = (text: string): ViewLine => ({ prefix: '', parts: [text] });

export function elementsOf(lines: ViewLine[]): ShownElement[] {
  return lines.flatMap(({ parts }) => parts.filter((part) => typeof part !== 'string'));
}

/** The line as a snapshot shows it. */
export function textOf({ prefix, parts }: ViewLine): string {
  return prefix + parts.map((part) => (typeof part === 'string' ? part : formatElement(part.ref, part))).join('');
}

/** The line as it would read on another visit, or at another scroll position: without refs or a pane's state. */
export function keyOf(line: ViewLine): string {
  const lasting = (part: ShownElement): ShownElement => ({ ...part, ref: '', states: part.more ? '' : part.states });
  return textOf({ ...line, parts: line.parts.map((part) => (typeof part === 'string' ? part : lasting(part))) });
}
