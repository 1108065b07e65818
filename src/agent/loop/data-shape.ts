// The data that a run must give, as a whole or row by row.
import { refuseInput } from '../../errors.js';
import { isRecord } from '../../text.js';
import { z } from '../../zod.js';
import { complete, isEmpty, type Sources } from '../extract/data.js';
import { isJsonSchema, isZod, shapeOf, withNulls } from '../extract/schema.js';
import { parseWithZod } from '../extract/typed.js';
import type { JsonSchema } from '../model/model.js';

export interface DataShape {
  /** Of the whole. */
  schema: JsonSchema;
  /** Of one row, if the whole is a list. */
  row?: JsonSchema;
  /** These give a model's value as it will be kept, or throw what is wrong with it. */
  checkRows(rows: unknown[], sources: Sources): Promise<unknown[]>;
  check(data: unknown, sources: Sources): Promise<unknown>;
}

const ANY_ADDRESS: Sources = { urls: new Map(), has: () => true };

/** `given` is fields and their types, a JSON Schema or a zod schema. With `asList`, it may describe one row. */
export function dataShapeOf(given: unknown, asList: boolean): DataShape {
  const shape = shapeOf(given, asList);
  const { $defs, items } = shape.schema;
  const schema = shape.either ? { ...(items as JsonSchema), $defs } : shape.schema;
  const row = schema.type === 'array' ? { ...(isRecord(items) ? items : {}), $defs } : undefined;
  // Fields with only a type may be missing from a page. A schema says for itself what is required.
  const isLoose = !isZod(given) && !isJsonSchema(given);
  const checkerFor =
    (part: JsonSchema, own?: z.ZodType) =>
    (data: unknown, sources: Sources): Promise<unknown> => {
      const rules = isLoose ? withNulls(part) : part;
      return parseWithZod(own ?? z.fromJSONSchema(rules), rules, complete(data, part, sources));
    };
  const checkList = checkerFor({ type: 'array', items, $defs });
  const checkWhole = checkerFor(schema, isZod(given) && !asList ? given : undefined);
  return {
    schema,
    row,
    async checkRows(rows, sources) {
      if (rows.some(isEmpty)) refuseInput('A row is empty. Leave it out.');
      return (await checkList(rows, sources)) as unknown[];
    },
    async check(data, sources) {
      if (data === undefined || (!row && isEmpty(data))) refuseInput('data is missing.');
      return checkWhole(data, row ? ANY_ADDRESS : sources);
    },
  };
}
