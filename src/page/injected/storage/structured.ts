// Turns what IndexedDB can hold into JSON and back, in the notation of Playwright's storageState. Maps, sets, blobs
// and keys, which that has no notation for, get tags of their own.

// biome-ignore lint/suspicious/noExplicitAny: each tag has its own shape, and the file's schema does not look inside.
type Encoded = any;

const CONSTANTS: Record<string, unknown> = {
  undefined,
  null: null,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  '-Infinity': Number.NEGATIVE_INFINITY,
  '-0': -0,
};
const ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

// `Uint8Array.toBase64` came with Chrome 140.
const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
const fromBase64 = (text: string): ArrayBuffer => Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer;

/** Throws for a value that cannot leave the browser, such as a key that is not extractable. */
export async function encode(value: unknown, ids: Map<object, number> = new Map()): Promise<Encoded> {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const [k] = Object.entries(ARRAYS).find(([, kind]) => value instanceof kind) ?? [];
  if (k && ArrayBuffer.isView(value))
    return { ta: { k, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  if (value instanceof Blob) {
    const { type, name, lastModified } = value as File;
    return { blob: { b: toBase64(new Uint8Array(await value.arrayBuffer())), type, name, lastModified } };
  }
  if ('CryptoKey' in globalThis && value instanceof CryptoKey)
    return {
      key: {
        jwk: await crypto.subtle.exportKey('jwk', value),
        algorithm: await encode(value.algorithm),
        usages: value.usages,
      },
    };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.size + 1;
  ids.set(value, id);
  const each = (items: Iterable<unknown>): Promise<Encoded[]> => Array.fromAsync(items, (item) => encode(item, ids));
  if (Array.isArray(value)) return { a: await each([...value]), id };
  if (value instanceof Map) return { map: await each([...value]), id };
  if (value instanceof Set) return { set: await each([...value]), id };
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError('The value has no notation.');
  return { o: await Array.fromAsync(Object.entries(value), async ([k, v]) => ({ k, v: await encode(v, ids) })), id };
}

export async function decode(encoded: Encoded, byId: Map<number, unknown> = new Map()): Promise<unknown> {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  const { ref, v, bi, d, r, ab, ta, blob, key, a, map, set, o, id } = encoded;
  if (ref) return byId.get(ref);
  if (v) return CONSTANTS[v];
  if (bi) return BigInt(bi);
  if ('d' in encoded) return new Date(d ?? Number.NaN);
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (ta) return new ARRAYS[ta.k as 'ui8'](fromBase64(ta.b));
  if (blob)
    return blob.name === undefined
      ? new Blob([fromBase64(blob.b)], blob)
      : new File([fromBase64(blob.b)], blob.name, blob);
  if (key) return crypto.subtle.importKey('jwk', key.jwk, (await decode(key.algorithm)) as Algorithm, true, key.usages);
  const whole = a ? [] : map ? new Map() : set ? new Set() : {};
  byId.set(id, whole);
  for (const item of a ?? map ?? set ?? o) {
    const value = await decode(o ? item.v : item, byId);
    if (Array.isArray(whole)) whole.push(value);
    else if (whole instanceof Map) whole.set(...(value as [unknown, unknown]));
    else if (whole instanceof Set) whole.add(value);
    // An assignment would take `__proto__` for the prototype.
    else Object.defineProperty(whole, item.k, { value, enumerable: true, writable: true, configurable: true });
  }
  return whole;
}
