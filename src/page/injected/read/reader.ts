// Turns the rendered document into lines of text with its controls in place.

import { observe } from '../dom/changes.js';
import {
  awaitsScroll,
  escapeesOf,
  frameLine,
  isHidden,
  moreInPane,
  PHRASING,
  preformattedText,
  readsAsOneLine,
} from '../dom/layout.js';
import { isOnTop, openModal } from '../dom/modal.js';
import { shadowOf, suspectHost } from '../dom/revealed.js';
import { controlRole, headingLevel, roleOf } from '../dom/roles.js';
import { sortedHeaders, sortState } from '../dom/states.js';
import { forEachPart, holds, rootOf } from '../dom/tree.js';
import { hasInk, isCamouflaged, printable } from '../dom/visibility.js';
import type { Place } from '../protocol.js';
import { dropdownWrappedBy } from '../widgets/dropdown.js';
import { aroundCell, isAriaCell } from './cells.js';
import { ControlWriter } from './control-writer.js';
import { GeneratedText, generatedWords } from './generated.js';
import { LINE_BREAK, Lines } from './lines.js';
import { gaugeText, listMark, shiftMark } from './notation.js';
import { partsToRead, visualOrder } from './order.js';
import type { ReadOptions } from './read.js';
import {
  backdropOf,
  flowsOffScreen,
  isMereText,
  isStandingList,
  looksClickable,
  outermost,
  type Surroundings,
  within,
} from './surroundings.js';
import type { ReadingWindow } from './window.js';

export const MAX_PAGE_CHARACTERS = 10_000_000;
/** Marks the line of the heading whose section is wanted. */
export const SECTION = '\x05';

const UNREVEALED = '(More may appear here once it is scrolled to.)';
/** Spacing that reads differently where the page keeps it. */
const SPACING = /[\n\t]|[ \xa0]{2}/;

const UNRENDERED = new Set([
  'script',
  'style',
  'template',
  'noscript',
  'head',
  'defs',
  'title',
  'desc',
  'datalist',
  'area',
]);
const EMBEDDING = new Set(['iframe', 'frame', 'embed', 'object']);
const SHADOW_HOSTS = new Set(['div', 'span', 'p', 'section', 'article', 'aside', 'header', 'footer', 'main', 'nav']);

export class Reader {
  lines = new Lines();
  characters = 0;
  private readonly controls: ControlWriter;
  private readonly sortedHeaders = sortedHeaders(undefined);
  private readonly screenHeight = innerHeight;
  private readonly pageColor = document.body && getComputedStyle(document.body).color;
  private readonly generated = new GeneratedText();
  private readonly modal = openModal();

  constructor(
    private readonly options: ReadOptions,
    private readonly window: ReadingWindow | undefined,
    /** The heading whose line is to be marked. */
    private readonly section: Element | undefined,
  ) {
    this.controls = new ControlWriter(this, options);
  }

  start(element: Element): void {
    const place = this.modal && !holds(this.modal, element) ? 'm' : 's';
    for (const root of new Set([document, rootOf(element)])) this.generated.include(root);
    this.visit(element, outermost(place, getComputedStyle(element)));
    this.lines.end();
  }

  private visit(element: Element, outer: Surroundings): void {
    const tag = element.localName;
    if (UNRENDERED.has(tag) || this.characters > MAX_PAGE_CHARACTERS) return;
    if (this.window?.skips(element, this.characters > (this.options.enough ?? MAX_PAGE_CHARACTERS))) return;
    if (tag === 'br') {
      this.breakLine(outer);
      return;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    const shift = shiftMark(element, tag, this.lines.text);
    if (shift) this.lines.write(shift, outer.place);
    if (display === 'inline' && PHRASING.has(tag) && isMereText(element, style, outer)) {
      this.visitChildren(element, within(outer, style), undefined, tag);
      return;
    }
    const role = controlRole(element);
    const isBlock = display !== 'contents' && !display.startsWith('inline') && !display.startsWith('ruby');
    const isBoxless = display === 'contents' || (display === 'inline' && (!role || flowsOffScreen(role, style, outer)));
    const box = isBoxless ? undefined : element.getBoundingClientRect();
    if (isHidden(element, style, box)) {
      for (const child of box ? escapeesOf(element, style, box) : []) this.visit(child, outer);
      if (awaitsScroll(style, box) && !outer.inline && element.textContent.trim()) this.noteUnrevealed(outer);
      return;
    }
    const parts =
      box && element.ariaRowIndex && element.role === 'row' && !outer.inline ? partsToRead(element) : undefined;
    if (parts?.length === 0) return;

    const inner = within(outer, style);
    inner.hand = style.cursor === 'pointer';
    if (box) inner.indented = Number.parseFloat(style.textIndent) < -900;
    if (box) inner.place = this.placeOf(element, style, box, outer.place);
    if (element.hasAttribute('inert')) inner.place = 'm';
    if (box && !outer.inline && readsAsOneLine(element, display, style, box)) inner.inline = true;
    const cell = outer.inline && (display === 'table-cell' || isAriaCell(element)) ? aroundCell(element) : undefined;

    if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    if (cell) this.lines.write(cell[0], inner.place);
    const level = isBlock ? headingLevel(element) : 0;
    if (element === this.section) this.lines.write(SECTION, inner.place);
    if (level && !outer.inline) this.lines.prefix = `${'#'.repeat(level)} `;
    else if (display === 'list-item' && !role && !outer.inline)
      this.lines.prefix = listMark(element, style) || this.lines.prefix;
    if (element === this.modal) this.controls.writeDialog(element, inner.place);
    const { count } = this.controls;
    const more = box && isBlock && !role && moreInPane(element, style);
    const pane = box && isStandingList(element) ? 'listbox' : more && 'scrollable';
    if (pane) this.controls.mark(element, pane, inner.place, { states: more ? `more ${more}` : '' });

    if (EMBEDDING.has(tag)) this.lines.add(frameLine(element), inner.place);
    else if (role || (level && this.options.headings)) this.controls.writeControl(element, role ?? 'heading', inner);
    else if (tag === 'label' && (element as HTMLLabelElement).control)
      this.controls.writeLabel(element as HTMLLabelElement, inner);
    else if (dropdownWrappedBy(element)) this.controls.writeDropdown(element, inner);
    else if (!pane && element !== this.modal && looksClickable(element, inner, outer))
      this.controls.writeControl(element, roleOf(element), inner);
    else if (tag === 'progress' || tag === 'meter') this.writeGauge(element as HTMLProgressElement, inner);
    else if (tag === 'img') this.controls.writeImage(element, inner);
    else if (tag === 'pre' && !outer.inline && !element.querySelector('a, button, [role]'))
      this.writePreformatted(element, inner);
    else this.visitChildren(element, inner, box, tag, display);
    for (const part of parts?.slice(1) ?? []) this.visit(part, inner);

    if (this.controls.count === count && this.sortedHeaders.includes(element))
      this.lines.write(` (${sortState(element)})`, inner.place);
    if (cell) this.lines.write(cell[1], inner.place);
    else if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    if (isBlock && !outer.inline) this.lines.prefix = '';
  }

  visitChildren(element: Element, inner: Surroundings, box?: DOMRect, tag = element.localName, display = ''): void {
    const shadow = shadowOf(element);
    if (shadow) {
      observe(shadow);
      this.generated.include(shadow);
    } else if (tag.includes('-') || (box && SHADOW_HOSTS.has(tag) && !element.hasChildNodes() && box.height > 8))
      suspectHost(element);
    const isShut = tag === 'details' && !element.hasAttribute('open');
    let showsText: boolean | undefined;
    let collapse: string | undefined;
    const keepsSpaces = (text: string): boolean => {
      if (inner.inline || !SPACING.test(text)) return false;
      // Monaco indents its lines with no-break spaces.
      if (text.includes('\xa0\xa0')) return /nowrap|pre/.test(inner.style.whiteSpace);
      collapse ??= inner.style.whiteSpaceCollapse;
      return collapse !== 'collapse';
    };
    const visitPart = (part: Element | string): void => {
      if (typeof part !== 'string') {
        if (!isShut || part.localName === 'summary') this.visit(part, inner);
      } else if (part.trim() === '') {
        if (part && keepsSpaces(part)) this.lines.writeExactly(part, inner.place);
        else if (part) this.lines.write(' ', inner.place);
      } else {
        showsText ??= !inner.muted && !isShut && !this.controls.said.has(element) && this.isInked(element, inner);
        if (!showsText) return;
        this.characters += part.length;
        const text = printable(part.slice(0, MAX_PAGE_CHARACTERS));
        if (keepsSpaces(text)) this.lines.writeExactly(text, inner.place);
        else this.lines.write(text, inner.place);
      }
    };
    const hasGenerated = !inner.muted && this.generated.mayBeOn(element) && !this.controls.said.has(element);
    if (hasGenerated) this.writeGenerated(element, '::before', inner);
    const ordered = box && !shadow && visualOrder(element, inner.style, display);
    if (ordered) ordered.forEach(visitPart);
    else forEachPart(element, visitPart, shadow ?? null);
    if (hasGenerated) this.writeGenerated(element, '::after', inner);
  }

  private writeGenerated(element: Element, pseudo: '::before' | '::after', { place, indented }: Surroundings): void {
    const words = !indented && generatedWords(element, pseudo);
    if (words) this.lines.write(` ${words} `, place);
  }

  private noteUnrevealed({ place }: Surroundings): void {
    if (!this.lines.done.at(-1)?.endsWith(UNREVEALED)) this.lines.add(UNREVEALED, place === 'm' ? place : 'b');
  }

  /** Asked only of elements that have something to show, since styles are slow to read. */
  private isInked(element: Element, inner: Surroundings): boolean {
    const { color } = inner.style;
    if (inner.indented || !hasInk(inner.style, color)) return false;
    return color === this.pageColor || color !== backdropOf(inner) || !isCamouflaged(element, color);
  }

  private breakLine({ inline, place }: Surroundings): void {
    if (inline) this.lines.write(' ', place);
    else this.lines.end();
  }

  private placeOf(element: Element, style: CSSStyleDeclaration, box: DOMRect, outer: Place): Place {
    if (outer === 'm' && element !== this.modal) {
      // A menu or a toast of the dialog is often put at the end of the body.
      const floats = this.modal && /fixed|absolute/.test(style.position) && !holds(element, this.modal);
      if (!floats || !isOnTop(element)) return 'm';
    }
    return box.bottom <= 0 && box.top < 0 ? 'a' : box.top >= this.screenHeight ? 'b' : 's';
  }

  private writeGauge(gauge: HTMLProgressElement, { style, place }: Surroundings): void {
    if (style.visibility === 'visible') this.lines.write(` ${gaugeText(gauge)} `, place);
  }

  private writePreformatted(pre: Element, inner: Surroundings): void {
    const text = this.isInked(pre, inner) ? printable(preformattedText(pre)) : '';
    this.characters += text.length;
    for (const line of text.slice(0, MAX_PAGE_CHARACTERS).split(LINE_BREAK)) this.lines.add(line, inner.place);
  }
}
