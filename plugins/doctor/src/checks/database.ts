import type { CheckResult, DoctorContext } from 'praisonai-browser/plugin';
import type { DoctorCheck } from '../check.js';

async function checkDatabase({ host }: DoctorContext): Promise<CheckResult> {
  const details = await host.withHistory(async (store, path) => {
    await store.check();
    return { path, driver: store.driver, sessions: await store.count() };
  });
  const message = `Session database is intact (${details.sessions} session(s), through ${details.driver})`;
  return { status: 'pass', message, details };
}

export function databaseChecks(context: DoctorContext): DoctorCheck[] {
  return [{ group: 'db', name: 'Session database', run: () => checkDatabase(context) }];
}
