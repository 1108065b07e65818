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
export function hostGoals({ home, env }: { home: string; env: Env }, settings: GoalSettings): HubHost {
  const { model, maxSteps, log, shutDown } = settings;
  const underWay = new Set<Promise<unknown>>();

  function track<Value>(work: Promise<Value>): Promise<Value> {
    underWay.add(work);
    return work.finally(() => underWay.delete(work));
  }

  function runGoal({ sessionId, request, goal, tab, person, signal, show }: GoalRun): Promise<Outcome> {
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
    return track(running.then(outcomeOf, refused));
  }

  function abandoned(sessionId: string): void {
    if (!existsSync(databasePath(home))) return;
    const marking = withStore(home, (store) => store.cancel(sessionId, 'Its process was lost.'));
    void track(marking.catch((error) => log(messageOf(error))));
  }

  const finish = async (): Promise<void> => void (await Promise.all(underWay));
  return { downloadDir: downloadsFolder(home), log, shutDown, runGoal, abandoned, finish };
}
