// How virtual lists and grids number the rows that they draw.

/** ARIA; TanStack Virtual and Virtuoso; MUI's data grid; AG Grid. */
const INDEXES = ['aria-rowindex', 'aria-posinset', 'data-index', 'data-rowindex', 'row-index'];

/** Where in its list a row stands. When that changes, a row that reads like its neighbours may be another one. */
export function slotOf(row: Element): string {
  const index = INDEXES.map((name) => row.getAttribute(name)).find((value) => value !== null);
  // react-window and vue-virtual-scroller only give the row its place.
  const { position, top, transform } = (row as HTMLElement).style ?? {};
  return index ?? (position === 'absolute' ? `${top}${transform}` : '');
}
