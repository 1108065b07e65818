// For a control with no name, the clues in its markup. They tell a reader what it may be, and prove nothing.
import { shorten } from '../../../text.js';
import { referencedBy } from '../dom/tree.js';
import { CLEAR, oneLine } from '../dom/visibility.js';
import { hexOf } from './colours.js';

/** Font Awesome, Bootstrap Icons, Material Design Icons, Tabler, Remix, Lucide and Octicons. */
const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|ti|ri|icon|glyphicon|lucide|octicon)-(?!solid|regular|brands|fw|lg|\dx)([a-z][a-z-]*)/;
/** Bootstrap, Tippy, Angular Material, UIkit, Balloon.css and react-tooltip keep a tooltip's text in such attributes. */
const TOOLTIP_ATTRIBUTE = /(title|tooltip|tip|balloon|hint|description|(tippy|tooltip)-(content|text))$/;
/** Bootstrap, Bulma, Semantic UI and BEM style sheets keep a state in such a class. */
const STATE_CLASS = /^(?:is-|.+--)?(active|selected|checked|on|off|open|current|disabled)$/;
const WORD = /^[a-z][a-z_[\]-]{1,24}$/i;

const nearParts = (element: Element): Element[] => [element, ...element.querySelectorAll(':scope > *, :scope > * > *')];

function tooltipOf(element: Element): string | undefined {
  const wrapper = element.parentElement?.childElementCount === 1 ? [element.parentElement] : [];
  const bearers = element.role === 'combobox' ? [element] : [...nearParts(element), ...wrapper];
  const attributes = bearers.flatMap((each) =>
    each.getAttributeNames().flatMap((name) => (TOOLTIP_ATTRIBUTE.test(name) && each.getAttribute(name)) || []),
  );
  const tips = attributes.filter((value) => !/^(true|false)$/.test(value));
  const described = element.matches('input, select, textarea') ? [] : referencedBy(element, 'aria-describedby');
  return [...tips, ...described.map(({ textContent }) => textContent)]
    .map((text) => shorten(oneLine(text).replace(/[[\]()"]/g, ''), 40))
    .find((text) => /\p{L}/u.test(text));
}

function iconOf(part: Element): string | undefined {
  const sprite = part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href')) : null;
  const isIcon = part.localName === 'svg' || part.localName.endsWith('-icon');
  const named =
    isIcon && ['data-icon', 'icon', 'name', 'data-testid'].map((name) => part.getAttribute(name)).find(Boolean);
  const clue = ICON_CLASS.exec(part.getAttribute('class') ?? '')?.[1] || sprite?.split('#')[1] || named;
  return clue && WORD.test(clue) ? clue : undefined;
}

function pictureNameOf(element: Element): string {
  const source = (element.localName === 'img' ? element : element.querySelector('img'))?.getAttribute('src') ?? '';
  return source.startsWith('data:') ? '' : (/([^/]*)\.\w+$/.exec(source.split(/[?#]/)[0] ?? '')?.[1] ?? '');
}

/** The clue that stays the same whatever state the control is in. */
export function hintOf(element: Element, iconOnly = false): string {
  const icon = tooltipOf(element) ?? nearParts(element).values().map(iconOf).find(Boolean);
  if (icon || iconOnly) return icon ?? '';
  const attributes = ['name', 'id', 'data-testid'].map((attribute) => element.getAttribute(attribute) ?? '');
  const isField = 'labels' in element && element.localName !== 'button';
  const classes = isField ? [] : [...element.classList].filter((name) => !STATE_CLASS.test(name)).reverse();
  const picture = pictureNameOf(element).replace(/[^a-z]+$/i, '');
  return [...attributes, picture, ...classes].find((clue) => WORD.test(clue)) ?? '';
}

export function stateInClass(element: Element): string | undefined {
  return [...element.classList].map((name) => STATE_CLASS.exec(name)?.[1]).find(Boolean);
}

function fillOf(element: Element): string | undefined {
  const parts = [...nearParts(element), ...((element as HTMLInputElement).labels ?? [])];
  if (element.querySelector('svg, img')) return undefined;
  return parts.map((part) => getComputedStyle(part).backgroundColor).findLast((colour) => colour !== CLEAR);
}

/** The colour of a patch whose neighbours are the same but for theirs. */
export function swatchOf(element: Element): string | undefined {
  const item = element.parentElement?.childElementCount === 1 ? element.parentElement : element;
  const peers = [item.previousElementSibling, item.nextElementSibling].flatMap((other) =>
    other?.localName === item.localName && other.classList[0] === item.classList[0] && !other.textContent.trim()
      ? ((item === element ? other : other.firstElementChild) ?? [])
      : [],
  );
  const fill = peers.length > 0 ? fillOf(element) : undefined;
  return fill && peers.some((peer) => fillOf(peer) !== fill) ? hexOf(fill) : undefined;
}
