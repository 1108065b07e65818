const caches: Map<unknown, unknown>[] = [];

/** Remembers results until `forget`, which ends each call into the script: the page cannot change during one. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

export function forget(): void {
  for (const cache of caches) cache.clear();
}
