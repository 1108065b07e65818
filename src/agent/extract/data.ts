// From the model's answers for each chunk to the one value that the caller asked for.

import { BrowserError } from '../../errors.js';
import { isRecord } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema } from '../model/model.js';
import { describeFaults } from '../questions/schema-faults.js';
import { branchesOf, isUrlSchema, mapValues, withNulls } from './schema.js';

export const INVALID_DATA = 'schema validation failed';

const URL_FIELD = /(?:url|uri|link|href|src|image|img|photo|thumbnail)s?$/i;

const isMissing = (value: unknown): boolean => value === null || value === undefined;

export function isEmpty(value: unknown): boolean {
  return isMissing(value) || (typeof value === 'object' && Object.values(value as object).every(isEmpty));
}

/** How many items the outermost lists hold. */
export function countItems(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isRecord(value) ? Object.values(value).reduce<number>((sum, each) => sum + countItems(each), 0) : 0;
}

/** The value without its citations, and without the items that begin on a line which is not `ours`. */
export function withoutCitations(value: unknown, ours: (line: number) => boolean): unknown {
  if (isRecord(value)) return mapValues(value, (each) => withoutCitations(each, ours));
  if (!Array.isArray(value)) return value;
  return value.flatMap((item) => {
    if (!isRecord(item) || typeof item._line !== 'number') return [item];
    return ours(item._line) && !isEmpty(item._value) ? [item._value] : [];
  });
}

/** Joins lists and fills in fields. Where the parts disagree on a value, `onConflict` is told and the first stays. */
export function combine(parts: unknown[], onConflict: () => void): unknown {
  const present = parts.filter((part) => !isMissing(part));
  if (present.length === 0) return null;
  if (present.every(Array.isArray)) return present.flat();
  if (present.every(isRecord)) {
    const keys = new Set(present.flatMap(Object.keys));
    const valuesOf = (key: string): unknown[] => present.map((part) => (Object.hasOwn(part, key) ? part[key] : null));
    return Object.fromEntries([...keys].map((key) => [key, combine(valuesOf(key), onConflict)]));
  }
  if (new Set(present).size > 1) onConflict();
  return present[0];
}

/** The value with each list emptied. */
export function withoutLists(value: unknown): unknown {
  if (Array.isArray(value)) return null;
  return isRecord(value) ? mapValues(value, withoutLists) : value;
}

/** The value with its lists alone. */
export function onlyLists(value: unknown): unknown {
  if (Array.isArray(value)) return value;
  return isRecord(value) ? mapValues(value, onlyLists) : null;
}

/** What the pages hold, to tell an address that is there from one that the model made up. */
export interface Sources {
  urls: Map<string, string>;
  has(text: string): boolean;
}

function addressFor(text: string, isUrlField: boolean, sources: Sources): string | null {
  const [, marked, ref] = /^(ref:|@)?(e\d+)$/.exec(text.trim()) ?? [];
  if (ref && (marked === 'ref:' || isUrlField)) return sources.urls.get(ref) ?? null;
  const isAddress = /^(?:https?:\/\/|www\.)\S+$/i.test(text) || (isUrlField && /^\S*[/.]\S+$/.test(text));
  return isAddress && !sources.has(text) ? null : text;
}

/** The value with every field of the schema, in its order, and with the page's own URLs in place of refs. */
export function complete(data: unknown, root: JsonSchema, sources: Sources): unknown {
  const visit = (value: unknown, schema: unknown, field: string): unknown => {
    const branches = branchesOf(schema, root);
    if (typeof value === 'string') {
      return addressFor(value, URL_FIELD.test(field) || branches.some(isUrlSchema), sources);
    }
    if (Array.isArray(value)) {
      const items = branches.find((branch) => branch.items)?.items;
      return value.map((item) => visit(item, items, field)).filter((item, at) => item !== null || value[at] === null);
    }
    if (!isRecord(value)) return value ?? null;
    const given = new Map(Object.entries(value));
    const candidates = branches.map(({ properties }) => properties).filter(isRecord);
    const properties = candidates.find((each) => [...given.keys()].every((key) => key in each)) ?? {};
    const keys = [...new Set([...Object.keys(properties), ...given.keys()])];
    const schemaOf = (key: string): unknown => properties[key] ?? candidates.find((each) => key in each)?.[key];
    return Object.fromEntries(keys.map((key) => [key, visit(given.get(key), schemaOf(key), key)]));
  };
  return visit(data, root, '');
}

export function breaksRules(error: z.core.$ZodError): BrowserError {
  const message = `${INVALID_DATA}. What is on the page breaks the schema's rules.`;
  return new BrowserError('FAILED', `${message}\n${describeFaults(error)}`);
}

export function checkAgainst(schema: JsonSchema, data: unknown): void {
  const { error } = z.fromJSONSchema(withNulls(schema)).safeParse(data);
  if (error) throw breaksRules(error);
}
