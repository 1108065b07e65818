import { BrowserError } from '../../errors.js';
import { type ActionName, definitionOf, parseAction } from '../../page/actions.js';
import { clip, isRecord } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema, ToolCall, ToolSpec } from '../model/model.js';
import { parseLenientJson } from '../model/plain-json.js';
import type { StepAction } from './events.js';
import type { Permissions } from './options.js';

interface Offer {
  /** The fields that the model is told of. Every token here is paid for on each request. */
  fields: string[];
  /** Only where the name does not say it all. */
  description?: string;
}

const OFFERS: Partial<Record<ActionName, Offer>> = {
  navigate: { fields: ['url'] },
  back: { fields: [] },
  click: { fields: ['target', 'double', 'right', 'x', 'y'], description: 'A target, or x,y on a screenshot' },
  type: { fields: ['target', 'text', 'submit'], description: "Replace a field's text; submit presses Enter" },
  select: { fields: ['target', 'option'], description: 'Pick from any dropdown' },
  check: { fields: ['target'] },
  uncheck: { fields: ['target'] },
  hover: { fields: ['target'] },
  press: { fields: ['key'], description: 'Such as Escape or Control+A' },
  scroll: { fields: ['direction', 'target'] },
  drag: { fields: ['from', 'to'] },
  dialog: { fields: ['response', 'text'] },
  wait: { fields: ['text', 'gone', 'seconds'] },
  snapshot: { fields: ['find', 'scope'], description: 'See the page again; find searches all of it' },
  content: { fields: ['offset'], description: "Read the page's whole text" },
  screenshot: { fields: [] },
  tabs: { fields: ['focus', 'close'] },
  upload: { fields: ['target', 'files'] },
  js: { fields: ['code'], description: 'Run JavaScript in the page' },
};
/** Harmless, but not worth their tokens. Cookies, login state and network logs are never the model's. */
const UNLISTED = ['forward', 'refresh'];

const OWN_TOOLS = {
  handover: {
    description: 'Ask the user to log in, enter a code or solve a CAPTCHA',
    schema: z.object({ reason: z.string().min(1) }),
  },
  done: { description: undefined, schema: z.object({ success: z.boolean(), answer: z.string() }) },
};

function terse(schema: JsonSchema): JsonSchema {
  const { type, enum: values, items } = (schema.anyOf as JsonSchema[] | undefined)?.[0] ?? schema;
  return { type, enum: values, items: items && terse(items as JsonSchema) };
}

export function toolFor(name: string, schema: z.ZodObject, { fields, description }: Partial<Offer>): ToolSpec {
  const { properties = {}, required } = z.toJSONSchema(schema);
  const offered = (fields ?? Object.keys(properties)).map((field) => [field, terse(properties[field] as JsonSchema)]);
  return { name, description, parameters: { type: 'object', properties: Object.fromEntries(offered), required } };
}

let allTools: ToolSpec[] | undefined;

export function toolsFor({ files = {}, allowScripts }: Permissions): ToolSpec[] {
  const withheld = [Object.keys(files).length === 0 && 'upload', !allowScripts && 'js'];
  allTools ??= [
    ...Object.entries(OFFERS).map(([name, offer]) => toolFor(name, definitionOf(name as ActionName).schema, offer)),
    ...Object.entries(OWN_TOOLS).map(([name, { schema, description }]) => toolFor(name, schema, { description })),
  ];
  return allTools.filter(({ name }) => !withheld.includes(name));
}

function invalid(message: string): never {
  throw new BrowserError('INVALID_INPUT', message);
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
  if (!isRecord(args)) invalid(`The arguments of ${name} are not a complete JSON object: ${clip(text, 200)}`);
  if (name === 'done' || name === 'handover') {
    const { schema } = OWN_TOOLS[name];
    const answer = typeof args.answer === 'object' && args.answer ? { answer: JSON.stringify(args.answer) } : {};
    const parsed = schema.safeParse(tidy({ ...args, ...answer }, schema));
    if (!parsed.success) invalid(`${name} needs ${Object.keys(schema.shape).join(' and ')}.`);
    return { action: name, ...parsed.data } as StepAction;
  }
  if (!Object.hasOwn(OFFERS, name) && !UNLISTED.includes(name)) invalid(`There is no tool named ${clip(name, 50)}.`);
  return parseAction({ ...tidy(args, definitionOf(name as ActionName).schema), action: name });
}
