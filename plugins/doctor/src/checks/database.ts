import type { CheckResult, DoctorContext } from 'praisonai-browser/plugin';
import type { DoctorCheck } from '../check.js';

async function checkDatabase({ host }: DoctorContext): Promise<CheckResult> {
  const details = await host.withHistory(async (store, path) => {
    await store.check();
    return { path, sessions: await store.count() };
  });
  if (!details) return { status: 'skip', message: 'No session database yet; the first run makes one' };
  return { status: 'pass', message: `Session database is intact (${details.sessions} session(s))`, details };
}

export function databaseChecks(context: DoctorContext): DoctorCheck[] {
  return [{ group: 'db', name: 'Session database', run: () => checkDatabase(context) }];
}
