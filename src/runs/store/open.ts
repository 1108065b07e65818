import type { SessionStore } from './store.js';

/** Opens the session database in a state folder, for as long as `work` takes. */
export async function withStore<Value>(home: string, work: (store: SessionStore) => Promise<Value>): Promise<Value> {
  const store = await openStore(home);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** TypeORM is slow to load, so everything reaches the store through here. */
export async function openStore(home: string): Promise<SessionStore> {
  const { SessionStore } = await import('./store.js');
  return SessionStore.open(home);
}
