import { Flags, type Interfaces } from '@oclif/core';
import type { Model } from '../agent/model.js';
import type { AiOptions } from '../ai/session.js';
import { BrowserError } from '../errors.js';
import { findModel } from '../model/client.js';
import type { Caller } from './caller.js';
import { PageCommand, type PageFlags, type SharedPage } from './page-command.js';
import { permissionFlags, readSecrets } from './permissions.js';

export const aiFlags = {
  model: Flags.string({ char: 'm', description: 'The model to ask', helpValue: 'NAME' }),
  secret: permissionFlags.secret,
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
    const secrets = readSecrets(secret, this.caller.env);
    return { model: this.modelNamed(model), secrets, onNotice: (text) => this.warn(text) };
  }

  private modelNamed(name: string | undefined): Model | BrowserError {
    if (this.inBatch) return new BrowserError('NO_MODEL', 'A batch asks no model. Run this as a command of its own.');
    return findModel(name, this.caller.env);
  }
}

/** The options that tie a call to the shared tab. */
export function onPage({ call: { signal, timeoutMs, tab, downloadDir } }: SharedPage): AiOptions {
  return { signal, timeoutMs, call: { tab, downloadDir } };
}
