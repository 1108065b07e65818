import { Flags, type Interfaces } from '@oclif/core';
import { findModel } from '../agent/model/client.js';
import type { Effort, Model } from '../agent/model/model.js';
import type { AiOptions } from '../agent/questions/session.js';
import { BrowserError } from '../errors.js';
import { varyFlag } from './browser-command.js';
import type { Caller } from './caller.js';
import { modelFlags } from './model-flags.js';
import { type BatchScope, PageCommand, type SharedPage } from './page-command.js';
import { permissionFlags, readPermissions } from './permissions.js';

export const aiFlags = {
  ...modelFlags,
  secret: permissionFlags.secret,
  'allow-domain': varyFlag(permissionFlags['allow-domain'], {
    description: 'Reach only these hosts while the command runs; *.example.com includes subdomains',
  }),
};

export const scopeFlag = Flags.string({ description: 'Only inside this element', helpValue: 'TARGET' });

/** A page command that may ask a model. When it will, it runs in the caller's process: the daemon asks none. */
export abstract class AiCommand extends PageCommand {
  static override baseFlags = PageCommand.baseFlags;

  protected inDaemon = false;

  /** Whether this command line may have to ask a model. */
  protected abstract mayAsk(): Promise<boolean>;

  override async suitsDaemon(caller: Caller): Promise<boolean> {
    this.caller = caller;
    // On an error, decline: the caller's process then hits the same error and reports it.
    this.inDaemon = !(await this.mayAsk().catch(() => true));
    return this.inDaemon;
  }

  override joinBatch(caller: Caller, batch: BatchScope): void {
    super.joinBatch(caller, batch);
    this.inDaemon = true;
  }

  protected aiOptions(flags: Partial<Interfaces.InferredFlags<typeof aiFlags>>): AiOptions {
    const { secrets, allowedDomains } = readPermissions(flags, this.caller);
    return {
      model: this.modelNamed(flags.model, flags.effort),
      secrets,
      allowedDomains,
      onNotice: (text) => this.warn(text),
    };
  }

  private modelNamed(name?: string, effort?: Effort): Model | BrowserError {
    if (!this.inDaemon) return findModel(name, this.caller.env, effort);
    return new BrowserError('NO_MODEL', 'A batch asks no model. Run this as a command of its own.');
  }
}

/** The options that tie a call to the shared tab. */
export function onPage({ call: { signal, timeoutMs, tab, downloadDir } }: SharedPage): AiOptions {
  return { signal, timeoutMs, call: { tab, downloadDir } };
}
