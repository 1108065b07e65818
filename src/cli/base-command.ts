import { Command, Errors, Flags, type Interfaces, Parser } from '@oclif/core';
import type { ChalkInstance, ForegroundColorName } from 'chalk';
import { BrowserError, type ExitCode, messageOf } from '../errors.js';
import { PluginContext } from '../library/plugin-context.js';
import type { Settings } from '../system/settings.js';
import { plainText } from '../system/terminal-text.js';
import { type Bin, type Caller, processCaller } from './caller.js';
import { withFlagNames } from './flag-names.js';
import { colorsFor, printJson, reportError, wantsJson } from './output.js';

/** What a command's `run` returns. A failure with nothing more to report is thrown as a `BrowserError` instead. */
export interface Reply {
  /** Printed without `--json`, stripped of terminal escapes. */
  text?: string;
  /** Printed with `--json`, after `success`. */
  json?: object;
  exitCode?: 0 | ExitCode;
}

const OCLIF_HINT = /\s*See more help with --help/;

export type Values = Record<string, unknown>;

export abstract class BaseCommand extends Command {
  static override baseFlags = {
    json: Flags.boolean({ description: 'Print one JSON object and nothing else', allowNo: true, helpGroup: 'GLOBAL' }),
  };
  /** Whether the warm daemon may run it. Such a command reads its `caller`, never `process`. */
  static runsInDaemon = false;
  /** The bin that this process was started as. */
  static processBin: Bin = 'praisonai';

  protected caller!: Caller;

  abstract override run(): Promise<Reply | undefined>;

  /** oclif's own version prints errors as stack traces in JSON and loses their exit codes. */
  protected override async _run<Result>(): Promise<Result> {
    process.exitCode = await this.execute(processCaller(BaseCommand.processBin));
    return undefined as Result;
  }

  /** Asked by the daemon before it runs this command line. With false, the caller's process runs it. */
  async suitsDaemon(_caller: Caller): Promise<boolean> {
    return true;
  }

  /** Runs the command for a caller, prints its reply or its error, and gives the exit code. */
  async execute(caller: Caller): Promise<0 | ExitCode> {
    this.caller = caller;
    try {
      const { text, json, exitCode = 0 } = (await this.runLifecycle()) ?? {};
      if (this.jsonEnabled()) this.logJson({ success: exitCode === 0, ...json });
      else if (text !== undefined) this.log(text);
      return exitCode;
    } catch (thrown) {
      if (thrown instanceof Errors.ExitError) return thrown.oclif.exit as ExitCode;
      return reportError(caller, this.argv, this.explain(thrown));
    }
  }

  /** oclif's `init`, `run`, `catch` and `finally`, in the daemon and in a batch as in a process of its own. */
  async runLifecycle(): Promise<Reply | undefined> {
    let failure: Error | undefined;
    try {
      await this.init();
      return await this.run();
    } catch (error) {
      failure = error as Error;
      return await this.catch(failure);
    } finally {
      await this.finally(failure);
    }
  }

  /** oclif's own version sets this process's exit code, and this process may be the daemon. */
  protected override async catch(error: Error): Promise<Reply | undefined> {
    throw error;
  }

  /** The host's services, for this command's caller. */
  protected get host(): PluginContext {
    return new PluginContext(this.caller, (text) => this.warn(text));
  }

  protected get settings(): Settings {
    return this.host.settings;
  }

  /** Colours for standard output; they do nothing in a pipe or with `NO_COLOR`. */
  protected get colors(): ChalkInstance {
    return colorsFor(this.caller, this.caller.stdout);
  }

  /** How to call this topic from the bin in use, for messages that name a command. */
  protected get invocation(): string {
    return this.caller.bin === 'praisonai' ? 'praisonai browser' : this.caller.bin;
  }

  override jsonEnabled(): boolean {
    return wantsJson(this.caller, this.argv);
  }

  /** Prints a line stripped of terminal escapes. With `--json` it prints nothing. */
  override log(text = '', color?: ForegroundColorName): void {
    this.logStyled(color ? this.colors[color](plainText(text)) : plainText(text));
  }

  /** Prints a line with its colours. The parts that come from a page or a model must pass `plainText` first. */
  protected logStyled(text: string): void {
    if (!this.jsonEnabled()) this.caller.stdout.write(`${text}\n`);
  }

  /** Prints to standard error, also with `--json`. */
  override logToStderr(text = ''): void {
    this.caller.stderr.write(`${plainText(text)}\n`);
  }

  /** Prints in yellow to standard error, also with `--json`. */
  override warn(warning: string | Error): string | Error {
    const text = plainText(withFlagNames(messageOf(warning)));
    this.caller.stderr.write(`${colorsFor(this.caller, this.caller.stderr).yellow(text)}\n`);
    return warning;
  }

  protected override logJson(json: unknown): void {
    printJson(this.caller, json);
  }

  /** Flags that are known only once the plugins are loaded. */
  protected async lateFlags(): Promise<Interfaces.FlagInput> {
    return {};
  }

  protected override async parse<F extends Values, B extends Values, A extends Values>(
    options?: Interfaces.Input<F, B, A>,
    argv: string[] = this.argv,
  ): Promise<Interfaces.ParserOutput<F, B, A>> {
    const { args = {}, flags, baseFlags, strict } = options ?? this.ctor;
    // oclif would fill a missing argument from this process's standard input, which may not be the caller's.
    const ownArgs = Object.entries<object>(args).map(([name, arg]) => [name, { ...arg, ignoreStdin: true }]);
    const allFlags = { ...(await this.lateFlags()), ...baseFlags, ...flags } as Interfaces.Input<F, B, A>['flags'];
    return Parser.parse(argv, { args: Object.fromEntries(ownArgs), flags: allFlags, strict, context: this });
  }

  /** What this command threw, as an error for users. */
  explain(error: unknown): BrowserError {
    // When a flag's parser throws, oclif appends its help hint and rethrows a plain Error.
    const isUsageError = error instanceof Errors.CLIError || (error instanceof Error && OCLIF_HINT.test(error.message));
    if (!isUsageError) return BrowserError.from(error).reworded(withFlagNames);
    const cause = error.message
      .replace(OCLIF_HINT, '')
      .replace(/^Parsing (\S+)\s+(?=\1)/, '')
      .replace(/^Parsing (\S+)\s+/, '$1: ')
      .replace(/\.?$/, '.');
    const words = (this.id ?? '').replaceAll(':', ' ');
    const command = words.startsWith('browser ')
      ? this.invocation + words.slice('browser'.length)
      : `praisonai ${words}`;
    return new BrowserError('INVALID_INPUT', `${plainText(cause)}\nSee: ${command} --help`);
  }
}

/** Examples for a command's help, from what follows its name in each. */
export function examplesOf(...lines: string[]): Command.Example[] {
  return lines.map((line) => `<%= config.bin %> <%= command.id %> ${line}`.trim());
}
