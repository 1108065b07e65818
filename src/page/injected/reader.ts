// Turns the rendered document into lines of text with its controls in place.

import { shorten } from '../../text.js';
import { observe } from './changes.js';
import { dropdownOf, dropdownWrappedBy } from './dropdown.js';
import { frameLine, isHidden, isPage, moreInPane, preformattedText, readsAsOneLine } from './layout.js';
import { CELL_END, Lines } from './lines.js';
import { isOnTop, openModal } from './modal.js';
import { branchOf, MAX_NAME_LENGTH, nameOf } from './names.js';
import { isOrnament } from './ornaments.js';
import { CLOSE, CONTINUES, ELEMENTS, FIELD, OPEN, type Place } from './protocol.js';
import type { ReadOptions } from './read.js';
import { register } from './registry.js';
import { hasListeners, shadowOf, suspectHost } from './revealed.js';
import {
  controlRole,
  headingLevel,
  hearsPresses,
  isDraggable,
  isFieldRole,
  isLabelOperated,
  isToggleRole,
  roleOf,
} from './roles.js';
import { sortedHeaders, sortState, statesOf } from './states.js';
import { forEachPart, holds, referencedBy } from './tree.js';
import { CLEAR, hasInk, isCamouflaged, isRendered, isSeen, oneLine, printable, WHITE } from './visibility.js';
import type { ReadingWindow } from './window.js';

export const MAX_PAGE_CHARACTERS = 10_000_000;
/** Marks the line of the heading whose section is wanted. */
export const SECTION = '\x05';

const UNRENDERED = new Set(['script', 'style', 'template', 'noscript', 'head', 'defs', 'title', 'desc', 'datalist']);
const EMBEDDING = new Set(['iframe', 'frame', 'embed', 'object']);
const CHILDLESS = new Set(['input', 'select', 'textarea', 'canvas', 'video', 'audio']);
const PHRASING = new Set(['span', 'code', 'em', 'strong', 'b', 'i', 'small', 'sup', 'sub']);
const SHADOW_HOSTS = new Set(['div', 'span', 'p', 'section', 'article', 'aside', 'header', 'footer', 'main', 'nav']);
const NATIVE_CONTROLS = 'a[href], button, input, select, textarea';
const LEAD_IN_LENGTH = 40;
const MAX_CLICKABLE_LINES = 5;

/** What an element passes down to its content. */
interface Surroundings {
  place: Place;
  style: CSSStyleDeclaration;
  outer: Surroundings | undefined;
  /** The colour behind it, once that has been asked for. */
  backdrop: string | undefined;
  /** Its text is indented off the page. */
  indented: boolean;
  hand: boolean;
  /** Inside something that reads as one line. */
  inline: boolean;
  /** Inside a label whose words are already a control's name. */
  muted: boolean;
  inControl: boolean;
}

export class Reader {
  lines = new Lines();
  characters = 0;
  private controls = 0;
  private readonly written = new Set<Element>();
  /** Elements whose words are already the name or the value of a control. */
  private readonly said = new Set<Element>();
  private readonly sortedHeaders = sortedHeaders(undefined);
  private readonly screenHeight = innerHeight;
  private readonly pageColor = document.body && getComputedStyle(document.body).color;
  private readonly modal = openModal();

  constructor(
    private readonly options: ReadOptions,
    private readonly window: ReadingWindow | undefined,
    /** The heading whose line is to be marked. */
    private readonly section: Element | undefined,
  ) {}

  start(element: Element): void {
    const place = this.modal && !holds(this.modal, element) ? 'm' : 's';
    this.visit(element, {
      place,
      style: getComputedStyle(element),
      outer: undefined,
      backdrop: undefined,
      indented: false,
      hand: false,
      inline: false,
      muted: false,
      inControl: false,
    });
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
    if (display === 'inline' && PHRASING.has(tag) && isMereText(element, style, outer)) {
      this.visitChildren(element, within(outer, style), undefined, tag);
      return;
    }
    const role = controlRole(element);
    const isBlock = display !== 'contents' && !display.startsWith('inline') && !display.startsWith('ruby');
    const isBoxless = display === 'contents' || (display === 'inline' && (!role || flowsOffScreen(role, style, outer)));
    const box = isBoxless ? undefined : element.getBoundingClientRect();
    if (isHidden(element, style, box)) return;

    const inner = within(outer, style);
    inner.hand = style.cursor === 'pointer';
    if (box) inner.indented = Number.parseFloat(style.textIndent) < -900;
    if (box) inner.place = this.placeOf(element, style, box, outer.place);
    if (element.hasAttribute('inert')) inner.place = 'm';
    if (box && !outer.inline && readsAsOneLine(element, display, style, box)) inner.inline = true;
    const isCell = display === 'table-cell' && outer.inline;

    if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    const level = isBlock ? headingLevel(element) : 0;
    if (element === this.section) this.lines.write(SECTION, inner.place);
    if (level && !outer.inline) this.lines.prefix = `${'#'.repeat(level)} `;
    else if (display === 'list-item' && !role && !outer.inline && style.listStyleType !== 'none')
      this.lines.prefix = '- ';
    if (element === this.modal) this.writeDialog(element, inner.place);
    const { controls } = this;
    const more = box && isBlock && !role && moreInPane(element, style);
    if (more) this.mark(element, 'scrollable', inner.place, { states: `more ${more}` });

    if (EMBEDDING.has(tag)) this.lines.add(frameLine(element), inner.place);
    else if (role || (level && this.options.headings)) this.writeControl(element, role ?? 'heading', inner);
    else if (tag === 'label' && (element as HTMLLabelElement).control)
      this.writeLabel(element as HTMLLabelElement, inner);
    else if (dropdownWrappedBy(element)) this.writeDropdown(element, inner);
    else if (!more && element !== this.modal && looksClickable(element, inner, outer))
      this.writeControl(element, roleOf(element), inner);
    else if (tag === 'img') this.writeImage(element, inner);
    else if (tag === 'pre' && !outer.inline && !element.querySelector('a, button, [role]'))
      this.writePreformatted(element, inner);
    else this.visitChildren(element, inner, box, tag);

    if (this.controls === controls && this.sortedHeaders.includes(element))
      this.lines.write(` (${sortState(element)})`, inner.place);
    if (isCell) this.lines.write(` ${CELL_END} `, inner.place);
    else if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    if (isBlock && !outer.inline) this.lines.prefix = '';
  }

  private visitChildren(element: Element, inner: Surroundings, box?: DOMRect, tag = element.localName): void {
    const shadow = shadowOf(element);
    if (shadow) observe(shadow);
    else if (tag.includes('-') || (box && SHADOW_HOSTS.has(tag) && !element.hasChildNodes() && box.height > 8))
      suspectHost(element);
    const isShut = tag === 'details' && !element.hasAttribute('open');
    let showsText: boolean | undefined;
    const visitPart = (part: Element | string): void => {
      if (typeof part !== 'string') {
        if (!isShut || part.localName === 'summary') this.visit(part, inner);
      } else if (part.trim() === '') {
        if (part) this.lines.write(' ', inner.place);
      } else {
        showsText ??= !inner.muted && !isShut && !this.said.has(element) && this.isInked(element, inner);
        if (!showsText) return;
        this.characters += part.length;
        this.lines.write(printable(part.slice(0, MAX_PAGE_CHARACTERS)), inner.place);
      }
    };
    forEachPart(element, visitPart, shadow ?? null);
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

  private mark(
    element: Element,
    role: string,
    place: Place,
    { name = nameOf(element, role), shown = name, states }: { name?: string; shown?: string; states?: string } = {},
  ): void {
    this.controls++;
    this.written.add(element);
    const fields = [
      register(element, role, name),
      role,
      shown,
      states ?? statesOf(element, role, name, this.options.extent === 'whole'),
    ];
    // A link is part of its sentence; any other control stands apart.
    const gap = role === 'link' ? '' : ' ';
    this.lines.write(gap + OPEN + fields.join(FIELD) + CLOSE + gap, place);
  }

  private noteSaid(element: Element): void {
    for (const each of [element, ...element.querySelectorAll('*')]) this.said.add(each);
  }

  private writeDialog(dialog: Element, place: Place): void {
    const name = nameOf(dialog, 'dialog');
    if (!name) return;
    this.mark(dialog, 'dialog', place, { name, states: '' });
    this.lines.end();
    for (const title of referencedBy(dialog, 'aria-labelledby'))
      if (!headingLevel(title) && oneLine(title.textContent) === name) this.noteSaid(title);
  }

  private writeDropdown(wrapper: Element, inner: Surroundings): void {
    const dropdown = dropdownWrappedBy(wrapper);
    if (dropdown && !this.written.has(dropdown.input) && inner.style.visibility === 'visible') {
      this.mark(dropdown.input, 'combobox', inner.place);
      // Text that is typed to filter the list takes the place of the value.
      if (!dropdown.input.value) for (const caption of dropdown.captions) this.said.add(caption);
    }
    this.visitChildren(wrapper, inner);
  }

  /** For a toggle or a tree item that is named by its words, and has other controls among them. */
  private writeComposite(element: Element, role: string, name: string, inner: Surroundings): void {
    const branch = branchOf(element);
    this.mark(element, role, inner.place, { name });
    for (const each of [element, ...element.querySelectorAll('*')]) {
      if (!branch?.contains(each) && !each.closest('[aria-hidden=true]')) this.said.add(each);
      if (isLabelOperated(each) && !controlRole(each)) this.written.add(each);
    }
    this.visitChildren(element, { ...inner, muted: false, inControl: true });
  }

  private writeControl(element: Element, role: string, inner: Surroundings): void {
    if (this.written.has(element)) return;
    if (inner.style.visibility !== 'visible') {
      this.visitChildren(element, inner);
      return;
    }
    const name = nameOf(element, role);
    if (CHILDLESS.has(element.localName) || (isFieldRole(role) && !holdsControlsOfItsOwn(element))) {
      this.mark(element, role, inner.place, { name });
      const caption = isLabelOperated(element) && element.nextElementSibling;
      if (caption && referencedBy(element, 'aria-labelledby').includes(caption) && !name.endsWith('…'))
        this.noteSaid(caption);
      return;
    }
    if (isComposite(element, role, name)) {
      this.writeComposite(element, role, name, inner);
      return;
    }
    // Its words are its value.
    if (role === 'combobox' && element.textContent.length < MAX_NAME_LENGTH) this.noteSaid(element);
    const isClickable = role === 'clickable' || (role === 'heading' && !this.options.headings);
    const { lines, controls } = this;
    const content = new Lines();
    this.lines = content;
    this.visitChildren(element, { ...inner, muted: false, inControl: !isClickable });
    this.lines = lines;
    const text = content.toString().replace(/^#+ /, '');
    const holdsControls = this.controls > controls;
    const isOutlined = role === 'heading' && this.options.headings;
    // What is clickable only by a listener, or has nothing in it but controls, leaves the clicking to its content.
    const delegates = inner.hand
      ? holdsControls && !text.replace(ELEMENTS, '').trim()
      : holdsControls || content.done.length > MAX_CLICKABLE_LINES;
    const isIdle = isClickable && (delegates || (!name && !text && isOrnament(element)));
    if (isIdle || (!text && !isRendered(element))) {
      lines.append(content);
    } else if (!isOutlined && (holdsControls || text.length > MAX_NAME_LENGTH)) {
      this.mark(element, role, inner.place, {
        name,
        shown: name && shorten(name, LEAD_IN_LENGTH).replace(/…?$/, CONTINUES),
      });
      lines.append(content);
    } else {
      const isRow = element.localName === 'tr';
      this.mark(element, role, inner.place, { name, shown: isRow ? text : name });
      if (!isRow && !isOutlined && !squash(name).includes(squash(text.replace(/!\[|\]|^- | #+ /g, ''))))
        lines.append(content);
    }
  }

  private writeLabel(label: HTMLLabelElement, inner: Surroundings): void {
    const control = label.control as Element;
    const role = controlRole(control);
    if (!role) {
      this.visitChildren(label, inner);
      return;
    }
    const standsIn = isLabelOperated(control) && inner.style.visibility === 'visible';
    if (standsIn && !this.written.has(control)) this.mark(control, role, inner.place);
    const isName =
      !control.hasAttribute('aria-label') && (label.textContent.length < MAX_NAME_LENGTH || label.contains(control));
    const name = isName && !control.hasAttribute('aria-labelledby') ? nameOf(control, role) : '…';
    this.visitChildren(label, {
      ...inner,
      muted: !name.endsWith('…') && (standsIn || isSeen(control) || dropdownOf(control) !== undefined),
      inControl: true,
    });
  }

  private writeImage(image: Element, { place, style, muted }: Surroundings): void {
    if (style.visibility !== 'visible' || muted || (this.said.has(image) && !this.options.images)) return;
    if (this.options.images) {
      this.mark(image, 'img', place, { states: '' });
      return;
    }
    const alt = oneLine(image.getAttribute('alt') ?? '');
    if (alt) this.lines.write(` ![${shorten(alt, MAX_NAME_LENGTH)}] `, place);
  }

  private writePreformatted(pre: Element, inner: Surroundings): void {
    const text = this.isInked(pre, inner) ? printable(preformattedText(pre)) : '';
    this.characters += text.length;
    for (const line of text.slice(0, MAX_PAGE_CHARACTERS).split(/[\n\r\v\f\u2028\u2029]/))
      this.lines.add(line, inner.place);
  }
}

const squash = (text: string): string => text.replace(/\s/g, '').toLowerCase();

/** The links in an editor are part of its text, which is its value. */
function holdsControlsOfItsOwn(field: Element): boolean {
  const isEditor = field instanceof HTMLElement && field.isContentEditable;
  return field.querySelector(isEditor ? 'input, button' : 'input, a[href], button') !== null;
}

function isComposite(element: Element, role: string, name: string): boolean {
  return (
    (role === 'treeitem' || isToggleRole(role)) &&
    !name.endsWith('…') &&
    !element.matches('[aria-label], [aria-labelledby], [title]') &&
    element.querySelector(`${NATIVE_CONTROLS}, [role=treeitem]`) !== null
  );
}

function within(outer: Surroundings, style: CSSStyleDeclaration): Surroundings {
  const { place, indented, hand, inline, muted, inControl } = outer;
  return { place, style, outer, backdrop: undefined, indented, hand, inline, muted, inControl };
}

/** A link that runs on in text above or below the screen is there too, so its box has nothing to add. */
function flowsOffScreen(role: string, style: CSSStyleDeclaration, { place }: Surroundings): boolean {
  return role === 'link' && (place === 'a' || place === 'b') && style.position === 'static' && style.opacity === '1';
}

function backdropOf(around: Surroundings | undefined): string {
  if (!around) return WHITE;
  if (around.backdrop === undefined) {
    const { backgroundColor } = around.style;
    around.backdrop = backgroundColor === CLEAR ? backdropOf(around.outer) : backgroundColor;
  }
  return around.backdrop;
}

/** Most elements only style some words, and this spares them the questions that the others are asked. */
function isMereText(element: Element, style: CSSStyleDeclaration, { hand }: Surroundings): boolean {
  return (
    !hasListeners(element) &&
    !element.matches('[role], [contenteditable], [inert], [draggable], [onclick]') &&
    style.opacity === '1' &&
    (style.cursor === 'pointer') === hand
  );
}

function looksClickable(element: Element, inner: Surroundings, outer: Surroundings): boolean {
  if (isPage(element)) return false;
  if (inner.hand && !outer.hand && !outer.inControl) return true;
  if (isDraggable(element)) return true;
  // A listener on a container mostly serves the controls inside it.
  if (!hearsPresses(element) || (!inner.hand && element.querySelector(NATIVE_CONTROLS))) return false;
  return !(outer.inControl && outer.hand && inner.hand) || element.hasAttribute('onclick');
}
