// Keeps each cell under its heading where cells span rows or columns.
import { shorten } from '../../../text.js';
import { finderOf } from '../dom/changes.js';
import { GRID } from '../dom/grids.js';
import { memo } from '../dom/memo.js';
import { spokenText } from '../dom/names.js';
import { hearsPresses } from '../dom/roles.js';
import { type Root, rootOf } from '../dom/tree.js';
import { readsAsSeen } from '../dom/visibility.js';
import { CELL_END } from './lines.js';

const REPEATED_LENGTH = 60;
const ARIA_CELL = /^(cell|gridcell|columnheader|rowheader)$/;

/** For a cell, the cells of rows above that reach down to just before it and, for a row's last, after it. */
type Spans = Map<Element, { before: Element[]; after: Element[] }>;

const tallCellsIn = finderOf('[rowspan]');
const hasTallCells = memo((root: Root): boolean => tallCellsIn(root).length > 0);

const spansIn = memo((table: HTMLTableElement): Spans | undefined => {
  if (!hasTallCells(rootOf(table)) || !table.querySelector('[rowspan]')) return undefined;
  const spans: Spans = new Map();
  let section: Element | null = null;
  let reaching: ({ cell: HTMLTableCellElement; rows: number } | undefined)[] = [];
  for (const row of table.rows) {
    if (row.parentElement !== section) reaching = [];
    section = row.parentElement;
    if (!row.checkVisibility()) continue;
    let column = 0;
    const passOver = (): Element[] => {
      const over: Element[] = [];
      for (let above = reaching[column]; above; above = reaching[column]) {
        over.push(above.cell);
        column += above.cell.colSpan;
      }
      return over;
    };
    let last: Element | undefined;
    for (const cell of [...row.cells].filter((each) => each.checkVisibility())) {
      spans.set(cell, { before: passOver(), after: [] });
      reaching[column] = { cell, rows: cell.rowSpan || Number.POSITIVE_INFINITY };
      column += cell.colSpan;
      last = cell;
    }
    if (last) spans.get(last)?.after.push(...passOver());
    reaching = Array.from(reaching, (it) => (it && it.rows > 1 ? { ...it, rows: it.rows - 1 } : undefined));
  }
  return spans;
});

const endsOf = (cell: Element): string =>
  ` ${CELL_END}`.repeat(Math.min((cell as HTMLTableCellElement).colSpan ?? (Number(cell.ariaColSpan) || 1), 100));

const repeated = memo((cell: Element): string => {
  const words = readsAsSeen(cell) ? shorten(spokenText(cell, { seenOnly: true }), REPEATED_LENGTH) : '';
  return ` ${words}${endsOf(cell)} `;
});

const spansOfRow = memo((row: Element | null) => {
  const table = row?.closest('table');
  return table ? spansIn(table) : undefined;
});

/** What to write before and after a cell's own content. A cell that spans rows is repeated in each. */
export function aroundCell(cell: Element): [before: string, after: string] {
  const { before = [], after = [] } = spansOfRow(cell.parentElement)?.get(cell) ?? {};
  return [before.map(repeated).join(''), `${endsOf(cell)} ${after.map(repeated).join('')}`];
}

/** Where each cell has a ref, its brackets already set it apart. */
const hasPlainCells = memo((grid: Element): boolean => {
  const cells = [...grid.querySelectorAll('[role=gridcell], [role=cell]')];
  return cells.length > 0 && !cells.some(hearsPresses);
});

export function isAriaCell(element: Element): boolean {
  const grid = ARIA_CELL.test(element.role ?? '') && element.closest(GRID);
  return Boolean(grid && hasPlainCells(grid));
}
