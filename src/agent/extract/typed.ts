// Data for a zod schema, whose inferred type has to hold: a missing value is null or absent only where it allows that.

import { BrowserError } from '../../errors.js';
import { isRecord } from '../../text.js';
import type { z } from '../../zod.js';
import type { JsonSchema } from '../model/model.js';
import { breaksRules, INVALID_DATA } from './data.js';
import { branchesOf } from './schema.js';

const CONSTRAINTS = ['type', 'const', 'enum', '$ref', 'anyOf', 'oneOf', 'allOf'];

const isBlank = (value: unknown): boolean => value === null || (isRecord(value) && Object.values(value).every(isBlank));
const fieldOf = ({ properties, additionalProperties }: JsonSchema, key: string): unknown =>
  isRecord(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;

function takesNull(branch: JsonSchema): boolean {
  const listed = [branch.type, branch.const, branch.enum].flat();
  return listed.includes('null') || listed.includes(null) || !CONSTRAINTS.some((key) => key in branch);
}

/** Whether the record has the constants by which the members of a union are told apart. */
function isKindOf(record: Record<string, unknown>, branch: JsonSchema): boolean {
  return Object.entries(record).every(([key, value]) => {
    const field = fieldOf(branch, key);
    return value === null || !isRecord(field) || !('const' in field) || field.const === value;
  });
}

/** zod cannot be left to judge what is missing: a field that coerces would make it 0, false or "null". */
function withoutMissing(data: unknown, root: JsonSchema): unknown {
  const visit = (value: unknown, schemas: unknown[], path: string): unknown => {
    const branches = schemas.flatMap((schema) => branchesOf(schema, root));
    if (value === null && branches.length > 0 && !branches.some(takesNull)) {
      const advice = 'Make it nullable or optional if the page may lack it.';
      throw new BrowserError('FAILED', `${INVALID_DATA}. No value was found for ${path || 'the data'}. ${advice}`);
    }
    if (Array.isArray(value)) {
      const itemsAt = (at: number): unknown[] =>
        branches.map(({ prefixItems, items }) => (Array.isArray(prefixItems) && prefixItems[at]) || items);
      return value.map((item, at) => visit(item, itemsAt(at), `${path}[${at}]`));
    }
    if (!isRecord(value)) return value;
    const kinds = branches.filter((branch) => branch.type === 'object' && isKindOf(value, branch));
    const entries = Object.entries(value).flatMap(([key, field]) => {
      const own = kinds.map((kind) => fieldOf(kind, key));
      if (kinds.length > 0 && isBlank(field)) {
        if (own.some((schema) => branchesOf(schema, root).some(takesNull))) return [[key, null]];
        if (!kinds.every(({ required }) => Array.isArray(required) && required.includes(key))) return [];
      }
      return [[key, visit(field, own, path ? `${path}.${key}` : key)]];
    });
    return Object.fromEntries(entries);
  };
  return visit(data, [root], '');
}

/** `jsonSchema` describes what the zod schema takes in. */
export async function parseWithZod<Data>(
  schema: z.ZodType<Data>,
  jsonSchema: JsonSchema,
  data: unknown,
): Promise<Data> {
  const parsed = await schema.safeParseAsync(withoutMissing(data, jsonSchema));
  if (parsed.success) return parsed.data;
  throw breaksRules(parsed.error);
}
