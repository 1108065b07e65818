// Turns the rendered document into lines of text with its controls in place.
import { observe } from './changes.js';
import { CELL_END, Lines } from './lines.js';
import { isOnTop, openModal } from './modal.js';
import { labelsOf, MAX_NAME_LENGTH, nameOf } from './names.js';
import { CLOSE, FIELD, FRAME, OPEN, type Place, shorten } from './protocol.js';
import { documentId, elementOf, register } from './registry.js';
import { frameIdOf, hasSuspectedHosts, shadowOf, suspectHost } from './revealed.js';
import { controlRole, headingLevel, hearsPresses, isDraggable, isFieldRole, isLabelOperated, roleOf } from './roles.js';
import { roomToScroll } from './scroll.js';
import { statesOf } from './states.js';
import { forEachChild, holds } from './tree.js';
import { hasInk, isRendered, isSeen, isTuckedAway, oneLine, printable } from './visibility.js';
import { type Extent, openWindow, type ReadingWindow } from './window.js';

export const MAX_PAGE_CHARACTERS = 10_000_000;
const UNRENDERED = new Set(['script', 'style', 'template', 'noscript', 'head', 'defs', 'title', 'desc', 'datalist']);
const NATIVE_CONTROLS = 'a[href], button, input, select, textarea';
const CHILDLESS = new Set(['input', 'select', 'textarea', 'canvas', 'video', 'audio']);
/** A flex or grid box no taller than this reads as one line, and so does a table row below the second. */
const ONE_ROW_HEIGHT = 64;
const LAYOUT_ROW_HEIGHT = 240;
const LEAD_IN_LENGTH = 40;
const SECTION = '\x05';

export interface ReadOptions {
  extent: Extent;
  /** The id of the one element to read. */
  scope?: number;
  /** Give refs to headings, or to images, too. */
  headings?: boolean;
  images?: boolean;
}

export interface Reading {
  documentId: string;
  title: string;
  url: string;
  /** One line for each, led by its place. */
  lines: string;
  skippedAbove: boolean;
  skippedBelow: boolean;
  /** The page has more than `MAX_PAGE_CHARACTERS`. */
  cut: boolean;
  /** Some element may hide a closed shadow root. */
  suspicious: boolean;
}

/** What an element passes down to its content. */
interface Surroundings {
  place: Place;
  ink: boolean;
  hand: boolean;
  /** Inside something that reads as one line. */
  inline: boolean;
  /** Inside a label whose words are already a control's name. */
  muted: boolean;
  inControl: boolean;
}

class Reader {
  lines = new Lines();
  characters = 0;
  private controls = 0;
  private readonly written = new Set<Element>();
  private readonly modal = openModal();

  constructor(
    private readonly options: ReadOptions,
    private readonly window: ReadingWindow | undefined,
    /** The heading whose line is to be marked. */
    private readonly section: Element | undefined,
  ) {}

  start(element: Element): void {
    const place = this.modal && !holds(this.modal, element) ? 'm' : 's';
    this.visit(element, { place, ink: true, hand: false, inline: false, muted: false, inControl: false });
    this.lines.end();
  }

  private visit(element: Element, outer: Surroundings): void {
    const tag = element.localName;
    if (UNRENDERED.has(tag) || this.characters > MAX_PAGE_CHARACTERS || this.window?.skips(element)) return;
    if (tag === 'br') {
      this.breakLine(outer);
      return;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    const role = controlRole(element);
    const isBlock = display !== 'contents' && !display.startsWith('inline') && !display.startsWith('ruby');
    const box = display === 'contents' || (display === 'inline' && !role) ? undefined : element.getBoundingClientRect();
    if (isHidden(element, style, box)) return;

    const inner = { ...outer, ink: hasInk(style), hand: style.cursor === 'pointer' };
    if (box) inner.place = this.placeOf(element, style, box, outer.place);
    if (element.hasAttribute('inert')) inner.place = 'm';
    if (box && readsAsOneLine(display, style, box)) inner.inline = true;
    const isCell = display === 'table-cell' && outer.inline;

    if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    const level = isBlock ? headingLevel(element) : 0;
    if (element === this.section) this.lines.write(SECTION, inner.place);
    if (level && !outer.inline) this.lines.prefix = `${'#'.repeat(level)} `;
    else if (display === 'list-item' && !role && !outer.inline && style.listStyleType !== 'none')
      this.lines.prefix = '- ';
    if (box && isBlock && !role) this.writePane(element, style, inner);

    if (tag === 'iframe' || tag === 'frame' || tag === 'embed' || tag === 'object') this.writeFrame(element, inner);
    else if (role || (level && this.options.headings)) this.writeControl(element, role ?? 'heading', inner, style);
    else if (tag === 'label' && (element as HTMLLabelElement).control)
      this.writeLabel(element as HTMLLabelElement, inner);
    else if (isClickable(element, inner, outer)) this.writeControl(element, roleOf(element), inner, style);
    else if (tag === 'img') this.writeImage(element, inner);
    else if (tag === 'pre' && !outer.inline && !element.querySelector('a, button, [role]'))
      this.writePreformatted(element, inner);
    else this.visitChildren(element, inner, box);

    if (isCell) this.lines.write(` ${CELL_END} `, inner.place);
    else if (isBlock) this.breakLine(outer);
    else if (box && !role) this.lines.write(' ', outer.place);
    if (isBlock && !outer.inline) this.lines.prefix = '';
  }

  private visitChildren(element: Element, inner: Surroundings, box?: DOMRect): void {
    const shadow = shadowOf(element);
    if (shadow) observe(shadow);
    else if (element.localName.includes('-') || (box && box.height > 8 && !element.firstChild)) suspectHost(element);
    const isShut = element.localName === 'details' && !element.hasAttribute('open');
    forEachChild(element, (child) => {
      if (child.nodeType === Node.ELEMENT_NODE) {
        if (!isShut || (child as Element).localName === 'summary') this.visit(child as Element, inner);
      } else if (child.nodeType === Node.TEXT_NODE && inner.ink && !inner.muted && !isShut) {
        const { data } = child as Text;
        this.characters += data.length;
        this.lines.write(printable(data.slice(0, MAX_PAGE_CHARACTERS)), inner.place);
      }
    });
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
    return box.bottom <= 0 && box.top < 0 ? 'a' : box.top >= innerHeight ? 'b' : 's';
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

  private writeControl(element: Element, role: string, inner: Surroundings, style: CSSStyleDeclaration): void {
    if (this.written.has(element)) return;
    if (style.visibility !== 'visible') {
      this.visitChildren(element, inner);
      return;
    }
    const name = nameOf(element, role);
    if (CHILDLESS.has(element.localName) || (isFieldRole(role) && !element.querySelector('input, a[href], button'))) {
      this.mark(element, role, inner.place, { name });
      return;
    }
    const { lines, controls } = this;
    const content = new Lines();
    this.lines = content;
    this.visitChildren(element, { ...inner, muted: false, inControl: role !== 'clickable' });
    this.lines = lines;
    const text = content.toString().replace(/^#+ /, '');
    const holdsControls = this.controls > controls;
    const isWrapper =
      role === 'clickable' &&
      holdsControls &&
      (!inner.hand || (text.startsWith(OPEN) && text.indexOf(CLOSE) === text.length - 1));
    if (isWrapper || (!text && !isRendered(element))) {
      lines.append(content);
      return;
    }
    const isLong = role !== 'heading' && (holdsControls || text.length > MAX_NAME_LENGTH);
    this.mark(element, role, inner.place, {
      name,
      shown: isLong ? `${shorten(name, LEAD_IN_LENGTH).replace(/…$/, '')}…` : element.localName === 'tr' ? text : name,
    });
    const saysMore = (): boolean =>
      element.localName !== 'tr' && !squash(name).includes(squash(text.replace(/!\[|\]|^- | #+ /g, '')));
    if (isLong || saysMore()) lines.append(content);
  }

  private writeLabel(label: HTMLLabelElement, inner: Surroundings): void {
    const control = label.control as Element;
    const role = controlRole(control);
    if (!role) {
      this.visitChildren(label, inner);
      return;
    }
    const standsIn = isLabelOperated(control) && inner.ink;
    if (standsIn && !this.written.has(control)) this.mark(control, role, inner.place);
    const isName =
      !control.hasAttribute('aria-label') && (label.textContent.length < MAX_NAME_LENGTH || label.contains(control));
    const name = isName && !control.hasAttribute('aria-labelledby') ? nameOf(control, role) : '…';
    this.visitChildren(label, {
      ...inner,
      muted: !name.endsWith('…') && (standsIn || isSeen(control)),
      inControl: true,
    });
  }

  private writeImage(image: Element, { place, ink, muted }: Surroundings): void {
    if (!ink || muted) return;
    if (this.options.images) {
      this.mark(image, 'img', place, { states: '' });
      return;
    }
    const alt = oneLine(image.getAttribute('alt') ?? '');
    if (alt) this.lines.write(` ![${shorten(alt, MAX_NAME_LENGTH)}] `, place);
  }

  private writePane(element: Element, style: CSSStyleDeclaration, { place }: Surroundings): void {
    if (!/auto|scroll/.test(style.overflowY) || element === document.documentElement) return;
    const { before, after } = roomToScroll(element, 'y');
    const more = [before > 8 && 'above', after > 8 && 'below'].filter(Boolean).join(' and ');
    if (more) this.mark(element, 'scrollable', place, { states: `more ${more}` });
  }

  private writeFrame(owner: Element, { place }: Surroundings): void {
    const { width, height } = owner.getBoundingClientRect();
    if (width <= 1 || height <= 1 || getComputedStyle(owner).visibility !== 'visible') return;
    const source = oneLine(owner.getAttribute('src') ?? owner.getAttribute('data') ?? '');
    const frameId = frameIdOf(owner);
    if (owner.getAttribute('type') === 'application/pdf' || /\.pdf($|[?#])/i.test(source)) {
      this.lines.add(
        `(An embedded PDF. To save it, navigate to ${shorten(URL.parse(source, document.baseURI)?.href ?? source, 300)})`,
        place,
      );
    } else if (frameId) {
      this.lines.add(FRAME + frameId, place);
    } else if (owner.localName.endsWith('frame')) {
      this.lines.add(`(A frame that could not be read: ${shorten(source, 100)})`, place);
    }
  }

  private writePreformatted(pre: Element, inner: Surroundings): void {
    const parts: string[] = [];
    const gather = (element: Element): void =>
      forEachChild(element, (child) => {
        if (child instanceof Text) return void parts.push(child.data);
        if (!(child instanceof Element)) return;
        const style = getComputedStyle(child);
        if (child.localName === 'br') parts.push('\n');
        else if (style.display !== 'none' && style.opacity !== '0' && hasInk(style)) gather(child);
        if (style.display === 'block') parts.push('\n');
      });
    if (inner.ink) gather(pre);
    const text = printable(parts.join(''));
    this.characters += text.length;
    for (const line of text.slice(0, MAX_PAGE_CHARACTERS).split(/[\n\r\v\f\u2028\u2029]/))
      this.lines.add(line, inner.place);
  }
}

const squash = (text: string): string => text.replace(/\s/g, '').toLowerCase();

function isHidden(element: Element, style: CSSStyleDeclaration, box: DOMRect | undefined): boolean {
  if (element === document.documentElement || element === document.body) return false;
  if (style.opacity === '0') {
    // A transparent input lies over, or in, its styled stand-in. Content that fades in when scrolled to is there to read.
    const isOverlaidInput =
      isLabelOperated(element) || element.matches('select, input[role=combobox], input[type=range]');
    const fadesIn =
      box && box.top > innerHeight && style.transitionDuration !== '0s' && !/fixed|absolute/.test(style.position);
    if (isOverlaidInput) return !isRendered(element) || (element.role !== 'combobox' && (box?.right ?? 0) < 0);
    if (!fadesIn) return true;
  }
  if (!box) return false;
  if (isTuckedAway(style, box))
    return !(
      element.matches('input[role=combobox]') ||
      (isLabelOperated(element) && labelsOf(element).length === 0 && box.right > 0)
    );
  return box.height <= 1 && style.contentVisibility === 'hidden';
}

function readsAsOneLine(display: string, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (display === 'table-row') return box.height < LAYOUT_ROW_HEIGHT;
  if (box.height > ONE_ROW_HEIGHT || box.height === 0) return false;
  return (
    display.endsWith('grid') ||
    display === 'inline-block' ||
    (display.endsWith('flex') && style.flexDirection.startsWith('row'))
  );
}

function isClickable(element: Element, inner: Surroundings, outer: Surroundings): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if (inner.hand && !outer.hand && !outer.inControl) return true;
  if (isDraggable(element)) return true;
  // A listener on a container mostly serves the controls inside it.
  if (!hearsPresses(element) || (!inner.hand && element.querySelector(NATIVE_CONTROLS))) return false;
  return !(outer.inControl && outer.hand && inner.hand) || element.hasAttribute('onclick');
}

/** From the marked heading to the next one that is not below it. Markup seldom says where a section ends. */
function sectionOf(lines: string[], level: number): string[] {
  const start = lines.findIndex((line) => line.includes(SECTION));
  const isPeer = new RegExp(`^.#{1,${level}} `);
  const end = lines.findIndex((line, index) => index > start && isPeer.test(line));
  return start < 0 ? [] : lines.slice(start, end < 0 ? undefined : end).map((line) => line.replace(SECTION, ''));
}

export function read(options: ReadOptions): Reading {
  observe(document);
  const scope = options.scope === undefined ? undefined : elementOf(options.scope);
  const window = scope ? undefined : openWindow(options.extent);
  const heading = scope && headingLevel(scope) ? scope : undefined;
  const reader = new Reader(options, window, heading);
  const start = scope && !heading ? scope : document.documentElement;
  if (document.contentType === 'application/pdf')
    reader.lines.add('(This is a PDF document. Its text cannot be read here.)', 's');
  else if (start) reader.start(start);
  return {
    documentId,
    title: shorten(oneLine(document.title), 200),
    url: location.href,
    lines: (heading ? sectionOf(reader.lines.done, headingLevel(heading)) : reader.lines.done)
      .join('\n')
      .toWellFormed(),
    skippedAbove: window?.skippedAbove ?? false,
    skippedBelow: window?.skippedBelow ?? false,
    cut: reader.characters > MAX_PAGE_CHARACTERS,
    suspicious: hasSuspectedHosts(),
  };
}
