import { Errors, flush, handle, run } from '@oclif/core';
import { loadHost } from '../engine/host.js';
import { BaseCommand } from './base-command.js';
import type { Bin } from './caller.js';

/** Runs a command line in this process. `argv` starts with the topic, whichever bin was called. */
export async function main(bin: Bin, argv: string[]): Promise<void> {
  BaseCommand.processBin = bin;
  try {
    await run(argv, await loadHost());
    await flush();
  } catch (error) {
    await handle(error instanceof Error ? error : new Errors.CLIError(String(error)));
  }
}
