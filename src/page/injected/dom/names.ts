import { shorten } from '../../../text.js';
import { generatedWords } from '../read/generated.js';
import { shiftMark } from '../read/notation.js';
import { hintOf } from '../widgets/clues.js';
import { finderOf } from './changes.js';
import { memo } from './memo.js';
import { isFieldRole } from './roles.js';
import { forEachPart, type Root, referencedBy, rootOf } from './tree.js';
import { hasInk, oneLine, singleSpaced } from './visibility.js';

export const MAX_NAME_LENGTH = 120;
const WORDLESS_TAGS = new Set(['script', 'style', 'template', 'noscript', 'select', 'textarea', 'input', 'desc']);

const labelsIn = finderOf<HTMLLabelElement>('label');

// `input.labels` searches the whole document each time, which is quadratic on a long form.
const labelIndex = memo((root: Root) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of labelsIn(root)) {
    if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
  }
  return index;
});

export function labelsOf(element: Element): HTMLLabelElement[] {
  return 'labels' in element ? (labelIndex(rootOf(element)).get(element) ?? []) : [];
}

interface SpeechOptions {
  /** Include what is hidden from screen readers. */
  decorations?: boolean;
  /** Leave out what is there for screen readers only. */
  seenOnly?: boolean;
  except?: Element;
}

/** The words in an element, as a screen reader would say them. */
export function spokenText(
  element: Element,
  { decorations = false, seenOnly = false, except }: SpeechOptions = {},
): string {
  let text = '';
  let hasPicture = false;
  const visit = (node: Element | string): void => {
    if (text.length > MAX_NAME_LENGTH * 4) return;
    if (typeof node === 'string') text += singleSpaced(node);
    if (typeof node === 'string' || node === except || WORDLESS_TAGS.has(node.localName)) return;
    if (node.localName === 'title') {
      text += ` ${node.textContent} `;
      return;
    }
    if (!decorations && node.getAttribute('aria-hidden') === 'true') return;
    const style = getComputedStyle(node);
    const { display } = style;
    if (display === 'none' || style.visibility !== 'visible' || (seenOnly && style.opacity === '0')) return;
    const label = node.getAttribute('aria-label') || (node.localName === 'img' && node.getAttribute('alt'));
    const gap = label || node.localName === 'br' || (display !== 'inline' && display !== 'contents') ? ' ' : '';
    text += gap || shiftMark(node, node.localName, text);
    hasPicture ||= Boolean(label);
    if (label) text += label;
    else visitParts(node, style);
    text += gap;
  };
  const visitParts = (parent: Element, style?: CSSStyleDeclaration): void =>
    forEachPart(parent, (part) => {
      const isUnseen =
        seenOnly && typeof part === 'string' && part.trim() && !hasInk(style ?? getComputedStyle(parent));
      if (!isUnseen) visit(part);
    });
  visitParts(element);
  // An icon often has the name of the word beside it, or of its other half.
  return hasPicture ? oneLine(text).replace(/^(.+) (\1)$/i, '$2') : oneLine(text);
}

/** The items under an item of a tree. */
export function branchOf(item: Element): Element | undefined {
  return item.querySelector('[role=group], ul:has([role=treeitem])') ?? undefined;
}

/** The content of these is not their name. */
const isContainer = (role: string): boolean => isFieldRole(role) || role === 'scrollable' || role === 'dialog';

/** Text that is hidden from sight names a real control for screen readers. In anything else it is only hidden. */
const isRoleless = (role: string): boolean => ['clickable', 'draggable', 'element'].includes(role);

function titleOf(element: Element): string | undefined {
  const title = element.getAttribute('title') ?? undefined;
  return title && element.hasAttribute('accesskey') ? title.replace(/\[(\w+[-+])*.\]$/, '') : title;
}

function ownText(element: Element, role: string): string {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || 'Submit';
    if (element.type === 'submit') return element.getAttribute('value') ?? 'Submit';
    if (element.type === 'reset') return element.getAttribute('value') ?? 'Reset';
    return element.type === 'button' ? element.value : '';
  }
  if (element.localName === 'img' || element.localName === 'area') return element.getAttribute('alt') ?? '';
  const heading = role === 'dialog' && element.querySelector('h1, h2, h3, h4, h5, h6, [role=heading]');
  if (heading) return spokenText(heading);
  const except = role === 'treeitem' ? branchOf(element) : undefined;
  return isContainer(role) ? '' : spokenText(element, { except, seenOnly: isRoleless(role) });
}

const generatedText = (element: Element): string =>
  `${generatedWords(element, '::before')} ${generatedWords(element, '::after')}`;

/** The sources of a name, in the order of the accessible-name rules. */
const SOURCES: ((element: Element, role: string) => string | null | undefined)[] = [
  (element, role) =>
    referencedBy(element, 'aria-labelledby')
      // A dropdown may list its own value among its labels.
      .map(
        (label) =>
          label.getAttribute('aria-label') || (isFieldRole(role) && element.contains(label) ? '' : spokenText(label)),
      )
      .join(' '),
  (element) => element.getAttribute('aria-label'),
  (element) =>
    labelsOf(element)
      .map((label) => label.getAttribute('aria-label') || spokenText(label, { except: element }))
      .join(' '),
  ownText,
  titleOf,
  (element) => element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder'),
  (element, role) => (isContainer(role) ? '' : spokenText(element, { decorations: true, seenOnly: isRoleless(role) })),
  generatedText,
];

export function nameOf(element: Element, role: string): string {
  for (const source of SOURCES) {
    const name = source(element, role);
    const line = name && oneLine(name);
    if (line) return shorten(line, MAX_NAME_LENGTH);
  }
  return '';
}

/** What else a person might call it: its other names, and a label that is next to it but not tied to it. */
export function otherNamesOf(element: Element, role: string): string[] {
  const names = SOURCES.map((source) => oneLine(source(element, role) ?? ''));
  const caption = isFieldRole(role) || element.localName === 'input' ? captionOf(element) : '';
  return [...names, caption, hintOf(element)].filter(Boolean);
}

function captionOf(field: Element): string {
  let around = field.parentElement;
  for (let level = 0; around && level < 5; level++, around = around.parentElement) {
    if (around.querySelectorAll('input:not([type=hidden]), select, textarea').length > 1) break;
    const text = spokenText(around.querySelector('label') ?? around, { except: field });
    if (text && (level < 2 || around.querySelector('label'))) return text;
  }
  return '';
}
