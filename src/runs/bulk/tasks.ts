import type { LiteralStep } from '../../agent/loop/events.js';
import { hasCode } from '../../errors.js';
import type { Decoding } from '../../system/files.js';
import { readTable } from './read-table.js';
import { refuseLine, type Table, type TableRow } from './table.js';

const GOAL_COLUMNS = ['goal', 'url', 'id', 'name', 'max_steps'];

/** What one run is asked to do. Plain data. */
export interface Work {
  goal: string;
  /** In place of the runner's start URL. */
  startUrl?: string;
  /** In place of the runner's step limit. */
  maxSteps?: number;
  /** A flow's steps with its variables filled in. The goal then only names the run. */
  steps?: LiteralStep[];
}

/** One row of a goals file or a data file. */
export interface Task extends Work {
  /** Its place among the rows, from 1. */
  row: number;
  /** The row's `id` or `name` cell. */
  id?: string;
  /** The values that went into a flow's steps. */
  variables?: Record<string, string>;
  /** The cells that decide what it does. A resumed run recognises the row by this. */
  identity: string;
  source: TableRow & { path: string };
}

type RowWork = Work & Pick<Task, 'id' | 'variables' | 'identity'>;

/** Runs `check`, and names the row's file and line in an error about its content. */
export function atLineOf<Value>({ path, line }: Task['source'], check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    if (hasCode(error, 'INVALID_INPUT', 'NO_MODEL')) error.message = `${path}, line ${line}: ${error.message}`;
    throw error;
  }
}

export function tasksOf({ path, rows }: Table, workOf: (source: Task['source']) => RowWork): Task[] {
  return rows.map((row, index) => {
    const source = { ...row, path };
    return { row: index + 1, ...workOf(source), source };
  });
}

/** A cell that holds a whole number from 1, if it is not empty. */
export function countIn({ path, line, cells }: Task['source'], column: string): number | undefined {
  const text = cells.get(column);
  if (!text) return undefined;
  const digits = /^\+?0*([1-9]\d{0,5})(?:[.,]0{1,2})?$/.exec(text)?.[1];
  return digits ? Number(digits) : refuseLine(path, line, `${column} is "${text}". Give a whole number from 1.`);
}

/** Reads a file of goals. `warn` hears of columns that have no effect, since one may be a misspelt `url`. */
export async function readGoals(
  path: string,
  cwd: string,
  warn: (text: string) => void,
  { moreColumns = [], ...decoding }: Decoding & { moreColumns?: string[] } = {},
): Promise<Task[]> {
  const table = await readTable(path, cwd, ['goal'], { ...decoding, warn });
  const known = [...GOAL_COLUMNS, ...moreColumns];
  const unused = table.columns.filter((column) => !known.includes(column));
  if (unused.length > 0)
    warn(`Ignored columns in ${path}: ${unused.join(', ')}. Those in use are ${known.join(', ')}.`);
  return tasksOf(table, (source) => {
    const cell = (column: string): string | undefined =>
      source.cells.get(column)?.replaceAll('\u00a0', ' ').trim() || undefined;
    return {
      id: cell('id') ?? cell('name'),
      identity: JSON.stringify(['id', 'name', 'goal', 'url'].map(cell)),
      goal: cell('goal') ?? refuseLine(path, source.line, 'the goal is empty. Fill it in, or remove the row.'),
      startUrl: cell('url'),
      maxSteps: countIn(source, 'max_steps'),
    };
  });
}
