import { resolve } from 'node:path';
import type { RunSubscriber } from '../../agent/loop/events.js';
import { BrowserError } from '../../errors.js';
import { Journal } from '../../runs/bulk/journal.js';
import { requestFor, requireIsolation, runRow } from '../../runs/bulk/pool.js';
import { describeTally, type RowResult, tally } from '../../runs/bulk/results.js';
import { atLineOf, type Task } from '../../runs/bulk/tasks.js';
import type { Runner } from '../../runs/runner/runner.js';
import { counted, formatDuration } from '../../text.js';
import type { Reply } from '../base-command.js';
import type { Caller } from '../caller.js';
import { DEFAULT_CONCURRENCY, type ManyFlags } from './bulk-flags.js';
import type { Printer } from './display.js';
import { describeResult, runRows } from './progress.js';

function openJournal({ cwd }: Caller, tasks: Task[], { output, resume, retry }: ManyFlags): Journal | undefined {
  if (retry && !resume) throw new BrowserError('INVALID_INPUT', '--retry needs --resume.');
  if (output) return new Journal(resolve(cwd, output), tasks, { resume, retry });
  if (resume) throw new BrowserError('INVALID_INPUT', '--resume needs the --output of the run to go on with.');
  return undefined;
}

function adviceOn(results: RowResult[], pending: number, output: string | undefined): string[] {
  if (!output) return [];
  return [
    `Results: ${output}`,
    pending > 0 && 'Add --resume to run the rest.',
    tally(results).interrupted > 0 &&
      'An interrupted row may have done part of its work. Check it, and repeat it with: --resume --retry interrupted',
  ].filter((line) => line !== false);
}

/** The body of `run --goals` and `replay --data`. */
export async function runMany(printer: Printer, runner: Runner, tasks: Task[], flags: ManyFlags): Promise<Reply> {
  const { caller, print } = printer;
  const startedAt = Date.now();
  requireIsolation(runner);
  for (const task of tasks) atLineOf(task.source, () => runner.check(requestFor(task)));
  const journal = openJournal(caller, tasks, flags);
  const results = [...(journal?.earlier.values() ?? [])];
  const open = tasks.filter((task) => !journal?.earlier.has(task));
  if (results.length > 0) print(`Resuming: ${describeTally(results)} earlier, ${open.length} to run.`);

  const stop = await runRows(printer, runner, {
    rows: open,
    concurrency: flags.concurrency ?? DEFAULT_CONCURRENCY,
    earlier: results,
    nameOf: ({ row }) => `row ${row}`,
    async run(task, notify) {
      const subscriber: RunSubscriber = {
        onStart: ({ sessionId }) => journal?.start(task, sessionId),
        onNotice: notify,
      };
      const result = await runRow(runner, task, { signal: caller.signal, notify, subscribers: [subscriber] });
      if (!result) return undefined;
      results.push(result);
      journal?.finish(task, result);
      return { result, line: describeResult(caller, result, !journal) };
    },
  }).finally(() => journal?.close());

  const counts = tally(results);
  const pending = tasks.length - results.length;
  const tokens = results.reduce((sum, each) => sum + (each.input_tokens ?? 0) + (each.output_tokens ?? 0), 0);
  const summary = [
    `${counted(tasks.length, 'row')}: ${describeTally(results)}${pending > 0 ? `, ${pending} not run` : ''}`,
    formatDuration(Date.now() - startedAt),
    ...(tokens > 0 ? [`${tokens.toLocaleString('en-US')} tokens`] : []),
  ];
  const undone = tasks.length - counts.completed;
  const failure =
    undone > 0 ? (stop ?? new BrowserError('FAILED', `${undone} of ${tasks.length} did not complete.`)) : undefined;
  const lines = ['', stop?.message, summary.join(' · '), ...adviceOn(results, pending, journal?.output)];
  return {
    text: lines.filter((line) => line !== undefined).join('\n'),
    json: {
      ...failure?.toJSON(),
      total: tasks.length,
      ...counts,
      pending,
      output: journal?.output,
      results: results.sort((a, b) => a.row - b.row),
    },
    exitCode: failure?.exitCode,
  };
}
