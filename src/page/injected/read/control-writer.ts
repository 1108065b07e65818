// Writes each control once, with its ref, and keeps the words that name it from being read out again.

import { shorten } from '../../../text.js';
import { areasOn } from '../dom/image-maps.js';
import { branchOf, MAX_NAME_LENGTH, nameOf } from '../dom/names.js';
import { register } from '../dom/registry.js';
import {
  controlRole,
  headingLevel,
  isFieldRole,
  isLabelOperated,
  isToggleRole,
  NATIVE_CONTROLS,
} from '../dom/roles.js';
import { statesOf } from '../dom/states.js';
import { referencedBy } from '../dom/tree.js';
import { isRendered, oneLine, readsAsSeen } from '../dom/visibility.js';
import { CLOSE, CONTINUES, ELEMENTS, FIELD, OPEN, type Place } from '../protocol.js';
import { dropdownOf, dropdownWrappedBy } from '../widgets/dropdown.js';
import { isDrawnByOthers } from '../widgets/hidden-inputs.js';
import { keepSpaces, Lines } from './lines.js';
import { isOrnament } from './ornaments.js';
import type { ReadOptions } from './read.js';
import { isAllName, type Surroundings } from './surroundings.js';

const CHILDLESS = new Set(['input', 'select', 'textarea', 'canvas', 'video', 'audio']);
const LEAD_IN_LENGTH = 40;
const MAX_CLICKABLE_LINES = 5;

interface Walk {
  lines: Lines;
  characters: number;
  visitChildren(element: Element, inner: Surroundings): void;
}

export class ControlWriter {
  count = 0;
  /** Elements whose words are already the name or the value of a control. */
  readonly said = new Set<Element>();
  private readonly written = new Set<Element>();

  constructor(
    private readonly walk: Walk,
    private readonly options: ReadOptions,
  ) {}

  mark(
    element: Element,
    role: string,
    place: Place,
    { name = nameOf(element, role), shown = name, states }: { name?: string; shown?: string; states?: string } = {},
  ): void {
    this.count++;
    this.written.add(element);
    const fields = [
      register(element, role, name),
      role,
      shown,
      keepSpaces(states ?? statesOf(element, role, name, this.options.extent === 'whole')),
    ];
    // A link is part of its sentence; any other control stands apart.
    const gap = role === 'link' ? '' : ' ';
    this.walk.lines.write(gap + OPEN + fields.join(FIELD) + CLOSE + gap, place);
  }

  private noteSaid(element: Element): void {
    for (const each of [element, ...element.querySelectorAll('*')]) this.said.add(each);
  }

  writeDialog(dialog: Element, place: Place): void {
    const name = nameOf(dialog, 'dialog');
    this.mark(dialog, 'dialog', place, { name, states: '' });
    this.walk.lines.end();
    for (const title of referencedBy(dialog, 'aria-labelledby'))
      if (!headingLevel(title) && oneLine(title.textContent) === name) this.noteSaid(title);
  }

  writeDropdown(wrapper: Element, inner: Surroundings): void {
    const dropdown = dropdownWrappedBy(wrapper);
    if (dropdown && !this.written.has(dropdown.input) && inner.style.visibility === 'visible') {
      this.mark(dropdown.input, 'combobox', inner.place);
      // Text that is typed to filter the list takes the place of the value.
      if (!dropdown.input.value) for (const caption of dropdown.captions) this.said.add(caption);
    }
    this.walk.visitChildren(wrapper, inner);
  }

  /** For a toggle or a tree item that is named by its words, and has other controls among them. */
  private writeComposite(element: Element, role: string, name: string, inner: Surroundings): void {
    const branch = branchOf(element);
    this.mark(element, role, inner.place, { name });
    for (const each of [element, ...element.querySelectorAll('*')]) {
      if (!branch?.contains(each) && !each.closest('[aria-hidden=true]')) this.said.add(each);
      if (isLabelOperated(each) && !controlRole(each)) this.written.add(each);
    }
    this.walk.visitChildren(element, { ...inner, muted: false, inControl: true });
  }

  writeControl(element: Element, role: string, inner: Surroundings): void {
    if (this.written.has(element)) return;
    if (inner.style.visibility !== 'visible') {
      this.walk.visitChildren(element, inner);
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
    if (role === 'link' && isAllName(element, name, inner)) {
      this.walk.characters += name.length;
      this.mark(element, role, inner.place, { name });
      return;
    }
    if (isComposite(element, role, name)) {
      this.writeComposite(element, role, name, inner);
      return;
    }
    // A combobox's text is printed as its value: don't repeat it as page text.
    if (role === 'combobox' && element.textContent.length < MAX_NAME_LENGTH) this.noteSaid(element);
    const isClickable = role === 'clickable' || (role === 'heading' && !this.options.headings);
    const {
      count,
      walk: { lines },
    } = this;
    const content = new Lines();
    this.walk.lines = content;
    this.walk.visitChildren(element, { ...inner, muted: false, inControl: !isClickable });
    this.walk.lines = lines;
    const text = content.toString().replace(/^#+ /, '');
    const holdsControls = this.count > count;
    const isOutlined = role === 'heading' && this.options.headings;
    // What is clickable only by a listener, or has nothing in it but controls, leaves the clicking to its content.
    const delegates = inner.hand
      ? holdsControls && !text.replace(ELEMENTS, '').trim()
      : holdsControls || content.done.length > MAX_CLICKABLE_LINES;
    const isIdle = isClickable && (delegates || (!name && !text && isOrnament(element)));
    if (isIdle || (!text && !isRendered(element))) {
      lines.append(content);
    } else if (!isOutlined && (holdsControls || content.hasKeptSpaces || text.length > MAX_NAME_LENGTH)) {
      // A row's cells follow on the same line, so its start would only be said twice.
      const isRow = element.localName === 'tr' && content.done.length <= 1;
      const shown = isRow ? '' : name && shorten(name, LEAD_IN_LENGTH).replace(/…?$/, CONTINUES);
      const states = isRow ? `row ${statesOf(element, role, name, false)}`.trim() : undefined;
      this.mark(element, role, inner.place, { name, shown, states });
      lines.append(content);
    } else {
      const isRow = element.localName === 'tr';
      this.mark(element, role, inner.place, { name, shown: isRow ? text : name });
      if (
        !isRow &&
        !isOutlined &&
        text !== name &&
        !squash(name).includes(squash(text.replace(/!\[|\]|^- | #+ /g, '')))
      )
        lines.append(content);
    }
  }

  writeLabel(label: HTMLLabelElement, inner: Surroundings): void {
    const control = label.control as Element;
    const role = controlRole(control);
    if (!role) {
      this.walk.visitChildren(label, inner);
      return;
    }
    const standsIn = isLabelOperated(control) && inner.style.visibility === 'visible';
    if (standsIn && !this.written.has(control)) this.mark(control, role, inner.place);
    const isName =
      !control.hasAttribute('aria-label') && (label.textContent.length < MAX_NAME_LENGTH || label.contains(control));
    const name = isName && !control.hasAttribute('aria-labelledby') ? nameOf(control, role) : '…';
    this.walk.visitChildren(label, {
      ...inner,
      muted:
        !name.endsWith('…') &&
        (standsIn || readsAsSeen(control) || isDrawnByOthers(control) || dropdownOf(control) !== undefined),
      inControl: true,
    });
  }

  writeImage(image: Element, { place, style, muted }: Surroundings): void {
    if (style.visibility !== 'visible' || muted || (this.said.has(image) && !this.options.images)) return;
    if (this.options.images) {
      this.mark(image, 'img', place, { states: '' });
      return;
    }
    const alt = oneLine(image.getAttribute('alt') ?? '');
    if (alt) this.walk.lines.write(` ![${shorten(alt, MAX_NAME_LENGTH)}] `, place);
    for (const area of areasOn(image)) if (!this.written.has(area)) this.mark(area, 'link', place);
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
