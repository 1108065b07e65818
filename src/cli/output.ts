import { Chalk, type ChalkInstance } from 'chalk';
import type { BrowserError, ExitCode } from '../errors.js';
import { plainJson, plainText } from '../system/terminal-text.js';
import type { Caller, Output } from './caller.js';
import { withFlagNames } from './flag-names.js';

export function colorsFor({ env }: Pick<Caller, 'env'>, output: Output): ChalkInstance {
  return new Chalk({ level: output.isTTY && !env.NO_COLOR && env.TERM !== 'dumb' ? 1 : 0 });
}

/** Reads the raw arguments, so that an error in parsing them is printed as JSON too. */
export function wantsJson({ bin }: Caller, argv: string[]): boolean {
  const end = argv.indexOf('--');
  const given = argv.slice(0, end < 0 ? undefined : end).findLast((word) => /^--(no-)?json$/.test(word));
  return given ? given === '--json' : bin === 'browser';
}

export function printJson({ stdout }: Caller, json: unknown): void {
  stdout.write(`${plainJson(json, stdout.isTTY ? 2 : undefined)}\n`);
}

/** Prints an error in the form that the command line asks for, and gives the exit code. */
export function reportError(caller: Caller, argv: string[], error: BrowserError): ExitCode {
  const message = withFlagNames(error.message);
  if (wantsJson(caller, argv)) printJson(caller, { success: false, ...error.toJSON(), error: message });
  else caller.stderr.write(`${colorsFor(caller, caller.stderr).red('Error:')} ${plainText(message)}\n`);
  return error.exitCode;
}
