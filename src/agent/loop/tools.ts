import { refuseInput } from '../../errors.js';
import type { Permissions } from '../../guard/permissions.js';
import type { Offer } from '../../page/actions/define.js';
import { type ActionDefinition, definitionOf, isActionName, listActions, parseAction } from '../../page/actions.js';
import { clip, isRecord } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema, ToolCall, ToolSpec } from '../model/model.js';
import { parseLenientJson } from '../model/plain-json.js';
import type { StepAction } from './events.js';

const OWN_TOOLS = {
  handover: {
    hint: 'Ask the user to log in, enter a code or solve a CAPTCHA',
    schema: z.object({ reason: z.string().min(1) }),
  },
  done: { hint: undefined, schema: z.object({ success: z.boolean(), answer: z.string() }) },
};

function terse(schema: JsonSchema): JsonSchema {
  const { type, enum: values, items } = (schema.anyOf as JsonSchema[] | undefined)?.[0] ?? schema;
  return { type, enum: values, items: items && terse(items as JsonSchema) };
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
  const own = Object.entries(OWN_TOOLS).map(([name, { schema, hint }]) => toolFor(name, schema, { hint }));
  return [...actions, ...own];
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

/** Checks a model's call. Throws what the model should be told. */
export function actionOf({ name, arguments: text }: ToolCall): StepAction {
  const args = text.trim() ? parseLenientJson(text) : {};
  if (!isRecord(args)) refuseInput(`The arguments of ${name} are not a complete JSON object: ${clip(text, 200)}`);
  if (name === 'done' || name === 'handover') {
    const { schema } = OWN_TOOLS[name];
    const answer = typeof args.answer === 'object' && args.answer ? { answer: JSON.stringify(args.answer) } : {};
    const parsed = schema.safeParse(tidy({ ...args, ...answer }, schema));
    if (!parsed.success) refuseInput(`${name} needs ${Object.keys(schema.shape).join(' and ')}.`);
    return { action: name, ...parsed.data } as StepAction;
  }
  if (!isActionName(name) || !definitionOf(name).model) refuseInput(`There is no tool named ${clip(name, 50)}.`);
  return parseAction({ ...tidy(args, definitionOf(name).schema), action: name });
}
