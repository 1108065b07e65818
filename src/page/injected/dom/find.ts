// Finds the elements of one frame that a target could mean.
import type { NamedTarget, Target } from '../../target.js';
import { isShown } from '../act/surface.js';
import { inContext } from '../identity/context.js';
import { simplify } from '../protocol.js';
import { isOnTop, openModal } from './modal.js';
import { nameOf, otherNamesOf } from './names.js';
import { controlRole, isFieldRole, isLabelOperated, isToggleRole, roleOf } from './roles.js';
import { checkedState } from './states.js';
import { allElements, holds, lineage, queryAll } from './tree.js';
import { isRendered, isSeen, oneLine } from './visibility.js';

export type Purpose = 'click' | 'type' | 'select' | 'check' | 'upload';

/** `rank` says how well they match, 0 being best, so that frames can be compared. */
export interface Matches {
  elements: Element[];
  rank: number;
}

/** Added to the rank of what is out of sight or out of reach. */
export const HIDDEN_RANK = 100;

const anyRole = (): boolean => true;
const among =
  (...roles: string[]) =>
  (role: string): boolean =>
    roles.includes(role);

/** What people call each kind of control. */
const ROLE_WORDS: [RegExp, (role: string) => boolean][] = [
  [/ (check ?box|radio( button)?|switch|toggle)$/i, (role) => isToggleRole(role) || role === 'button'],
  [/ button$/i, among('button')],
  [/ link$/i, among('link')],
  [/ button$/i, among('button', 'link', 'clickable', 'file')],
  [/ link$/i, among('link', 'button', 'clickable')],
  [/ (drop-?down( menu| list)?|select|combo ?box|list|picker)$/i, among('combobox', 'listbox', 'button', 'clickable')],
  [
    / ((text |input )?(field|box)|input|text ?area|textbox|slider|editor)$/i,
    (role) => isFieldRole(role) || isToggleRole(role) || role === 'file',
  ],
  [/ (icon|tab|menu( item)?|option|item|image|row|card)$/i, anyRole],
];

const SUITS: Record<Purpose, (role: string, element: Element) => boolean> = {
  click: anyRole,
  type: (role) => isFieldRole(role),
  select: (role) => ['combobox', 'listbox', 'textbox', 'searchbox', 'button', 'clickable'].includes(role),
  check: (_, element) => checkedState(element) !== undefined,
  upload: (role) => ['file', 'button', 'link', 'clickable'].includes(role),
};

/** The ways to read a name, most literal first. */
function readingsOf(name: string): { wanted: string; suits: (role: string) => boolean }[] {
  const forms = [...new Set([name, name.replace(/^the /i, '')])];
  const withoutRole = forms.flatMap((form) =>
    ROLE_WORDS.filter(([word]) => word.test(form)).map(([word, suits]) => ({
      wanted: simplify(form.replace(word, '')),
      suits,
    })),
  );
  return [...forms.map((form) => ({ wanted: simplify(form), suits: anyRole })), ...withoutRole];
}

/** Prefers what can be seen and reached. */
function best(tiers: (() => Element[])[]): Matches {
  const modal = openModal();
  let hidden: Matches = { elements: [], rank: Number.MAX_SAFE_INTEGER };
  for (const [rank, tier] of tiers.entries()) {
    const found = tier();
    const shown = found.filter(isShown);
    // The lists and menus of a dialog lie over it, and are seldom inside it.
    const inModal = modal ? shown.filter((element) => holds(modal, element) || isOnTop(element)) : [];
    if (shown.length > 0) return { elements: inModal.length > 0 ? inModal : shown, rank };
    if (found.length > 0 && hidden.elements.length === 0) hidden = { elements: found, rank: rank + HIDDEN_RANK };
  }
  return hidden;
}

const innermost = (elements: Element[]): Element[] => {
  const outer = new Set(elements.flatMap((element) => lineage(element).slice(1)));
  return elements.filter((element) => !outer.has(element));
};

/** Text inside a control means the control. */
function asTargets(elements: Element[]): Element[] {
  const controlAround = (element: Element): Element => {
    const around = lineage(element)
      .slice(0, 4)
      .find((each) => controlRole(each) || each instanceof HTMLLabelElement);
    const control = around instanceof HTMLLabelElement && !controlRole(around) ? around.control : around;
    return control && (isLabelOperated(control) || isRendered(control)) ? control : element;
  };
  return [...new Set(innermost(elements).map(controlAround))];
}

function textOf(element: Element): string {
  if (element instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(element.type) ? element.value : '';
  return /^(script|style|noscript|title|head|option|textarea)$/.test(element.localName) ? '' : element.textContent;
}

export function withText(text: string, root?: Element): Element[] {
  const wanted = simplify(text);
  // An element's text is mostly indentation or it is far longer than the words sought.
  const mayEqual = (own: string): boolean => own.length >= wanted.length && own.length < text.length * 4 + 400;
  return asTargets(
    allElements(root).filter((element) => mayEqual(textOf(element)) && simplify(textOf(element)) === wanted),
  );
}

function byText(text: string): Matches {
  const wanted = oneLine(text).toLowerCase();
  const containing = (): Element[] =>
    asTargets(
      allElements(document.body).filter((element) =>
        textOf(element).replace(/\s+/g, ' ').toLowerCase().includes(wanted),
      ),
    );
  const named = (): Element[] =>
    allElements().filter(
      (element) => controlRole(element) && simplify(nameOf(element, roleOf(element))) === simplify(text),
    );
  const exact = (): Element[] => withText(text).filter((element) => oneLine(textOf(element)) === oneLine(text));
  return best([exact, () => withText(text), named, containing]);
}

export function byName({ role, name, context }: NamedTarget, purpose: Purpose = 'click'): Matches {
  const isCandidate = (element: Element, own: string): boolean =>
    role ? own === role : !['element', 'heading', 'dialog'].includes(own) && SUITS[purpose](own, element);
  // Finding the role of what is not a control takes a style lookup, so it waits until no control matches.
  const elements = allElements();
  const described = (pool: Element[]): { element: Element; role: string; name: string }[] =>
    pool.flatMap((element) => {
      const own = roleOf(element);
      return isCandidate(element, own) ? { element, role: own, name: nameOf(element, own) } : [];
    });
  const controls = described(elements.filter(controlRole));
  let others: typeof controls | undefined;
  const narrow = (found: Element[]): Element[] => (context ? inContext(found.filter(isShown), context) : found);

  const tiers = readingsOf(name).flatMap(({ wanted, suits }) => {
    const pick = (pool: typeof controls, names: (it: (typeof controls)[number]) => string[]): Element[] =>
      pool
        .filter((it) => suits(it.role) && names(it).some((each) => simplify(each) === wanted))
        .map((it) => it.element);
    const aliases = (it: (typeof controls)[number]): string[] => [it.name, ...otherNamesOf(it.element, it.role)];
    return [
      () => pick(controls, (it) => [it.name]),
      () => (wanted ? pick(controls, aliases) : []),
      () => {
        others ??= described(elements.filter((element) => !controlRole(element)));
        return innermost(pick(others, aliases));
      },
      () => (wanted && !role && purpose === 'click' && suits('clickable') ? withText(wanted).filter(isSeen) : []),
    ];
  });
  return best(tiers.map((tier) => () => narrow(tier())));
}

export function matchesOf(target: Exclude<Target, { kind: 'ref' }>, purpose?: Purpose): Matches {
  if (target.kind === 'text') return byText(target.text);
  return target.kind === 'named' ? byName(target, purpose) : best([() => queryAll(target.selector)]);
}

/** Controls whose names share something with one that matched nothing. */
export function nearMisses(name: string, purpose: Purpose = 'click'): Element[] {
  const wanted = readingsOf(name).map((reading) => reading.wanted);
  return allElements().filter((element) => {
    const role = controlRole(element);
    const own = role && SUITS[purpose](role, element) ? simplify(nameOf(element, role)) : '';
    return (
      own.length > 2 && wanted.some((each) => each && (own.includes(each) || each.includes(own))) && isShown(element)
    );
  });
}
