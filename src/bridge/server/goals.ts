import { existsSync } from 'node:fs';
import { BrowserError, messageOf } from '../../errors.js';
import type { Env } from '../../options.js';
import { withStore } from '../../runs/store/open.js';
import { databasePath } from '../../runs/store/records.js';
import { downloadsFolder } from '../../system/settings.js';
import type { Outcome } from '../protocol.js';
import { outcomeOf, reportProgress } from '../watching.js';
import type { HubHost } from './hub.js';
import type { GoalRun } from './session.js';

export interface GoalSettings extends Pick<HubHost, 'log' | 'shutDown'> {
  model?: string;
  maxSteps?: number;
}

/** The bridge's work with the loop and the session database. */
export class Goals implements HubHost {
  readonly downloadDir: string;
  readonly log: HubHost['log'];
  readonly shutDown: HubHost['shutDown'];
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(
    private readonly files: { home: string; env: Env },
    private readonly settings: GoalSettings,
  ) {
    this.downloadDir = downloadsFolder(files.home);
    this.log = settings.log;
    this.shutDown = settings.shutDown;
  }

  runGoal({ sessionId, request, goal, tab, person, signal, show }: GoalRun): Promise<Outcome> {
    const { home, env, model, maxSteps } = { ...this.files, ...this.settings };
    const loading = Promise.all([import('../../runs/runner/session.js'), import('../../agent/model/client.js')]);
    const running = loading.then(([{ runSession }, { findModel }]) =>
      runSession({
        goal,
        tab,
        home,
        engine: 'extension',
        sessionId,
        model: findModel(request.model ?? model, env),
        maxSteps: request.max_steps ?? maxSteps,
        confirm: request.confirm,
        allowedDomains: request.allowed_domains,
        person,
        signal,
        subscribers: [reportProgress(goal, show)],
      }),
    );
    const refused = (error: unknown): Outcome => ({ status: 'failed', ...BrowserError.from(error).toJSON() });
    return this.#track(running.then(outcomeOf, refused));
  }

  abandoned(sessionId: string): void {
    const { home } = this.files;
    if (!existsSync(databasePath(home))) return;
    const marking = withStore(home, (store) => store.cancel(sessionId, 'Its process was lost.'));
    void this.#track(marking.catch((error) => this.log(messageOf(error))));
  }

  async finish(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  #track<Value>(work: Promise<Value>): Promise<Value> {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }
}
