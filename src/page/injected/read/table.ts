// The rows that a table or an ARIA grid has drawn just now.
import { type Direction, type Move, movePane, paneAround, roomToScroll } from '../act/scroll.js';
import { elementOf, register } from '../dom/registry.js';
import { holds, lineage, queryAll } from '../dom/tree.js';
import { TABLE } from '../protocol.js';
import { exactText } from './exact.js';

const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
/** More room than this beside the rows is taken to be kept for rows that are not drawn. */
const SPARE_PIXELS = 300;

export interface TableCell {
  text: string;
  /** From 1, where the page says it. */
  column?: number;
  columnSpan: number;
  rowSpan: number;
}

export interface TableRow {
  /** From 1, where the page says it. The parts of a row with pinned columns share one. */
  index?: number;
  part: 'head' | 'body' | 'foot';
  /** In the content of the pane that scrolls it. */
  top: number;
  height: number;
  cells: TableCell[];
}

export interface DrawnTable {
  rows: TableRow[];
  /** As the page declares it; -1 if it does not know. */
  rowCount: number;
  mayHaveMoreRows: boolean;
  mayHaveMoreColumns: boolean;
}

const isDrawn = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';

/** The matches inside `outer` that belong to it, and not to another of its kind within it. */
function ownParts(outer: Element, kind: string, selector: string): Element[] {
  const isOwn = (part: Element): boolean => lineage(part).find((each) => each !== part && each.matches(kind)) === outer;
  return queryAll(selector, outer).filter((part) => isOwn(part) && isDrawn(part));
}

const rowsOf = (table: Element): Element[] =>
  table instanceof HTMLTableElement ? [...table.rows].filter(isDrawn) : ownParts(table, TABLE, ROW);
const cellsOf = (row: Element): Element[] =>
  row instanceof HTMLTableRowElement ? [...row.cells].filter(isDrawn) : ownParts(row, ROW, CELL);

/** An HTML cell spans no further than its section, and a span of 0 goes that far. */
function rowSpanOf(cell: Element): number {
  if (!(cell instanceof HTMLTableCellElement)) return Number(cell.ariaRowSpan) || 1;
  let span = 1;
  let row = cell.parentElement?.nextElementSibling;
  for (let left = (cell.rowSpan || Infinity) - 1; row && left > 0; left--, row = row.nextElementSibling)
    if (isDrawn(row)) span++;
  return span;
}

function paneOf(table: Element, axis: 'x' | 'y'): Element | undefined {
  // Header rows, pinned rows and pinned columns lie outside the pane, so ask from the middle.
  const cells = rowsOf(table).flatMap(cellsOf);
  const panes = [0.5, 0.6, 0.75, 0.9].flatMap((share) => {
    const cell = cells[Math.floor(cells.length * share)];
    return (cell?.parentElement && paneAround(cell.parentElement, axis)) ?? [];
  });
  return panes.find((pane) => holds(table, pane)) ?? panes[0];
}

/** The table that the element is or lies in, or else the outermost ones inside it. */
export function tablesAt(id: number): number[] {
  const element = elementOf(id);
  const inside = element.matches(TABLE) ? [] : queryAll(TABLE, element).filter(isDrawn);
  const outermost = inside.filter((table) => !inside.some((other) => other !== table && holds(other, table)));
  const around = lineage(element).filter((each) => each.matches(TABLE));
  return (outermost.length > 0 ? outermost : around.slice(0, 1)).map((table) => register(table));
}

export function readTable(id: number): DrawnTable {
  const table = elementOf(id);
  const pane = paneOf(table, 'y');
  const paneTop = !pane || pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
  const offset = (pane ? roomToScroll(pane, 'y').before : 0) - paneTop;
  const rows = rowsOf(table).flatMap((row): TableRow[] => {
    const elements = cellsOf(row);
    const cells = elements.map((cell) => ({
      text: exactText(cell).trim().toWellFormed(),
      column: Number(cell.ariaColIndex) || undefined,
      columnSpan: Math.min(Number(cell.ariaColSpan) || (cell as HTMLTableCellElement).colSpan || 1, 1000),
      rowSpan: rowSpanOf(cell),
    }));
    const { top, height } = (row.checkVisibility() ? row : (elements[0] ?? row)).getBoundingClientRect();
    const isSpacer = cells.length < 2 && !cells[0]?.text && !row.ariaRowIndex;
    const section = row.parentElement?.localName;
    const isHead = section === 'thead' || elements.some(({ role }) => role === 'columnheader');
    const part = isHead ? 'head' : section === 'tfoot' ? 'foot' : 'body';
    const index = Number(row.ariaRowIndex) || undefined;
    return isSpacer || cells.length === 0 ? [] : [{ index, part, top: top + offset, height, cells }];
  });
  const body = rows.filter(({ part }) => part === 'body');
  const bottom = body.reduce((most, { top, height }) => Math.max(most, top + height), -Infinity);
  const drawn = bottom - body.reduce((least, { top }) => Math.min(least, top), Infinity);
  const isOwnPane = pane && (holds(table, pane) || pane.textContent.trim() === table.textContent.trim());
  const room = Math.max(table.getBoundingClientRect().height, isOwnPane ? pane.scrollHeight : 0);
  const rowCount = Number(table.ariaRowCount);
  const columns = new Set(rows.flatMap(({ cells }) => cells.flatMap(({ column }) => column ?? [])));
  return {
    rows,
    rowCount,
    mayHaveMoreRows: Boolean(pane) && body.length > 0 && (room - drawn > SPARE_PIXELS || rowCount > rows.length),
    mayHaveMoreColumns: columns.size > 0 && Number(table.ariaColCount) > columns.size,
  };
}

export function moveTable(id: number, direction: Direction, pixels?: number): Move {
  const pane = paneOf(elementOf(id), direction === 'left' || direction === 'right' ? 'x' : 'y');
  return pane ? movePane(pane, direction, pixels) : { moved: 0 };
}
