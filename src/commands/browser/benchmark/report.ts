import { Args } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { formatColumns } from '../../../cli/columns.js';
import {
  readBenchmark,
  SUMMARY_HEADINGS,
  savedBenchmarks,
  summarize,
  summaryCells,
} from '../../../runs/benchmark/scores.js';

export default class Report extends BaseCommand {
  static override description = 'Compare earlier benchmark runs. Steps, tokens and time are means for a task';
  static override examples = examplesOf('', 'mini.json haiku.json');
  static override strict = false;
  static override args = { file: Args.string({ description: 'Results written with --output (default: all runs)' }) };

  override async run(): Promise<Reply> {
    const named = (await this.parse(Report)).argv as string[];
    const runs = [];
    for (const path of named.length > 0 ? named : await savedBenchmarks(this.settings.home)) {
      const benchmark = await readBenchmark(path, this.caller.cwd);
      runs.push({ ...benchmark, path, summary: summarize(benchmark.tasks) });
    }
    const rows = runs.map(({ started_at, model, engine, suite, planned, tasks }) => [
      started_at.slice(0, 16).replace('T', ' '),
      model ?? 'none',
      engine,
      tasks.length < planned ? `${suite} (stopped early)` : suite,
      ...summaryCells(tasks),
    ]);
    const text =
      runs.length > 0
        ? formatColumns([['Started (UTC)', 'Model', 'Engine', 'Suite', ...SUMMARY_HEADINGS], ...rows])
        : `No benchmark has been run. Start with: ${this.invocation} benchmark quick`;
    return { text, json: { runs } };
  }
}
