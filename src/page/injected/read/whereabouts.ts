// The row or card that a result names after an element. What tells elements apart is not always worth saying.
import { DIALOG, roleOf } from '../dom/roles.js';
import { alikeNeighbours, contextOf, piecesOf, type RowContext } from '../dom/rows.js';
import { lineage } from '../dom/tree.js';

/** A card that stands alone and is taller than this share of the screen is the page itself. */
const PAGE_SHARE = 0.6;

function isHeaderRow(row: Element): boolean {
  const cells = [...row.children];
  return (
    row.matches('tr, [role=row]') &&
    (row.matches('thead *') || cells.every((cell) => cell.matches('th, [role=columnheader]')))
  );
}

/** Whether the label is only the text of another item in the list that the element is an item of. */
function namesSibling(element: Element, { row, label }: RowContext): boolean {
  const chain = lineage(element);
  return chain.slice(0, chain.indexOf(row)).some((item) => {
    const isPeer = (other: Element): boolean =>
      other !== item && other.localName === item.localName && roleOf(other) === roleOf(item);
    const isItem = item === element || item.matches('li, [role=listitem]');
    const peers = isItem ? [...(item.parentElement?.children ?? [])].filter(isPeer) : [];
    return peers.some((peer) => piecesOf(peer)[0] === label);
  });
}

export function whereabouts(element: Element, role: string, name: string): string | undefined {
  const context = role === 'option' || role === 'dialog' ? undefined : contextOf(element, name);
  if (!context || isHeaderRow(context.row)) return undefined;
  const { row, label, listed } = context;
  if (listed || row.matches(DIALOG)) return label;
  const neighbours = alikeNeighbours(row, false);
  if (neighbours.some((other) => name && other.textContent.includes(name))) return label;
  const isPage = neighbours.length === 0 && row.clientHeight > innerHeight * PAGE_SHARE;
  return isPage || namesSibling(element, context) ? undefined : label;
}
