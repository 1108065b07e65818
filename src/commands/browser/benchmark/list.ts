import { Args } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { formatColumns } from '../../../cli/columns.js';
import { builtInTrials, readTrials } from '../../../runs/benchmark/trials.js';

export default class List extends BaseCommand {
  static override description = "List the built-in suite's tasks, or a file's";
  static override examples = examplesOf('', 'tasks.csv');
  static override args = { file: Args.string({ description: 'A CSV or JSON Lines file of tasks' }) };

  override async run(): Promise<Reply> {
    const { file } = (await this.parse(List)).args;
    const trials = file ? await readTrials(file, this.caller.cwd, (text) => this.warn(text)) : builtInTrials();
    const rows = trials.map(({ name, category, idealSteps, goal }) => [name, category, String(idealSteps ?? ''), goal]);
    const tasks = trials.map(({ name, category, idealSteps, goal }) => ({
      name,
      category,
      ideal_steps: idealSteps,
      goal,
    }));
    return { text: formatColumns([['Name', 'Category', 'Steps', 'Goal'], ...rows]), json: { tasks } };
  }
}
