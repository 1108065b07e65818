import { refuseInput } from '../../errors.js';
import { option } from '../../options.js';
import type { Flow } from '../flows/flow.js';
import { replayOptions } from '../flows/replay.js';
import type { Variables } from '../flows/variables.js';
import { readTable, type TableOptions } from './read-table.js';
import { columnKey } from './table.js';
import { atLineOf, type Task, tasksOf } from './tasks.js';

type Context = Parameters<typeof replayOptions>[2];

/** A flow once for each row of a data file. `given` fills the variables that have no column. */
export async function readData(
  flow: Flow,
  given: Variables,
  path: string,
  cwd: string,
  context: Context & TableOptions = {},
): Promise<Task[]> {
  const needed = flow.variables.filter((name) => !Object.hasOwn(given, name));
  if (needed.length === 0) {
    const advice = `Write {{column}} in the flow where a value should go, and give no ${option('variables')} for it.`;
    refuseInput(`${flow.name} has no variable left for ${path} to fill. ${advice}`);
  }
  const table = await readTable(path, cwd, needed, context);
  const twice = Object.keys(given).find((name) => table.columns.includes(columnKey(name)));
  if (twice) refuseInput(`${twice} is both a ${option('variables')} and a column of ${path}. Drop one.`);
  return tasksOf(table, (source) => {
    const id = source.cells.get('id') || undefined;
    const values = needed.toSorted().map((name) => [name, source.cells.get(columnKey(name)) ?? '']);
    const variables = { ...given, ...Object.fromEntries(values) };
    return {
      ...atLineOf(source, () => replayOptions(flow, variables, context)),
      id,
      variables,
      identity: JSON.stringify([id, values]),
    };
  });
}
