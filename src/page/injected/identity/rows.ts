// Ten "Delete" buttons differ only in the row or card that they are in. This finds that row, by the page's structure.
import { partsOfRow } from '../dom/grids.js';
import { memo } from '../dom/memo.js';
import { labelsOf } from '../dom/names.js';
import { parentOf } from '../dom/tree.js';
import { oneLine } from '../dom/visibility.js';
import { isDrawnOption } from '../widgets/drawn-options.js';
import { dropdownOf } from '../widgets/dropdown.js';
import { type RowText, textOfNodes, wholeTextIn } from './row-text.js';

const MAX_LEVELS = 12;
/** A box with more runs of text than this is a row only if its neighbour has the very same control. */
const FEW_PIECES = 12;
/** A box taller than this share of the screen lays out the page. */
const PAGE_SHARE = 0.6;
/** How many siblings away another row may be: dividers, headings and detail rows come between rows. */
const NEIGHBOURHOOD = 3;

export const LISTED = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
export const ENTRY_FIELDS = 'input:not([type=hidden], [type=submit], [type=button]), select, textarea';
const NEVER_ROWS = /^(td|th|thead|tfoot|tbody|main|body|html)$/;
const CELLS = /^(cell|gridcell|columnheader|rowheader|rowgroup)$/;

export interface Row {
  /** The row's element; in a list without row elements, the part that holds the control. */
  box: Element;
  nodes: Node[];
  text: RowText;
  /** The texts of the rows next to it. */
  neighbours(): RowText[];
  /** The texts of all the other rows of its list. */
  others(): RowText[];
}

const shapeOf = memo(
  (element: Element): string => `${element.firstElementChild?.localName} ${element.lastElementChild?.localName}`,
);

/** The nearest sibling with the same tag on each side. */
const neighboursOf = memo((element: Element): Element[] =>
  (['previousElementSibling', 'nextElementSibling'] as const).flatMap((side) => {
    let other = element[side];
    for (let away = 0; other && away < NEIGHBOURHOOD; away++, other = other[side])
      if (other.localName === element.localName && other.hasChildNodes()) return other;
    return [];
  }),
);

export const alikeNeighbours = (element: Element): Element[] =>
  neighboursOf(element).filter((other) => shapeOf(other) === shapeOf(element));

export const captionsIn = memo((box: Element): string[] =>
  [...box.querySelectorAll(ENTRY_FIELDS)].flatMap((field) => {
    const isToggle = field.matches('[type=checkbox], [type=radio]');
    const label = labelsOf(field)[0] ?? box.querySelector('label');
    return (!isToggle && (label?.textContent.trim() || field.ariaLabel || field.getAttribute('placeholder'))) || [];
  }),
);

/** The groups of a form look alike, but each asks for something else. Their hints and errors are no identity. */
export function isPartOfForm(box: Element): boolean {
  const own = neighboursOf(box).length > 0 ? captionsIn(box) : [];
  const others = own.length > 0 ? neighboursOf(box).flatMap(captionsIn) : [];
  return others.length > 0 && !others.some((caption) => own.includes(caption));
}

const wordingOf = memo((element: Element): string => `${element.ariaLabel} ${oneLine(element.textContent)}`);

function hasTwinIn(other: Element, element: Element): boolean {
  const wording = wordingOf(element);
  const candidates = [...other.getElementsByTagName(element.localName)];
  // Wrappers without words are everywhere, and show nothing by being in both.
  const isTelling = wording !== 'null ' || !/^(div|span)$/.test(element.localName);
  return candidates.some((each) => wordingOf(each) === wording && (isTelling || each.className === element.className));
}

function isRowOf(box: Element, element: Element): boolean {
  if (NEVER_ROWS.test(box.localName) || CELLS.test(box.role ?? '')) return false;
  const isListed = box.matches(LISTED);
  if (!isListed && neighboursOf(box).length === 0) return false;
  const hasTwin = (): boolean => neighboursOf(box).some((other) => hasTwinIn(other, element));
  if (isPartOfForm(box)) return isListed && !element.matches(ENTRY_FIELDS) && hasTwin();
  if (isListed) {
    const isShort = wholeTextIn(box).pieces.length <= FEW_PIECES || box.clientHeight < innerHeight * PAGE_SHARE;
    return isShort || hasTwin();
  }
  const isSameKind = (other: Element): boolean => other.classList[0] === box.classList[0];
  return (alikeNeighbours(box).some(isSameKind) && wholeTextIn(box).pieces.length <= FEW_PIECES) || hasTwin();
}

function textOfRow(box: Element): RowText {
  const parts = partsOfRow(box);
  return parts.length > 1 ? textOfNodes(parts) : wholeTextIn(box);
}

const rowAt = memo((box: Element): Row => {
  const siblings = (): Element[] =>
    [...(box.parentNode?.children ?? [])].filter((other) => other !== box && other.localName === box.localName);
  return {
    box,
    nodes: partsOfRow(box).flatMap((part) => (part.shadowRoot ? part : [...part.childNodes])),
    text: textOfRow(box),
    neighbours: () => neighboursOf(box).map(textOfRow),
    others: () => siblings().map(textOfRow),
  };
});

/** A CSS grid or a `dl` has no element for a row: the same control recurs among the cells, once for each row. */
const flatRowsIn = memo((parent: ParentNode): Map<Element, Row> => {
  const rows = new Map<Element, Row>();
  const nodes = [...parent.childNodes];
  const isBare = (node: Node): node is Element =>
    node instanceof Element && node.textContent.length < 80 && node.matches('a, button, input, :has(a, button, input)');
  const keyOf = (node: Node, index: number): string | number =>
    isBare(node) ? `${node.localName} ${wordingOf(node)}` : index;
  for (const marks of Map.groupBy(nodes.keys(), (index) => keyOf(nodes[index] as Node, index)).values()) {
    const hasText = (from?: number, to?: number): boolean => textOfNodes(nodes.slice(from, to)).pieces.length > 0;
    if (marks.length < 2 || !hasText((marks[0] as number) + 1, marks[1])) continue;
    // A row's text lies before its control, after it, or for all that can be told on both sides.
    const isBefore = hasText(0, marks[0]);
    const isAfter = hasText((marks.at(-1) as number) + 1) || !isBefore;
    const spans = marks.map((at, index) =>
      nodes.slice(isBefore ? (marks[index - 1] ?? -1) + 1 : at, isAfter ? marks[index + 1] : at + 1),
    );
    const texts = spans.map((span) => textOfNodes(span));
    marks.forEach((at, index) => {
      rows.set(nodes[at] as Element, {
        box: nodes[at] as Element,
        nodes: spans[index] as Node[],
        text: texts[index] as RowText,
        neighbours: () => [texts[index - 1], texts[index + 1]].filter((text) => text !== undefined),
        others: () => texts.toSpliced(index, 1),
      });
    });
  }
  return rows;
});

/** The element and the boxes around it, nearest first. A dropdown's own value is no part of its surroundings. */
export function* boxesAround(element: Element): Generator<Element> {
  // The rows beside it change as its list scrolls.
  if (isDrawnOption(element)) return;
  let box: Element | undefined = (element.localName === 'input' && dropdownOf(element)?.box) || element;
  for (let level = 0; box && box !== document.body && level < MAX_LEVELS; level++, box = parentOf(box)) yield box;
}

/** Whether the row holds anything but the element. A toolbar's `li` does not. */
function saysMoreThan({ pieces, passing, controls }: RowText, element: Element): boolean {
  const own = textOfNodes([element]);
  const isField = (control: Element): boolean => control !== element && control.matches(ENTRY_FIELDS);
  return pieces.length > own.pieces.length || passing.length > own.passing.length || controls.some(isField);
}

/** The record that an element belongs to. */
export const rowOf = memo((element: Element): Row | undefined => {
  let unmarked: Row | undefined;
  let allControls: Row | undefined;
  for (const box of boxesAround(element)) {
    const isListed = box.matches(LISTED);
    if (unmarked && !isListed) continue;
    // The parts of a row may look alike too. One that the page marks wins, unless it is a whole list's container.
    if (unmarked && wholeTextIn(box).pieces.length > FEW_PIECES * 2) break;
    const row = (box === element ? isListed : isRowOf(box, element)) ? rowAt(box) : undefined;
    if (row && (box === element || saysMoreThan(row.text, element))) {
      if (isListed) return unmarked && repeats(unmarked, element) ? unmarked : row;
      unmarked = row;
    } else if (row && row.text.controls.length > 1) allControls ??= row;
    const siblings = box.parentNode as ParentNode;
    if (!unmarked && !isListed && siblings.childElementCount > 1 && !parentOf(box)?.matches(LISTED))
      unmarked = flatRowsIn(siblings).get(box);
  }
  return unmarked ? widened(unmarked, element) : allControls;
});

/** Whether the rows beside this one have the element's twin. If not, they may be the parts of a larger row. */
export function repeats({ box }: Row, element: Element): boolean {
  return box === element || neighboursOf(box).some((other) => hasTwinIn(other, element));
}

/** A card's header, body and footer look like three rows, and the card is the one that repeats. */
function widened(row: Row, element: Element): Row {
  if (repeats(row, element)) return row;
  const outer = boxesAround(row.box).find(
    (box) => box !== row.box && neighboursOf(box).some((other) => hasTwinIn(other, element)) && isRowOf(box, element),
  );
  return outer ? rowAt(outer) : row;
}
