import { refuseInput } from '../../errors.js';
import type { Permissions } from '../../guard/permissions.js';
import type { Offer } from '../../page/actions/define.js';
import { type ActionDefinition, definitionOf, isActionName, listActions, parseAction } from '../../page/actions.js';
import { clip, isRecord } from '../../text.js';
import { z } from '../../zod.js';
import { branchesOf } from '../extract/schema.js';
import type { JsonSchema, ToolCall, ToolSpec } from '../model/model.js';
import { parseLenientJson } from '../model/plain-json.js';
import { describeFaults } from '../questions/schema-faults.js';
import type { DataShape } from './data-shape.js';
import type { Done, LiteralStep } from './events.js';
import type { Repetition } from './repeat.js';

const MAX_REPEATED_ACTIONS = 20;
const MAX_REPEATED_ITEMS = 500;
const MAX_SCHEMA_DEPTH = 6;

const HANDOVER = z.object({ reason: z.string().min(1) });
const DONE = z.object({ success: z.boolean(), answer: z.string(), data: z.unknown().optional() });
const REPEAT = z.object({
  actions: z
    .array(z.looseObject({ action: z.string() }))
    .min(1)
    .max(MAX_REPEATED_ACTIONS),
  items: z.array(z.unknown()).max(MAX_REPEATED_ITEMS).optional(),
  times: z.int().positive().max(MAX_REPEATED_ITEMS).optional(),
});
/** The names that a custom tool cannot have, beside those of the page actions. */
export const OWN_TOOL_NAMES = ['handover', 'done', 'repeat', 'note', 'rows', 'extract', 'read'];

/** A schema in only the keywords that every provider takes. The value is checked against the whole schema later. */
export function terse(schema: JsonSchema, root = schema, depth = 0): JsonSchema {
  const branches = depth > MAX_SCHEMA_DEPTH ? [] : branchesOf(schema, root);
  const {
    type = 'string',
    enum: values,
    items,
    properties,
  } = branches.find((each) => each.type && each.type !== 'null') ?? {};
  const inner = (child: unknown): JsonSchema => terse(isRecord(child) ? child : {}, root, depth + 1);
  const main = [type].flat().find((each) => each !== 'null');
  return {
    type: main,
    enum: values,
    items: main === 'array' ? inner(items) : undefined,
    properties: properties && Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, inner(each)])),
  };
}

export function toolFor(name: string, schema: z.ZodObject, { fields, hint: description }: Partial<Offer>): ToolSpec {
  const { properties = {}, required } = z.toJSONSchema(schema);
  const offered = (fields ?? Object.keys(properties)).map((field) => [field, terse(properties[field] as JsonSchema)]);
  return { name, description, parameters: { type: 'object', properties: Object.fromEntries(offered), required } };
}

/** Whether the user has granted what the action needs. */
export function isGranted({ needs }: ActionDefinition, { files = {}, allowScripts }: Permissions): boolean {
  return !needs || (needs === 'files' ? Object.keys(files).length > 0 : Boolean(allowScripts));
}

export function toolsFor(permissions: Permissions): ToolSpec[] {
  const actions = listActions().flatMap(([name, each]) =>
    typeof each.model === 'object' && isGranted(each, permissions) ? toolFor(name, each.schema, each.model) : [],
  );
  return [
    ...actions,
    toolFor('handover', HANDOVER, { hint: 'Ask the user to log in, enter a code or solve a CAPTCHA' }),
  ];
}

export function repeatTool(): ToolSpec {
  const fields = ['action', 'target', 'text', 'url', 'option', 'key', 'response', 'find'];
  const action = z.object(Object.fromEntries(fields.map((field) => [field, z.string()])));
  const hint =
    'Run the same actions for each of many items, which they write as {{item}}, or {{field}} of a JSON item. ' +
    'Name targets, not refs. End with wait for text to check each item, or snapshot or content to read it';
  return toolFor('repeat', REPEAT.extend({ actions: z.array(action), items: z.array(z.string()).optional() }), {
    hint,
  });
}

/** Data that is a list goes through `rows`, so `done` does not offer it. */
export function doneTool(shape: DataShape | undefined): ToolSpec {
  const tool = toolFor('done', DONE, { fields: ['success', 'answer'] });
  if (!shape || shape.row) return tool;
  const properties = { ...(tool.parameters.properties as object), data: terse(shape.schema) };
  return { ...tool, parameters: { ...tool.parameters, properties } };
}

/** Models fill unused fields with null or nothing, and get quoting wrong. Neither changes what they meant. */
export function tidy(args: Record<string, unknown>, schema: z.ZodObject): Record<string, unknown> {
  const entries = Object.entries(args).flatMap(([field, value]) => {
    const fits = (candidate: unknown): boolean => schema.shape[field]?.safeParse(candidate).success ?? false;
    const isBlank = value === '' || value === 0 || (Array.isArray(value) && value.length === 0);
    if (fits(value)) return [[field, value]];
    if (value === null || (fits(undefined) && isBlank)) return [];
    const recast =
      typeof value === 'number' ? String(value) : typeof value === 'string' ? parseLenientJson(value) : value;
    return [[field, fits(recast) ? recast : value]];
  });
  return Object.fromEntries(entries);
}

export function argumentsOf({ name, arguments: text }: ToolCall): Record<string, unknown> {
  const args = text.trim() ? parseLenientJson(text) : {};
  return isRecord(args)
    ? args
    : refuseInput(`The arguments of ${name} are not a complete JSON object: ${clip(text, 200)}`);
}

export function readArguments<Schema extends z.ZodObject>(
  name: string,
  args: Record<string, unknown>,
  schema: Schema,
): z.infer<Schema> {
  const { data, error } = schema.safeParse(tidy(args, schema));
  return error ? refuseInput(`The arguments of ${name} are wrong.\n${describeFaults(error)}`) : data;
}

function pageActionOf(name: string, args: Record<string, unknown>): LiteralStep {
  if (!isActionName(name) || !definitionOf(name).model) refuseInput(`There is no tool named ${clip(name, 50)}.`);
  return parseAction({ ...tidy(args, definitionOf(name).schema), action: name });
}

/** Checks a model's call. Throws what the model should be told. */
export function actionOf(call: ToolCall): LiteralStep | Done {
  const [{ name }, args] = [call, argumentsOf(call)];
  if (name === 'handover') return { action: name, ...readArguments(name, args, HANDOVER) };
  if (name !== 'done') return pageActionOf(name, args);
  const answer = typeof args.answer === 'object' && args.answer ? JSON.stringify(args.answer) : args.answer;
  const data = typeof args.data === 'string' ? (parseLenientJson(args.data) ?? args.data) : (args.data ?? undefined);
  return { action: name, ...readArguments(name, { ...args, answer: answer ?? (data ? '' : answer), data }, DONE) };
}

export function repetitionOf(call: ToolCall): Repetition {
  const { actions, items, times = 0 } = readArguments(call.name, argumentsOf(call), REPEAT);
  if (!items?.length && !times) refuseInput('repeat needs items or times.');
  return {
    // A model may fill in every field that is listed, and so those of the other actions too.
    actions: actions.map(({ action, ...args }) =>
      pageActionOf(
        action,
        Object.fromEntries(
          Object.entries(args).filter(([field, value]) => value || (action === 'type' && field === 'text')),
        ),
      ),
    ),
    items: items?.length ? items : Array.from({ length: times }, (_, index) => index + 1),
  };
}
