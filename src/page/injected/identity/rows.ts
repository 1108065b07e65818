// Ten "Delete" buttons differ only in the row or card that they are in. This finds that row, by the page's structure.
import { finderOf } from '../dom/changes.js';
import { partsOfRow } from '../dom/grids.js';
import { memo } from '../dom/memo.js';
import { labelsOf } from '../dom/names.js';
import { childrenOf, parentOf, type Root, rootOf } from '../dom/tree.js';
import { oneLine } from '../dom/visibility.js';
import { isDrawnOption } from '../widgets/drawn-options.js';
import { dropdownOf } from '../widgets/dropdown.js';
import { type RowText, textIn, textOfNodes, wholeTextIn } from './row-text.js';

const MAX_LEVELS = 12;
/** In a list without row elements, a control is a cell or lies just inside one. */
const FLAT_LEVELS = 3;
/** A box with more runs of text than this is a row only if its neighbour has the very same control. */
const FEW_PIECES = 12;
/** A box taller than this share of the screen lays out the page. */
const PAGE_SHARE = 0.6;
/** How many siblings away another row may be: dividers, headings and detail rows come between rows. */
const NEIGHBOURHOOD = 3;
const MAX_ROW_ELEMENTS = 1000;

export const LISTED = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
const RECORDS = 'tr, li, [role=row], [role=listitem]';
export const ENTRY_FIELDS = 'input:not([type=hidden], [type=submit], [type=button]), select, textarea';
const FLAT_CONTROLS = 'a, button, input';
const NEVER_ROWS = /^(td|th|thead|tfoot|tbody|main|body|html)$/;
const CELLS = /^(cell|gridcell|columnheader|rowheader|rowgroup)$/;

export interface Row {
  /** The row's element; in a list without row elements, the part that holds the control. */
  box: Element;
  nodes(): Node[];
  /** It is a paragraph around a link, and no record. */
  isProse?: boolean;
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

export const alikeNeighbours = memo((element: Element): Element[] =>
  neighboursOf(element).filter((other) => shapeOf(other) === shapeOf(element)),
);

export const captionsIn = memo((box: Element): string[] =>
  [...box.querySelectorAll(ENTRY_FIELDS)].flatMap((field) => {
    const isToggle = field.matches('[type=checkbox], [type=radio]');
    const label = labelsOf(field)[0] ?? box.querySelector('label');
    return (!isToggle && (label?.textContent.trim() || field.ariaLabel || field.getAttribute('placeholder'))) || [];
  }),
);

const fieldsIn = finderOf(ENTRY_FIELDS);
const boxesWithFields = memo((root: Root) => new Set(fieldsIn(root).flatMap(boxesAround)));

/** The groups of a form look alike, but each asks for something else. Their hints and errors are no identity. */
export const isPartOfForm = memo((box: Element): boolean => {
  const own = neighboursOf(box).length > 0 && boxesWithFields(rootOf(box)).has(box) ? captionsIn(box) : [];
  const others = own.length > 0 ? neighboursOf(box).flatMap(captionsIn) : [];
  return others.length > 0 && !others.some((caption) => own.includes(caption));
});

const wordingOf = memo((element: Element): string => `${element.ariaLabel} ${oneLine(element.textContent)}`);

/** Wrappers without words are everywhere, so only their classes can show that they are twins. */
const likenessOf = memo((element: Element): string => {
  const wording = wordingOf(element);
  return wording === 'null ' && /^(div|span)$/.test(element.localName) ? element.className : wording;
});

const likenessesIn = memo((_: Element) => new Map<string, Set<string>>());

function hasTwinIn(other: Element, element: Element): boolean {
  const byTag = likenessesIn(other);
  const tag = element.localName;
  if (!byTag.has(tag)) byTag.set(tag, new Set([...other.querySelectorAll(CSS.escape(tag))].map(likenessOf)));
  return byTag.get(tag)?.has(likenessOf(element)) === true;
}

/** A marked row's whole text is needed anyway. Any other box is read no further than it takes to tell. */
const hasLittleText = memo((box: Element): boolean => {
  const text = isListed(box) ? wholeTextIn(box) : textIn(box, { limit: FEW_PIECES + 1 });
  return text.pieces.length <= FEW_PIECES;
});

function isRowOf(box: Element, element: Element): boolean {
  if (NEVER_ROWS.test(box.localName) || CELLS.test(box.role ?? '')) return false;
  if (!isListed(box) && neighboursOf(box).length === 0) return false;
  // A link's twin in a long text beside this one is a cross-reference, and no row's control.
  if (!isListed(box) && element.localName === 'a' && hasAddress(element) && !hasLittleText(box)) return false;
  const hasTwin = (): boolean => neighboursOf(box).some((other) => hasTwinIn(other, element));
  if (isPartOfForm(box)) return isListed(box) && !element.matches(ENTRY_FIELDS) && hasTwin();
  if (isListed(box)) {
    const isShort = hasLittleText(box) || box.clientHeight < innerHeight * PAGE_SHARE;
    return isShort || hasTwin();
  }
  const isSameKind = (other: Element): boolean => other.classList[0] === box.classList[0];
  return (alikeNeighbours(box).some(isSameKind) && hasLittleText(box)) || hasTwin();
}

const textOfRow = memo((box: Element): RowText => {
  const parts = partsOfRow(box);
  return parts.length > 1 ? textOfNodes(parts) : wholeTextIn(box);
});

/** Beside a bar of tools may lie the whole document, which is slow to read and tells nothing about the bar. */
const mayBeRow = (box: Element): boolean => isListed(box) || !box.getElementsByTagName('*').item(MAX_ROW_ELEMENTS);

const rowAt = memo((box: Element): Row => {
  const siblings = (): Element[] =>
    childrenOf(box.parentNode).filter((other) => other !== box && other.localName === box.localName);
  return {
    box,
    nodes: () => partsOfRow(box).flatMap((part) => (part.shadowRoot ? part : [...part.childNodes])),
    text: textOfRow(box),
    // The neighbours of a long text tell nothing more about it, and are slow to read.
    neighbours: () =>
      textOfRow(box).pieces.length > FEW_PIECES * 2 ? [] : neighboursOf(box).filter(mayBeRow).map(textOfRow),
    others: () => siblings().map(textOfRow),
  };
});

/** A CSS grid or a `dl` has no element for a row: the same control recurs among the cells, once for each row. */
const flatRowsIn = memo((parent: ParentNode): Map<Element, Row> => {
  const rows = new Map<Element, Row>();
  const nodes = [...parent.childNodes];
  const isBare = (node: Node): node is Element =>
    node instanceof Element &&
    node.childElementCount < 5 &&
    (node.matches(FLAT_CONTROLS) || (node.querySelector(FLAT_CONTROLS) !== null && node.textContent.length < 80));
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
        nodes: () => spans[index] as Node[],
        text: texts[index] as RowText,
        neighbours: () => [texts[index - 1], texts[index + 1]].filter((text) => text !== undefined),
        others: () => texts.toSpliced(index, 1),
      });
    });
  }
  return rows;
});

const outerOf = memo((box: Element) => {
  const outer = parentOf(box);
  return outer === document.body ? undefined : outer;
});

export const isListed = memo((box: Element): boolean => box.matches(LISTED));

/** The element and the boxes around it, nearest first. A dropdown's own value is no part of its surroundings. */
export const boxesAround = memo((element: Element): Element[] => {
  // The rows beside it change as its list scrolls.
  if (isDrawnOption(element)) return [];
  const boxes: Element[] = [];
  let box: Element | undefined = (element.localName === 'input' && dropdownOf(element)?.box) || element;
  for (let level = 0; box && level < MAX_LEVELS; level++, box = outerOf(box)) boxes.push(box);
  return boxes;
});

export const ownTextOf = memo((element: Element) => textOfNodes([element]));

/** Whether the row holds anything but the element. A toolbar's `li` does not. */
function saysMoreThan({ pieces, passing, controls }: RowText, element: Element): boolean {
  const own = ownTextOf(element);
  const isField = (control: Element): boolean => control !== element && control.matches(ENTRY_FIELDS);
  return pieces.length > own.pieces.length || passing.length > own.passing.length || controls.some(isField);
}

const childrenByTag = memo((parent: ParentNode) => Map.groupBy(childrenOf(parent), ({ localName }) => localName));
const hasRepeatedTag = (box: Element): boolean =>
  box.localName !== 'td' &&
  (box.previousElementSibling ?? box.nextElementSibling) !== null &&
  (childrenByTag(box.parentNode as ParentNode).get(box.localName)?.length ?? 0) > 1;

/** Whether it is a link whose address says where it leads. */
export const hasAddress = (element: Element): boolean =>
  /^(?!#!?\/?$|javascript:)./.test(element.getAttribute('href') ?? '');

const proseLengthOf = memo((block: Element): number => (block.closest(RECORDS) ? 0 : block.textContent.length));
const sentenceAt = memo((box: Element): Row => ({ ...rowAt(box), isProse: true, neighbours: () => [] }));

/** Most links are in running text. Their paragraph says all there is to know, and spares the search for a row. */
function sentenceOf(link: Element): Row | undefined {
  const block = hasAddress(link) ? link.closest('p, dt, h1, h2, h3, h4, h5, h6') : null;
  return block && proseLengthOf(block) > link.textContent.length + 1 ? sentenceAt(block) : undefined;
}

/** The record that an element belongs to. */
export const rowOf = memo((element: Element): Row | undefined => {
  let unmarked: Row | undefined;
  let allControls: Row | undefined;
  let level = 0;
  const sentence = sentenceOf(element);
  if (sentence) return sentence;
  for (const box of boxesAround(element)) {
    // A column's header is no record: the marks of sorting beside it say nothing about which one it is.
    if (box.role === 'columnheader') return undefined;
    if (unmarked && !isListed(box)) continue;
    // The parts of a row may look alike too. One that the page marks wins, unless it is a whole list's container.
    if (unmarked && textIn(box, { limit: FEW_PIECES * 2 }).pieces.length === FEW_PIECES * 2) break;
    const row = (box === element ? isListed(box) : isRowOf(box, element)) ? rowAt(box) : undefined;
    if (row && (box === element || saysMoreThan(row.text, element))) {
      if (isListed(box)) return unmarked && repeats(unmarked, element) ? unmarked : row;
      unmarked = row;
    } else if (row && row.text.controls.length > 1) allControls ??= row;
    if (!unmarked && !isListed(box) && level++ < FLAT_LEVELS && hasRepeatedTag(box) && !parentOf(box)?.matches(LISTED))
      unmarked = flatRowsIn(box.parentNode as ParentNode).get(box);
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
    (box) => box !== row.box && isRowOf(box, element) && neighboursOf(box).some((other) => hasTwinIn(other, element)),
  );
  return outer ? rowAt(outer) : row;
}
