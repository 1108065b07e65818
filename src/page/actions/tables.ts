import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import { z } from '../../zod.js';
import type { Direction } from '../injected/act/scroll.js';
import { TABLE } from '../injected/protocol.js';
import type { DrawnTable } from '../injected/read/table.js';
import { locate } from '../locate.js';
import { defuse } from '../render.js';
import { TableRows } from '../table-rows.js';
import type { Turn } from '../turn.js';
import { defineAction, target } from './define.js';
import { completeMove } from './scroll.js';
import { named } from './spelling.js';

/** Each step scrolls by this share of the rows that are drawn, so that two readings overlap. */
const STEP_SHARE = 0.7;
/** Kept back from the deadline, to scroll back and to report what was read. */
const RESERVE_MS = 3000;
const ALL_THE_WAY = 1e7;

/** Scrolls a table past every row and column, and back. Says whether there was time for all of it. */
async function sweep(turn: Turn, frameId: string, id: number, first: DrawnTable, rows: TableRows): Promise<boolean> {
  const move = async (direction: Direction, pixels?: number): Promise<number> => {
    await turn.begin(frameId);
    const step = await turn.call(frameId, 'moveTable', id, direction, pixels);
    const moved = await completeMove(turn, frameId, direction, step);
    if (moved > 0) await turn.settle(true);
    return moved;
  };
  const read = async (): Promise<DrawnTable> => {
    const drawn = await turn.call(frameId, 'readTable', id);
    rows.add(drawn.rows);
    return drawn;
  };
  const { mayHaveMoreRows: isTall, mayHaveMoreColumns: isWide } = first;
  const [top, left] = [isTall ? await move('top') : 0, isWide ? await move('left', ALL_THE_WAY) : 0];
  let isAtEnd = false;
  while (!isAtEnd && turn.deadline.leftMs > RESERVE_MS) {
    const body = (await read()).rows.filter(({ part }) => part === 'body');
    while (isWide && (await move('right')) > 0) await read();
    if (isWide) await move('left', ALL_THE_WAY);
    const heights = new Map(body.map((row) => [Math.round(row.top), row.height]));
    const drawn = [...heights.values()].reduce((sum, height) => sum + height, 0);
    isAtEnd = !isTall || (await move('down', Math.ceil(drawn * STEP_SHARE) || undefined)) === 0;
  }
  if (isTall) await move('top');
  if (top > 0) await move('down', top);
  if (left > 0) await move('right', left);
  return isAtEnd;
}

const spellCell = (text: string): string => text.replace(/[\\|]/g, '\\$&').replaceAll('\n', '\\n');

export const table = defineAction({
  description: 'Give a table or a grid as rows, with those that it draws only when scrolled',
  schema: z.strictObject({ target: target.optional().describe('The table, or a part of it (default: the only one)') }),
  positional: ['target'],
  givesValue: true,
  model: { fields: ['target'], hint: 'All rows of a table or grid' },
  mcp: { fields: ['target'], group: 'reading' },
  phrases: ['read the table(?: at <target>)?'],
  write: ({ target }) => (target ? `read the table at ${named(target)}` : 'read the table'),
}).handle(async (turn, { target = TABLE }) => {
  const element = await locate(turn, target);
  const { frameId, label } = element;
  const [id, ...others] = await turn.call(frameId, 'tablesAt', element.id);
  if (id === undefined)
    throw new BrowserError('NOT_FOUND', `${label} is no table or grid, and holds none. Use content or extract.`);
  if (others.length > 0) {
    const refs = [id, ...others].map((each) => turn.pages.refs.of({ ...element, id: each }));
    throw new BrowserError('AMBIGUOUS_TARGET', `${label} holds several tables. Use one of ${refs.join(', ')}.`);
  }
  const first = await turn.call(frameId, 'readTable', id);
  const found = new TableRows();
  const isWhole = !first.mayHaveMoreRows && !first.mayHaveMoreColumns;
  if (isWhole) found.add(first.rows);
  const hadTime = isWhole || (await sweep(turn, frameId, id, first, found));
  const rows = found.layOut();
  const partial = [
    !hadTime && `Time ran out after ${rows.length} rows. Allow more with ${option('timeoutMs')}.`,
    found.hasGaps && 'The rows could not be followed while they scrolled, so some may be missing or repeated.',
    first.rowCount > rows.length && `These are ${rows.length} of its ${first.rowCount} rows. It may have more pages.`,
    first.rowCount < 0 && 'The table says that it does not know how many rows it has.',
  ].find(Boolean);
  const message = rows.map((row) => defuse(row.map(spellCell).join(' | '))).join('\n');
  return { message, data: { rows }, partial: partial || undefined };
});
