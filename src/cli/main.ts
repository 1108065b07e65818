import { Errors, flush, run } from '@oclif/core';
import { BrowserError, type ErrorData } from '../errors.js';
import { loadHost } from '../host/host.js';
import { Host } from '../host/installed/tolerant-host.js';
import { plainText } from '../system/terminal-text.js';
import { BaseCommand } from './base-command.js';
import { type Bin, processCaller } from './caller.js';
import { reportError } from './output.js';
import guardOutput from './output-faults.cjs';

const QUEUE_ADVICE = `The queue is a plugin, and is not installed. In a built checkout of praisonai-browser, run:
  npm pack ./plugins/queue
  praisonai plugins install ./praisonai-browser-queue-0.1.0.tgz`;

/** Errors from outside our commands: an unknown command, or a failure in one of oclif's own. */
async function fromOclif(bin: Bin, error: unknown): Promise<BrowserError> {
  if (!(error instanceof Errors.CLIError)) return BrowserError.from(error);
  const [, id] = /^command (.+) not found\.?$/i.exec(error.message) ?? [];
  if (!id) return new BrowserError(error.oclif.exit === 1 ? 'FAILED' : 'INVALID_INPUT', error.message);
  const words = id.split(':').slice(bin === 'praisonai' ? 0 : 1);
  const topic = [bin, ...words.slice(0, bin === 'praisonai' && /^browser(-tool)?:/.test(id) ? 1 : 0)].join(' ');
  const lacksQueue = /^browser:queue(?::|$)/.test(id) && !(await loadHost()).findTopic('browser:queue');
  const advice = lacksQueue ? QUEUE_ADVICE : `See: ${topic} --help`;
  return new BrowserError('INVALID_INPUT', `Unknown command: ${bin} ${words.join(' ')}\n${advice}`);
}

/**
 * Runs a command line in this process; `argv` starts with the topic, whichever bin was called. With `failure`, the
 * command went to the daemon, and only that is left to report.
 */
export async function main(bin: Bin, argv: string[], failure?: ErrorData): Promise<void> {
  BaseCommand.processBin = bin;
  Host.onProblem = (problem) => process.stderr.write(`Warning: ${plainText(problem)}\n`);
  guardOutput('stdout');
  guardOutput('stderr');
  try {
    if (failure) throw BrowserError.fromJSON(failure);
    await run(argv, await loadHost());
    await flush();
  } catch (error) {
    if (error instanceof Errors.ExitError) process.exitCode = error.oclif.exit;
    else process.exitCode = reportError(processCaller(bin), argv, await fromOclif(bin, error));
  }
}
