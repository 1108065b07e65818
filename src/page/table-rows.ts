// Joins the readings of a table that was scrolled, and lays its cells out in columns.
import type { TableRow } from './injected/read/table.js';

/** A row drawn again is among the latest ones. */
const RECENT_ROWS = 500;
const PART_ORDER = ['head', 'body', 'foot'];

const wordsOf = ({ cells }: TableRow): string => JSON.stringify(cells.map(({ text }) => text));

export class TableRows {
  private readonly numbered = new Map<number, TableRow>();
  private readonly placed: TableRow[] = [];
  private isDoubtful = false;
  private readings = 0;

  add(rows: TableRow[]): void {
    // Rows that share a number must say where their cells go, or the numbers are a page's mistake.
    const isPart = ({ cells }: TableRow): boolean => cells.every(({ column }) => column);
    const isNumbered = [...Map.groupBy(rows, ({ index }) => index)].every(
      ([index, parts]) => index !== undefined && (parts.length === 1 || parts.every(isPart)),
    );
    const isFirst = this.readings++ === 0;
    for (const row of rows) {
      if (isNumbered) this.addNumbered(row, isPart(row));
      else if (isFirst) this.placed.push(row);
      // A sticky head or foot is at a new place in each reading.
      else if (row.part === 'body') this.addPlaced(row);
    }
  }

  /** Whether scrolling may have passed over rows, or seen other rows at the same place. */
  get hasGaps(): boolean {
    if (this.readings < 2) return false;
    const body = this.inOrder().filter(({ part }) => part === 'body');
    const isApart = (row: TableRow, next: TableRow): boolean =>
      this.numbered.size > 0
        ? Number(next.index) - Number(row.index) > 1
        : Math.abs(next.top - row.top - row.height) > Math.min(row.height, next.height) * 0.75;
    const isMixed = this.numbered.size > 0 && this.placed.length > 0;
    return this.isDoubtful || isMixed || body.slice(1).some((next, at) => isApart(body[at] as TableRow, next));
  }

  /** A cell that spans several rows or columns is repeated in each, so that every value is under its heading. */
  layOut(): string[][] {
    const rows = this.inOrder();
    const grid = rows.map((): string[] => []);
    const used = new Set<number>();
    for (const [at, { cells }] of rows.entries()) {
      let next = 0;
      for (const { text, column, columnSpan, rowSpan } of cells) {
        while (grid[at]?.[next] !== undefined) next++;
        const start = column ? column - 1 : next;
        next = start + columnSpan;
        for (let each = start; each < next; each++) {
          used.add(each);
          for (const line of grid.slice(at, at + rowSpan)) line[each] ||= text;
        }
      }
    }
    const columns = [...used].sort((a, b) => a - b);
    return grid.map((line) => columns.map((column) => line[column] ?? ''));
  }

  private inOrder(): TableRow[] {
    const numbered = [...this.numbered].sort(([a], [b]) => a - b).map(([, row]) => row);
    const byPlace = (a: TableRow, b: TableRow): number =>
      PART_ORDER.indexOf(a.part) - PART_ORDER.indexOf(b.part) || a.top - b.top;
    return [...numbered, ...(this.readings > 1 ? this.placed.toSorted(byPlace) : this.placed)];
  }

  private addNumbered(row: TableRow, isPart: boolean): void {
    const earlier = (isPart && this.numbered.get(row.index as number)?.cells) || [];
    const others = earlier.filter(({ column }) => column && !row.cells.some((cell) => cell.column === column));
    this.numbered.set(row.index as number, { ...row, cells: [...others, ...row.cells] });
  }

  /** Without numbers, only its place tells a row from another that reads the same. */
  private addPlaced(row: TableRow): void {
    const isAtSamePlace = ({ part, top }: TableRow): boolean =>
      part === 'body' && Math.abs(top - row.top) < row.height / 2;
    const known = this.placed.slice(-RECENT_ROWS).findLast(isAtSamePlace);
    if (!known) this.placed.push(row);
    else if (wordsOf(known) !== wordsOf(row)) this.isDoubtful = true;
  }
}
