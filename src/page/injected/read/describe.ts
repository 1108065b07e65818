import { shorten } from '../../../text.js';
import type { DomNode, ElementInfo } from '../../results.js';
import { formatTarget, type NamedTarget } from '../../target.js';
import { isShown } from '../act/surface.js';
import { byName } from '../dom/find.js';
import { memo } from '../dom/memo.js';
import { nameOf, spokenText } from '../dom/names.js';
import { elementOf } from '../dom/registry.js';
import { shadowOf } from '../dom/revealed.js';
import { isDisabled, isFieldRole, roleOf } from '../dom/roles.js';
import { isPassword } from '../dom/states.js';
import { rootOf } from '../dom/tree.js';
import { oneLine } from '../dom/visibility.js';
import { contextOf, labelOf } from '../identity/context.js';
import { rowOf } from '../identity/rows.js';
import { hintOf } from '../widgets/clues.js';
import { formFactsOf } from './survey.js';

/** Finding a target that is unique searches the page, which is too slow for each of thousands. */
const MAX_VERIFIED_TARGETS = 20;

const positions = memo((parent: ParentNode) => {
  const index = new Map<Element, number>();
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) index.set(child, index.size + 1);
  return index;
});

const selectorOf = memo((element: Element): string => {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute('id');
  const quoted = ['data-testid', 'name'].flatMap((name) =>
    element.hasAttribute(name) ? `${tag}[${name}="${CSS.escape(element.getAttribute(name) ?? '')}"]` : [],
  );
  const short = [...(id ? [`#${CSS.escape(id)}`] : []), ...quoted].find(
    (each) => rootOf(element).querySelectorAll(each).length === 1,
  );
  if (short) return short;
  const { parentElement, parentNode } = element;
  if (element === document.body || element === document.documentElement || !parentNode) return tag;
  return `${parentElement ? selectorOf(parentElement) : ':host'} > ${tag}:nth-child(${positions(parentNode).get(element)})`;
}) as (element: Element) => string;

function durableTarget(element: Element, role: string, name: string, verify: boolean): NamedTarget {
  const context = contextOf(element, name);
  const plain: NamedTarget = {
    role: role === 'element' ? undefined : role,
    name: name || (context ? '' : hintOf(element)),
  };
  const inRow = { ...plain, context };
  if (!verify) return inRow;
  const row = rowOf(element);
  // In a list, the row is part of the meaning even while it is the only one.
  for (const target of row && !row.isProse ? [inRow] : [plain, inRow]) {
    const { elements } = byName(target);
    if (elements.length === 1 && elements[0] === element) return target;
  }
  const target = byName(inRow).elements.includes(element) ? inRow : plain;
  const { elements } = byName(target);
  return elements.length > 1 ? { ...target, position: elements.indexOf(element) + 1 || undefined } : target;
}

function addressOf(element: Element): string | undefined {
  if (element instanceof HTMLImageElement) return element.currentSrc || element.src;
  const href = element.closest('a[href], area[href]')?.getAttribute('href');
  return typeof href === 'string' ? URL.parse(href, element.baseURI)?.href : undefined;
}

function sensitivePurposeOf(element: Element): string | undefined {
  const field = element instanceof HTMLLabelElement ? element.control : (element.querySelector('input') ?? element);
  return /cc-number|cc-csc|one-time-code/.exec(field?.getAttribute('autocomplete')?.toLowerCase() ?? '')?.[0];
}

export function describe(ids: number[]): Omit<ElementInfo, 'ref'>[] {
  return ids.map(elementOf).map((element) => {
    const role = roleOf(element);
    const name = nameOf(element, role);
    const { type, form } = element as HTMLInputElement;
    return {
      role,
      name,
      context: labelOf(element, name),
      target: formatTarget(durableTarget(element, role, name, ids.length <= MAX_VERIFIED_TARGETS)),
      selector: selectorOf(element),
      tag: element.localName,
      text: (isFieldRole(role) ? '' : shorten(spokenText(element), 200)) || name,
      visible: isShown(element),
      enabled: !isDisabled(element),
      url: addressOf(element),
      password:
        isPassword(element) ||
        [...element.querySelectorAll('input')].some(isPassword) ||
        (element instanceof HTMLLabelElement && element.control !== null && isPassword(element.control)),
      autocomplete: sensitivePurposeOf(element),
      submits: Boolean(form) && (type === 'submit' || type === 'image'),
      origin,
      form: ids.length === 1 ? formFactsOf(element) : undefined,
    };
  });
}

export function domTree(depth: number, node: Element | ShadowRoot = document.documentElement): DomNode {
  const result: DomNode = { name: node instanceof Element ? node.localName : '#shadow-root' };
  if (node instanceof Element && node.hasAttributes()) {
    // React copies what is typed into the `value` attribute.
    const shown = ({ name, value }: Attr): [string, string] => [
      name,
      name === 'value' && isPassword(node) ? '***' : shorten(oneLine(value), 200),
    ];
    result.attributes = Object.fromEntries([...node.attributes].map(shown));
  }
  const nodes = [...node.childNodes];
  const text = oneLine(nodes.map((child) => (child instanceof Text ? child.data : '')).join(' '));
  if (text) result.text = shorten(text, 200);
  const shadow = node instanceof Element ? shadowOf(node) : undefined;
  const children = [...(shadow ? [shadow] : []), ...nodes.filter((child) => child instanceof Element)];
  if (children.length > 0 && depth > 1) result.children = children.map((child) => domTree(depth - 1, child));
  else if (children.length > 0) result.omitted = children.length;
  return result;
}
