import { Flags, type Interfaces } from '@oclif/core';
import type { Model } from '../agent/model.js';
import type { AiOptions } from '../ai/session.js';
import { BrowserError } from '../errors.js';
import { findModel } from '../model/client.js';
import type { Caller } from './caller.js';
import { PageCommand, type PageFlags, type SharedPage } from './page-command.js';

export const aiFlags = {
  model: Flags.string({ char: 'm', description: 'The model to ask', helpValue: 'NAME' }),
  secret: Flags.string({
    description: 'An environment variable whose value the model must not see; it reads {{NAME}}',
    helpValue: 'NAME',
    multiple: true,
    multipleNonGreedy: true,
  }),
};

export const scopeFlag = Flags.string({ description: 'Only inside this element', helpValue: 'TARGET' });

/** A page command that may ask a model. It runs in the caller's process, so the daemon never holds a model's client. */
export abstract class AiCommand extends PageCommand {
  static override baseFlags = PageCommand.baseFlags;
  static override runsInDaemon = false;

  private inBatch = false;

  override joinBatch(caller: Caller, batchFlags: PageFlags): void {
    super.joinBatch(caller, batchFlags);
    this.inBatch = true;
  }

  protected aiOptions({ model, secret = [] }: Partial<Interfaces.InferredFlags<typeof aiFlags>>): AiOptions {
    const secrets = Object.fromEntries(secret.map((name) => [name, this.readSecret(name)]));
    return { model: this.modelNamed(model), secrets, onNotice: (text) => this.warn(text) };
  }

  private modelNamed(name: string | undefined): Model | BrowserError {
    if (this.inBatch) return new BrowserError('NO_MODEL', 'A batch asks no model. Run this as a command of its own.');
    return findModel(name, this.caller.env);
  }

  private readSecret(name: string): string {
    // What is not a name may be the secret itself, so it is not repeated.
    if (!/^[a-z_]\w*$/i.test(name)) {
      throw new BrowserError('INVALID_INPUT', '--secret takes the name of an environment variable, not its value.');
    }
    const value = this.caller.env[name];
    if (value) return value;
    throw new BrowserError('INVALID_INPUT', `--secret ${name}: that environment variable is not set.`);
  }
}

/** The options that tie a call to the shared tab. */
export function onPage({ call: { signal, timeoutMs, tab, downloadDir } }: SharedPage): AiOptions {
  return { signal, timeoutMs, call: { tab, downloadDir } };
}
