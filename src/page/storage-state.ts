import { z } from '../zod.js';

export const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  /** Without one, the cookie belongs to the current page's host. */
  domain: z.string().optional(),
  path: z.string().optional(),
  /** Unix seconds; -1 for a session cookie. */
  expires: z.number().optional(),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
  /** For a partitioned cookie: the top-level site under which it was set. Both names are Playwright's. */
  partitionKey: z.string().optional(),
  _crHasCrossSiteAncestor: z.boolean().optional(),
});

const items = z.array(z.object({ name: z.string(), value: z.string() }));
const keyPath = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };
const index = z.object({ name: z.string(), unique: z.boolean(), multiEntry: z.boolean(), ...keyPath });
/** A key or a value is plain JSON, or is encoded as injected/storage/structured.ts does it. */
const record = z
  .object({ key: z.unknown(), keyEncoded: z.unknown(), value: z.unknown(), valueEncoded: z.unknown() })
  .partial();
const store = z.object({
  name: z.string(),
  autoIncrement: z.boolean(),
  ...keyPath,
  indexes: z.array(index),
  records: z.array(record),
});
const database = z.object({ name: z.string(), version: z.int().positive(), stores: z.array(store) });
const site = z.object({
  origin: z.url({ protocol: /^https?$/ }),
  localStorage: items,
  indexedDB: z.array(database).optional(),
  /** Our own addition, which Playwright ignores. */
  sessionStorage: items.optional(),
});

export const storageStateSchema = z.object({
  cookies: z.array(cookieSchema.required({ domain: true })),
  origins: z.array(site).default([]),
});

export type StoredItem = z.infer<typeof items>[number];
export type Database = z.infer<typeof database>;
export type SiteStorage = z.infer<typeof site>;
export type StorageState = z.infer<typeof storageStateSchema>;
export type Cookie = StorageState['cookies'][number];
