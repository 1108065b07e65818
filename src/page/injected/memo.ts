const caches: Map<unknown, unknown>[] = [];

/** Remembers results until `forget`, which ends each call into the script: the page cannot change during one. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

export function forget(): void {
  for (const cache of caches) cache.clear();
}
