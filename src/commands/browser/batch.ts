import { Args, Flags } from '@oclif/core';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { type BatchStep, readBatch } from '../../cli/batch-reader.js';
import { type BatchScope, PageCommand } from '../../cli/page-command.js';
import { BrowserError, refuseInput } from '../../errors.js';
import { loadCommand } from '../../host/host.js';
import { decodeText, readTextFile } from '../../system/files.js';
import { counted } from '../../text.js';

interface CheckedStep {
  line: number;
  name: string;
  command: PageCommand;
}

/** Lines copied from a shell script still start with the bin. */
function withoutBin(words: string[]): string[] {
  const first = words.findIndex((word) => !['praisonai', 'praisonai-browser', 'browser'].includes(word));
  return words.slice(Math.max(first, 0));
}

export default class Batch extends PageCommand {
  static override summary = 'Run page commands, one a line, from a file or standard input';
  static override description =
    'Every line is checked before the first one runs, and the first failure ends the batch. Quote a word that ' +
    'holds spaces, or write the line as a JSON list of words. In the text of type, \\n is a line break. ' +
    'A line that starts with # is a comment.';
  static override examples = [
    ...examplesOf('signup.txt', 'checks.txt --keep-going --json'),
    `printf 'type e1 "Ada Lovelace"\\nclick e5\\n' | <%= config.bin %> <%= command.id %>`,
  ];
  static override args = { file: Args.string({ description: 'The commands (default: standard input)' }) };
  static override flags = { 'keep-going': Flags.boolean({ description: 'Run the remaining lines after a failure' }) };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(Batch);
    await using loans = new AsyncDisposableStack();
    const batch = { flags, holder: crypto.randomUUID(), loans };
    const steps: CheckedStep[] = [];
    for (const step of readBatch(await this.readSource(args.file))) steps.push(await this.checkStep(step, batch));
    if (steps.length === 0) refuseInput('The batch holds no commands. Write one a line.');

    const results: object[] = [];
    let firstFailure: BrowserError | undefined;
    for (const [index, { line, name, command }] of steps.entries()) {
      this.caller.signal.throwIfAborted();
      try {
        const { text, json, exitCode } = (await command.runLifecycle()) ?? {};
        if (exitCode) throw new BrowserError('FAILED', text ?? 'It failed.');
        if (text !== undefined) this.log(text);
        if (this.jsonEnabled()) results.push({ line, command: name, success: true, ...json });
      } catch (thrown) {
        const error = command.explain(thrown);
        results.push({ line, command: name, success: false, ...error.toJSON() });
        const skipped = flags['keep-going'] ? 0 : steps.length - index - 1;
        const rest = skipped > 0 ? `\nNot run: the ${counted(skipped, 'command')} after it.` : '';
        const failure = error.reworded((message) => `Line ${line} (${name}): ${message}${rest}`);
        firstFailure ??= failure;
        if (!this.jsonEnabled()) this.logToStderr(`Error: ${failure.message}`);
        if (!flags['keep-going']) break;
      }
    }
    return { json: { ...firstFailure?.toJSON(), results }, exitCode: firstFailure?.exitCode };
  }

  private async readSource(file: string | undefined): Promise<string> {
    const { stdin, cwd } = this.caller;
    if (file && !['-', '/dev/stdin'].includes(file)) return readTextFile(file, cwd);
    if (stdin.isTTY && !file) refuseInput('Name a file of commands, or pipe them in.');
    return decodeText(await stdin.read(), 'Standard input');
  }

  private async checkStep({ line, words: given }: BatchStep, batch: BatchScope): Promise<CheckedStep> {
    const words = withoutBin(given);
    const refusal = (cause: string): BrowserError =>
      new BrowserError('INVALID_INPUT', `Line ${line}: ${cause}\nNothing was run.`);
    const idOf = (length: number): string => ['browser', ...words.slice(0, length)].join(':');
    const length = [2, 1].find((count) => count <= words.length && this.config.findCommand(idOf(count))) ?? 1;
    const name = words.slice(0, length).join(' ');
    const Step = await loadCommand(this.config, idOf(length));
    const command = Step && new Step(words.slice(length), this.config);
    if (!(command instanceof PageCommand) || command instanceof Batch) {
      throw refusal(`${JSON.stringify(name.slice(0, 40))} is not a page command. See: ${this.invocation} --help`);
    }
    command.joinBatch(this.caller, batch);
    await command.check().catch((error: unknown) => {
      throw refusal(command.explain(error).message);
    });
    return { line, name, command };
  }
}
