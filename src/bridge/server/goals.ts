import { existsSync } from 'node:fs';
import { findModel } from '../../agent/model/client.js';
import { BrowserError, messageOf } from '../../errors.js';
import { runSession } from '../../runs/runner/session.js';
import { withStore } from '../../runs/store/open.js';
import { databasePath } from '../../runs/store/records.js';
import type { PairingScope } from '../address.js';
import type { Outcome } from '../protocol.js';
import { outcomeOf, reportProgress } from '../watching.js';
import type { GoalRun } from './session.js';

export interface GoalSettings extends PairingScope {
  model?: string;
  maxSteps?: number;
  log(line: string): void;
}

/** The bridge's work with the loop and the session database. */
export class Goals {
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(private readonly settings: GoalSettings) {}

  run({ sessionId, request, goal, tab, person, signal, show }: GoalRun): Promise<Outcome> {
    const { home, env, model, maxSteps } = this.settings;
    const running = runSession({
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
    });
    const refused = (error: unknown): Outcome => ({ status: 'failed', ...BrowserError.from(error).toJSON() });
    return this.#track(running.then(outcomeOf, refused));
  }

  markCancelled(sessionId: string): void {
    const { home, log } = this.settings;
    if (!existsSync(databasePath(home))) return;
    const marking = withStore(home, (store) => store.cancel(sessionId, 'Its process was lost.'));
    void this.#track(marking.catch((error) => log(messageOf(error))));
  }

  /** Waits until every ending has been recorded. */
  async finish(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  #track<Value>(work: Promise<Value>): Promise<Value> {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }
}
