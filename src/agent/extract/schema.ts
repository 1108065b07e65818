// The shapes that a caller can ask for, as one JSON Schema, and the looser one that the model answers in.

import { messageOf, refuseInput } from '../../errors.js';
import { clip, isRecord } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema } from '../model/model.js';
import { isDeeperThan } from '../questions/structured.js';

const MAX_EXTRACT_SCHEMA_DEPTH = 20;
const MAX_EXTRACT_SCHEMA_LENGTH = 20_000;
const MAX_BRANCH_DEPTH = 8;

const FIELD_TYPES: Record<string, JsonSchema> = {
  string: { type: 'string' },
  number: { type: 'number' },
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
  url: { type: 'string', format: 'uri' },
};
const BRANCHES = ['anyOf', 'oneOf', 'allOf'];
/** These can be judged only of the whole result, or of a URL once it has replaced its ref. */
const LATE_RULES = ['minItems', 'maxItems', 'minProperties', 'uniqueItems', 'minLength', 'pattern'];

export interface Shape {
  /** Of the whole result. With `either`, of the list that holds one record or many. */
  schema: JsonSchema;
  /** Whether the instruction decides between one record and a list. */
  either: boolean;
  /** The records' fields are the model's to name. */
  free: boolean;
}

export function mapValues(record: object, change: (value: unknown, key: string) => unknown): JsonSchema {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** `{"type": "string"}` is a record with a field named type. */
export function isJsonSchema(given: unknown): given is JsonSchema {
  if (!isRecord(given)) return false;
  const hasBranches = BRANCHES.some((key) => Array.isArray(given[key]));
  return '$schema' in given || '$ref' in given || hasBranches || given.type === 'object' || given.type === 'array';
}

function fromFields(given: unknown, path: string): JsonSchema {
  if (Array.isArray(given) && given.length === 1) return { type: 'array', items: fromFields(given[0], path) };
  if (isRecord(given) && Object.keys(given).length > 0) {
    const properties = mapValues(given, (value, key) => fromFields(value, path ? `${path}.${key}` : key));
    return { type: 'object', properties, additionalProperties: false };
  }
  const name = typeof given === 'string' ? given.trim().toLowerCase() : '';
  const type = name.replace(/\[\]$/, '');
  if (Object.hasOwn(FIELD_TYPES, type)) {
    return type === name ? { ...FIELD_TYPES[type] } : { type: 'array', items: FIELD_TYPES[type] };
  }
  return refuseInput(
    `${path ? `The schema's field ${JSON.stringify(clip(path, 80))}` : 'The schema'} is ${clip(JSON.stringify(given), 80)}. ` +
      `Give each field one of the types ${Object.keys(FIELD_TYPES).join(', ')}, such as {"price": "number"}.`,
  );
}

/** A schema with `change` applied to each schema directly inside it. */
function mapChildren(schema: JsonSchema, change: (child: JsonSchema, key: string) => JsonSchema): JsonSchema {
  return mapValues(schema, (value, key) => {
    const changed = (child: unknown): unknown => (isRecord(child) ? change(child, key) : child);
    if (key === 'properties' || key === '$defs') return isRecord(value) ? mapValues(value, changed) : value;
    if (![...BRANCHES, 'items', 'prefixItems', 'additionalProperties'].includes(key)) return value;
    return Array.isArray(value) ? value.map(changed) : changed(value);
  });
}

/** Moves all that is referred to under `$defs`, so that the schema still works inside another. */
function selfContained({ $schema: _, $id: __, definitions, ...rest }: JsonSchema): JsonSchema {
  let refersToRoot = false;
  const repoint = (schema: JsonSchema): JsonSchema => {
    if (typeof schema.$ref !== 'string') return mapChildren(schema, repoint);
    refersToRoot ||= schema.$ref === '#';
    return { ...schema, $ref: schema.$ref.replace(/^#$/, '#/$defs/_root').replace('#/definitions/', '#/$defs/') };
  };
  const { $defs, ...root } = repoint({ ...rest, $defs: rest.$defs ?? definitions });
  const defs: JsonSchema = { ...($defs as object), ...(refersToRoot ? { _root: root } : {}) };
  return Object.keys(defs).length > 0 ? { ...(referent(root, defs) ?? root), $defs: defs } : root;
}

function referent(schema: JsonSchema, defs: unknown): JsonSchema | undefined {
  const found = typeof schema.$ref === 'string' && isRecord(defs) && defs[schema.$ref.replace('#/$defs/', '')];
  return isRecord(found) ? found : undefined;
}

/** A schema, and each that it refers to or offers as an alternative. */
export function branchesOf(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  if (!isRecord(schema) || depth > MAX_BRANCH_DEPTH) return [];
  const inner = [referent(schema, root.$defs), ...BRANCHES.map((key) => schema[key])].flat();
  return [schema, ...inner.flatMap((each) => branchesOf(each, root, depth + 1))];
}

function orNull(schema: JsonSchema): JsonSchema {
  const isPlain = typeof schema.type === 'string' && !('enum' in schema || 'const' in schema);
  if (!isPlain) return { anyOf: [schema, { type: 'null' }] };
  return schema.type === 'null' ? schema : { ...schema, type: [schema.type, 'null'] };
}

/** Any field may be missing from a page. A default would stand in for it, and so be invented. */
export function withNulls({ required: _, default: __, ...schema }: JsonSchema): JsonSchema {
  const loosened = mapChildren(schema, (child, key) =>
    key === 'properties' || key === 'additionalProperties' ? orNull(withNulls(child)) : withNulls(child),
  );
  // With every field optional, a value fits more than one of the alternatives.
  const { oneOf, ...rest } = loosened;
  return oneOf ? { ...rest, anyOf: oneOf } : loosened;
}

export function isUrlSchema({ format }: JsonSchema): boolean {
  return typeof format === 'string' && /^(?:uri|url|iri)/.test(format);
}

/** The items of the outermost lists say where they begin, so that overlapping chunks give each one once. */
function forChunk(schema: JsonSchema, cite: boolean): JsonSchema {
  const early = Object.entries(schema).filter(
    ([key]) => !LATE_RULES.includes(key) && !(key === 'format' && isUrlSchema(schema)),
  );
  const note = isUrlSchema(schema) ? { description: `${schema.description ?? ''} (a URL)`.trim() } : {};
  return mapChildren({ ...Object.fromEntries(early), ...note }, (child, key) => {
    if (key !== 'items' || !cite || Array.isArray(schema.items)) return forChunk(child, cite && key !== '$defs');
    const properties = { _line: { type: 'integer' }, _value: forChunk(child, false) };
    return { type: 'object', properties, required: ['_line', '_value'] };
  });
}

/** The schema of a reply that has the data for one chunk beside other fields, all of them required. */
export function replySchema(schema: JsonSchema, before: JsonSchema, after: JsonSchema): JsonSchema {
  const { $defs, ...data } = forChunk(withNulls(schema), true);
  const properties = { ...before, data: orNull(data), ...after };
  return { type: 'object', properties, required: Object.keys(properties), $defs };
}

function checked(given: unknown): JsonSchema {
  if (isDeeperThan(MAX_EXTRACT_SCHEMA_DEPTH, given)) {
    refuseInput(`The schema is nested more than ${MAX_EXTRACT_SCHEMA_DEPTH} deep. Flatten it.`);
  }
  if (JSON.stringify(given).length > MAX_EXTRACT_SCHEMA_LENGTH) {
    refuseInput(`The schema is longer than ${MAX_EXTRACT_SCHEMA_LENGTH} characters. Ask for fewer fields at a time.`);
  }
  const schema = isJsonSchema(given) ? selfContained(given) : fromFields(given, '');
  try {
    z.fromJSONSchema(withNulls(schema));
    return schema;
  } catch (error) {
    return refuseInput(`The JSON Schema cannot be used: ${messageOf(error)}`);
  }
}

export function isZod(given: unknown): given is z.ZodType {
  return isRecord(given) && '_zod' in given;
}

function fromZod(schema: z.ZodType): JsonSchema {
  try {
    return z.toJSONSchema(schema, { io: 'input' });
  } catch (error) {
    return refuseInput(`The zod schema cannot be used: ${messageOf(error)}. Use only types that JSON has.`);
  }
}

/** `list` asks for a list of whatever the schema describes. */
export function shapeOf(given: unknown, list: boolean): Shape {
  if (given === undefined) {
    const record = { type: 'object', additionalProperties: true };
    return { schema: { type: 'array', items: record }, either: !list, free: true };
  }
  if (isRecord(given) && '_def' in given && !isZod(given)) refuseInput('That is a zod 3 schema. Use zod 4.');
  if (!isZod(given) && Object.values(given ?? {}).some(isZod))
    refuseInput('Wrap the zod fields in z.object() or z.array().');
  const { $defs, ...schema } = checked(isZod(given) ? fromZod(given) : given);
  const either = !list && isRecord(given) && !isZod(given) && !isJsonSchema(given);
  const isWrapped = either || (list && schema.type !== 'array');
  return { schema: { ...(isWrapped ? { type: 'array', items: schema } : schema), $defs }, either, free: false };
}
