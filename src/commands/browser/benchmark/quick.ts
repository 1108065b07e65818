import { examplesOf, type Reply } from '../../../cli/base-command.js';
import { BenchmarkCommand } from '../../../cli/run/benchmark-command.js';

export default class Quick extends BenchmarkCommand {
  static override description = "Run one task of each category, or a file's first five";
  static override examples = examplesOf('', '--model ollama/qwen3');

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Quick);
    return this.benchmark(args.file, flags, true);
  }
}
