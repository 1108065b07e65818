import { Flags } from '@oclif/core';
import { examplesOf, type Reply } from '../../../cli/base-command.js';
import { BenchmarkCommand } from '../../../cli/run/benchmark-command.js';

export default class Run extends BenchmarkCommand {
  static override description = 'Score a model and an engine on the built-in suite, or on your own tasks';
  static override examples = examplesOf('--model gpt-6-luna', 'tasks.csv --engine playwright --output scores.json');
  static override flags = {
    ...BenchmarkCommand.flags,
    quick: Flags.boolean({ char: 'q', description: "Only one task of each category, or a file's first five" }),
  };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Run);
    return this.benchmark(args.file, flags, flags.quick);
  }
}
