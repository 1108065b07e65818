// Runs in a blank page of a site, to read or write what the site has stored.
import type { Database, SiteStorage } from '../../storage-state.js';
import { STORAGE_SCRIPT_GLOBAL } from '../protocol.js';
import { decode, encode } from './structured.js';

type Store = Database['stores'][number];
type KeyPath = Pick<Store, 'keyPath' | 'keyPathArray'>;

export interface SiteReading extends Pick<SiteStorage, 'localStorage'> {
  indexedDB: Database[];
  /** How many records hold something that cannot leave the browser. */
  leftOut: number;
}

function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  });
}

function keyPathOf({ keyPath }: IDBObjectStore | IDBIndex): KeyPath {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

async function readStore(database: IDBDatabase, name: string, onLeftOut: () => void): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = [...store.indexNames]
    .map((each) => store.index(each))
    .map((index) => ({ name: index.name, unique: index.unique, multiEntry: index.multiEntry, ...keyPathOf(index) }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records: Store['records'] = [];
  for (const [index, value] of values.entries()) {
    const key = store.keyPath === null ? { keyEncoded: await encode(keys[index]) } : {};
    await encode(value).then((valueEncoded) => records.push({ ...key, valueEncoded }), onLeftOut);
  }
  return { name, autoIncrement: store.autoIncrement, ...keyPathOf(store), indexes, records };
}

async function read(): Promise<SiteReading> {
  const items = Object.entries(localStorage).map(([name, value]) => ({ name, value }));
  const reading: SiteReading = { localStorage: items, indexedDB: [], leftOut: 0 };
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map((each) => readStore(database, each, () => reading.leftOut++));
    reading.indexedDB.push({ name, version: database.version, stores: await Promise.all(stores) });
    database.close();
  }
  return reading;
}

/** Records are put beside those that are there, as cookies and local storage are. */
async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  const existing = (await indexedDB.databases()).find((each) => each.name === name)?.version ?? 0;
  const opening = indexedDB.open(name, Math.max(version, existing));
  opening.addEventListener('upgradeneeded', () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of stores) {
      const store = opening.result.objectStoreNames.contains(name)
        ? (opening.transaction as IDBTransaction).objectStore(name)
        : opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes.filter((each) => !store.indexNames.contains(each.name)))
        store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    }
  });
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    opening.addEventListener('blocked', () =>
      reject(new Error(`A tab has the database ${name} open. Close it first.`)),
    );
    resultOf(opening).then(resolve, reject);
  });
  for (const { name, records } of stores) {
    // A transaction ends as soon as it has to wait for anything else.
    const decoded = await Array.fromAsync(records, async (record) => ({
      key: 'key' in record ? record.key : await decode(record.keyEncoded),
      value: 'value' in record ? record.value : await decode(record.valueEncoded),
    }));
    const transaction = database.transaction(name, 'readwrite');
    for (const { key, value } of decoded) transaction.objectStore(name).put(value, key as IDBValidKey | undefined);
    await new Promise((resolve, reject) => {
      transaction.addEventListener('complete', resolve);
      transaction.addEventListener('abort', () => reject(transaction.error));
    });
  }
  database.close();
}

async function write(site: SiteStorage): Promise<void> {
  for (const { name, value } of site.localStorage) localStorage.setItem(name, value);
  for (const database of site.indexedDB ?? []) await writeDatabase(database);
}

Reflect.set(globalThis, STORAGE_SCRIPT_GLOBAL, { read, write });
