// The text that says which record a row stands for.
import { memo } from '../dom/memo.js';
import { NATIVE_CONTROLS } from '../dom/roles.js';
import { forEachPart, visitNode } from '../dom/tree.js';
import { oneLine } from '../dom/visibility.js';
import { dropdownWrappedBy } from '../widgets/dropdown.js';

const WORDLESS = new Set(['script', 'style', 'template', 'noscript', 'datalist']);
const CONTROL_TAGS = new Set(['button', 'input', 'select', 'textarea']);
const CONTROL_ROLES = /^(button|textbox|searchbox|combobox|spinbutton|slider|switch)$/;
/** What opens from a row, and closes again. */
const POPUP_ROLES = /^(tooltip|menu|listbox|dialog|alertdialog)$/;
const PASSING_TAGS = new Set(['time', 'output', 'svg']);
const LIVE_ROLES = /^(alert|status|timer|log|marquee|progressbar)$/;

export interface RowText {
  /** Each run of text, apart from the two kinds below. */
  pieces: string[];
  /** Times, addresses and nested items. They count only where the pieces cannot tell rows apart. */
  passing: string[];
  controls: Element[];
}

type Kind = 'text' | 'control' | 'passing' | 'none';

function kindOf(element: Element, tag: string): Kind {
  if (WORDLESS.has(tag) || tag === 'dialog') return 'none';
  if (CONTROL_TAGS.has(tag)) return 'control';
  if (PASSING_TAGS.has(tag)) return 'passing';
  // The items under an item of a tree come and go as it is opened.
  if ((tag === 'ul' || tag === 'ol') && element.matches('li > *') && element.querySelector(NATIVE_CONTROLS))
    return 'passing';
  if (dropdownWrappedBy(element)) return 'none';
  if (!element.hasAttributes()) return 'text';
  const role = element.getAttribute('role') ?? '';
  if (POPUP_ROLES.test(role) || element.hasAttribute('popover')) return 'none';
  if (CONTROL_ROLES.test(role) || element.hasAttribute('contenteditable')) return 'control';
  if (LIVE_ROLES.test(role) || (element.ariaLive ?? 'off') !== 'off') return 'none';
  return role === 'treeitem' ? 'passing' : 'text';
}

interface Reach {
  /** Stops after this many pieces. */
  limit?: number;
  /** Stops at the first element for which this holds. */
  until?: (element: Element, found: RowText) => boolean;
  /** Identity includes hidden text, so that hovering over a row or unfolding it changes nothing. A label does not. */
  visibleOnly?: boolean;
}

function gather(walk: (visit: (part: Element | string) => void) => void, reach: Reach): RowText {
  const { limit = Number.POSITIVE_INFINITY, until, visibleOnly } = reach;
  const found: RowText = { pieces: [], passing: [], controls: [] };
  // Frameworks split "Order {id}" over several text nodes.
  let run = '';
  let isDone = false;
  const endRun = (): void => {
    const trimmed = run.trim();
    const piece = trimmed && oneLine(trimmed);
    if (piece && /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(piece)) found.pieces.push(piece);
    run = '';
    isDone ||= found.pieces.length >= limit;
  };
  const visit = (part: Element | string): void => {
    if (isDone) return;
    if (typeof part === 'string') {
      run += part;
      return;
    }
    endRun();
    isDone ||= until?.(part, found) ?? false;
    const tag = part.localName;
    if (isDone || (visibleOnly && tag !== 'slot' && !part.checkVisibility() && !part.firstElementChild)) return;
    const kind = kindOf(part, tag);
    if (kind === 'control') found.controls.push(part);
    if (kind === 'passing') found.passing.push(part.getAttribute('datetime') ?? part.textContent);
    if (kind !== 'text') return;
    const address = tag === 'a' ? part.getAttribute('href') : tag === 'img' && part.getAttribute('src');
    if (address) found.passing.push(address);
    if (tag === 'img') run = part.getAttribute('alt') ?? '';
    else forEachPart(part, visit);
    endRun();
  };
  walk(visit);
  endRun();
  return found;
}

export const textIn = (element: Element, reach: Reach = {}): RowText =>
  gather((visit) => forEachPart(element, visit), reach);

export const textOfNodes = (nodes: Node[], reach: Reach = {}): RowText =>
  gather((visit) => {
    for (const node of nodes) visitNode(node, visit);
  }, reach);

export const wholeTextIn = memo((element: Element) => textIn(element));

/** What a control in a row holds or says. A row may show its record's name in nothing else. */
export function wordsOnControl(control: Element): string {
  if (control instanceof HTMLInputElement) return /^(password|checkbox|radio)$/.test(control.type) ? '' : control.value;
  if (control instanceof HTMLTextAreaElement || control instanceof HTMLSelectElement) return control.value;
  return oneLine(control.textContent) || (control.ariaLabel ?? '');
}
