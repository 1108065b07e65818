import { existsSync } from 'node:fs';
import { type CheckResult, type DoctorCheck, databasePath, withStore } from 'praisonai-browser/plugin';

async function checkDatabase(home: string): Promise<CheckResult> {
  const path = databasePath(home);
  if (!existsSync(path)) return { status: 'skip', message: 'No session database yet; the first run makes one' };
  const sessions = await withStore(home, (store) => store.check().then(() => store.count()));
  return {
    status: 'pass',
    message: `Session database is intact (${sessions} session(s))`,
    details: { path, sessions },
  };
}

export function databaseChecks({ home }: { home: string }): DoctorCheck[] {
  return [{ group: 'db', name: 'Session database', run: () => checkDatabase(home) }];
}
