// A data grid with pinned columns draws each row in several elements, which share an `aria-rowindex`.
import { memo } from './memo.js';

export const GRID = '[role=grid], [role=treegrid], [role=table]';

const rowsByIndex = memo((grid: Element) => {
  const rows = [...grid.querySelectorAll('[role=row][aria-rowindex]')].filter(
    (row) => row.firstElementChild && row.closest(GRID) === grid,
  );
  return Map.groupBy(rows, (row) => row.ariaRowIndex);
});

/** All the elements of the row that this one is a part of. */
export function partsOfRow(row: Element): Element[] {
  const grid = row.ariaRowIndex && row.closest(GRID);
  const parts = (grid && rowsByIndex(grid).get(row.ariaRowIndex)) || [];
  // Parts lie side by side. Rows that share a number by mistake do not.
  const isLevel = (part: Element): boolean =>
    Math.abs(part.getBoundingClientRect().top - row.getBoundingClientRect().top) < 2;
  return parts.length > 1 && parts.includes(row) ? parts.filter(isLevel) : [row];
}
