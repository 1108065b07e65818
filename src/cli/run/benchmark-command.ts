import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Args, Flags } from '@oclif/core';
import { BrowserError, refuseInput } from '../../errors.js';
import { runTrial } from '../../runs/benchmark/run.js';
import {
  BENCHMARK_FORMAT,
  type Benchmark,
  benchmarksFolder,
  type Score,
  SUMMARY_HEADINGS,
  summarize,
  summaryCells,
} from '../../runs/benchmark/scores.js';
import { builtInTrials, readTrials, type Trial } from '../../runs/benchmark/trials.js';
import { requestFor, requireIsolation } from '../../runs/bulk/pool.js';
import { atLineOf } from '../../runs/bulk/tasks.js';
import type { Runner } from '../../runs/runner/runner.js';
import { toCsv } from '../../system/csv.js';
import { prepareOutputPath, resolveInputFile, writeOutputFile } from '../../system/files.js';
import { makePrivateFolder } from '../../system/settings.js';
import { plainJson } from '../../system/terminal-text.js';
import { counted, formatDuration } from '../../text.js';
import type { Reply } from '../base-command.js';
import { formatColumns, oneLine } from '../columns.js';
import { forceFlag } from '../force.js';
import { fileTimestamp } from '../screenshots.js';
import { concurrencyFlag, stateFlag } from './bulk-flags.js';
import { type RunFlags, unattendedFlags } from './flags.js';
import { runRows } from './progress.js';
import { RunCommand } from './run-command.js';

type BenchmarkFlags = RunFlags & { concurrency?: number; state?: string; output?: string; force?: boolean };

/** What `benchmark run` and `benchmark quick` share. */
export abstract class BenchmarkCommand extends RunCommand {
  static override args = { file: Args.string({ description: 'Your own tasks, as CSV or JSON Lines' }) };
  static override flags = {
    ...unattendedFlags,
    concurrency: concurrencyFlag(1),
    state: stateFlag,
    ...forceFlag,
    output: Flags.string({
      char: 'o',
      description: 'Also write the scores here: CSV if the name ends in .csv, else JSON',
      helpValue: 'FILE',
    }),
  };

  protected async benchmark(file: string | undefined, flags: BenchmarkFlags, quick: boolean): Promise<Reply> {
    const { cwd } = this.caller;
    const all = file ? await readTrials(file, cwd, (text) => this.warn(text)) : builtInTrials();
    const trials = all.filter((trial) => trial.quick || !quick);
    const output = flags.output && prepareOutputPath(flags.output, cwd);
    if (file && output === realpathSync(resolveInputFile(file, cwd))) {
      refuseInput(`The scores would replace the tasks in ${file}. Give --output another name.`);
    }
    const runner = await this.runnerForMany(flags, 'Benchmark');
    const { concurrency = 1 } = flags;
    if (concurrency > 1) requireIsolation(runner);
    for (const { task, goal } of trials) {
      if (task) atLineOf(task.source, () => runner.check(requestFor(task)));
      else runner.check({ goal });
    }
    const started_at = new Date().toISOString();
    const { scores, stop } = await this.runTrials(runner, trials, concurrency);
    const suite = `${file ? basename(file) : 'built-in'}${quick ? ', quick' : ''}`;
    const [model, engine] = [runner.modelName, runner.engine.name];
    const benchmark: Benchmark = {
      format: BENCHMARK_FORMAT,
      started_at,
      suite,
      model,
      engine,
      planned: trials.length,
      tasks: scores,
    };
    const summary = summarize(scores);
    const json = `${plainJson({ ...benchmark, summary }, 2)}\n`;
    const folder = makePrivateFolder(benchmarksFolder(this.settings.home));
    let path = await writeOutputFile(join(folder, `${fileTimestamp()}.json`), cwd, json, { secret: true });
    if (flags.output) {
      const content = /\.csv$/i.test(flags.output) ? toCsv(scores) : json;
      path = await writeOutputFile(flags.output, cwd, content, { force: flags.force }).catch((error) => {
        throw BrowserError.from(error).reworded((message) => `${message} The scores are kept in ${path}`);
      });
    }

    const categories = [...new Set(scores.map(({ category }) => category))];
    const table = formatColumns([
      ['Category', ...SUMMARY_HEADINGS],
      ...categories.map((name) => [name, ...summaryCells(scores.filter(({ category }) => category === name))]),
      ['All', ...summaryCells(scores)],
    ]);
    const notes = [
      'Steps, tokens and time are means for a task.',
      summary.unverified > 0 && `Unverified, for want of an "expect": ${counted(summary.unverified, 'task')}.`,
      stop && `${stop.message}\nNot run: ${counted(trials.length - scores.length, 'task')}.`,
      `Scores: ${path}`,
    ];
    const missed = trials.length - summary.passed;
    const failure =
      missed > 0 ? (stop ?? new BrowserError('FAILED', `${missed} of ${trials.length} did not pass.`)) : undefined;
    return {
      text: `\n${table}\n\n${notes.filter(Boolean).join('\n')}`,
      json: { ...failure?.toJSON(), ...benchmark, summary, path },
      exitCode: failure?.exitCode,
    };
  }

  private async runTrials(
    runner: Runner,
    trials: Trial[],
    concurrency: number,
  ): Promise<{ scores: Score[]; stop?: BrowserError }> {
    const { signal } = this.caller;
    const scores = new Map<Trial, Score>();
    const nameWidth = Math.max(...trials.map(({ name }) => name.length));
    this.log(`${counted(trials.length, 'task')} · ${runner.modelName ?? 'no model'} · ${runner.engine.name} engine\n`);
    const stop = await runRows(this.printer, runner, {
      rows: trials,
      concurrency,
      nameOf: ({ name }) => name,
      run: async (trial, notify) => {
        const ran = await runTrial(runner, trial, { signal, notify });
        if (!ran) return undefined;
        scores.set(trial, ran.score);
        const status = ran.score.passed ? 'completed' : 'failed';
        return { result: { ...ran.result, status }, line: this.describe(ran.score, nameWidth) };
      },
    });
    return { scores: trials.flatMap((trial) => scores.get(trial) ?? []), stop };
  }

  private describe({ name, passed, reason, steps, ideal_steps, duration_ms }: Score, nameWidth: number): string {
    const { green, red, dim } = this.colors;
    const cost = `${counted(steps, 'step')}${ideal_steps ? ` (ideal ${ideal_steps})` : ''} · ${formatDuration(duration_ms)}`;
    const why = reason ? `\n    ${oneLine(reason)}` : '';
    return `${passed ? green('✓') : red('✗')} ${oneLine(name).padEnd(nameWidth)}  ${dim(cost)}${why}`;
  }
}
