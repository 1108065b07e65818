import { z } from '../../zod.js';
import type { Purpose } from '../injected/dom/find.js';
import type { Page } from '../page.js';
import type { Effects } from '../results.js';
import type { Turn } from '../turn.js';

export const MAX_TEXT_LENGTH = 1_000_000;

export const target = z.string().trim().min(1).describe('A ref (e12), a CSS selector, or text=Sign in');
export const flag = (about: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(about);
export const count = (about: string): z.ZodOptional<z.ZodInt> => z.int().positive().optional().describe(about);
export const words = (about: string): z.ZodOptional<z.ZodString> => z.string().min(1).optional().describe(about);
export const nothing = z.strictObject({});

export interface Offer<Field extends string = string> {
  /** The fields that are offered. A model pays for each of them on every request. */
  fields: readonly Field[];
  /** Only where the name does not say it all. */
  hint?: string;
}

/** All that is known of an action but how to do it. Commands, tools, library methods and flows derive from this. */
export interface ActionSpec<Field extends string = string, Args = unknown> {
  description: string;
  schema: z.ZodObject;
  /** Fields given by position on a command line or to a library method, in order. */
  positional?: readonly Field[];
  changesPage?: boolean;
  /** Fields that may hold a password. */
  secret?: readonly Field[];
  /** Fields that name local files. The caller makes them absolute and checks that they exist. */
  paths?: readonly Field[];
  /** Fields that hold a target. By default, those whose schema is `target`. */
  targets?: readonly Field[];
  /** Fields that hold an address to open. */
  addresses?: readonly Field[];
  /** It takes the tab elsewhere, and neither reads nor acts on the page that is open. */
  leavesPage?: boolean;
  /** Fields that the guard refuses from a model. */
  usersOnly?: readonly Field[];
  /** The permission without which no model may use it. */
  needs?: 'files' | 'scripts';
  /** Which kind of element a name in its target prefers. */
  purpose?: Purpose;
  /** It does not wait its turn: another caller's action may be what it waits for, or the page may be stuck. */
  unqueued?: boolean;
  despiteDialog?: boolean;
  /** It has nothing to read back, so the page's changes are the only sign that anything came of it. */
  unchecked?: boolean;
  /** Its message is a value. A command prints that alone on standard output, so that a script can capture it. */
  givesValue?: boolean;
  /** Offers it to the model of `run`. `unlisted` accepts a call without spending tokens on the tool. */
  model?: Offer<Field> | 'unlisted';
  /** Offers it to the model of `act`, with these arguments. */
  act?: string;
  /** Offers it to MCP clients. With a `group`, only if the user asks for that group, as with `moreFields`. */
  mcp?: Offer<Field> & { group?: string; moreFields?: Record<string, readonly Field[]> };
  /**
   * Regular expressions for its literal steps. `<field>` is any text and `<"field">` quoted text. A named group sets
   * that field: a flag if it matched, or a number, or one of the field's options.
   */
  phrases?: readonly string[];
  /** The literal step that one of `phrases` reads back. By default, the action's name. */
  write?(args: Args): string;
  /** For its command's help. The build makes a command of each action that has these. */
  examples?: readonly Args[];
}

export interface Outcome<Data = undefined> {
  message: string;
  data?: Data;
  /** Why what was read may not be all of it. */
  partial?: string;
  /** What the result shows of the page. By default, the changes if the action changes the page, else nothing. */
  look?: 'changes' | 'screen' | 'none';
}

interface Report {
  message: string;
  effects: Effects;
  url: string;
}

/** What an action gets that takes no turn on a page, and so works when the current one is frozen or gone. */
export interface TabScope extends Pick<Turn, 'pages' | 'deadline' | 'options'> {
  navigate(page: Page, url: string): Promise<Report>;
}

export interface Handlers<Args = unknown, Data = unknown> {
  targets: readonly string[];
  run?(turn: Turn, args: Args): Promise<Outcome<Data>>;
  runOnTabs?(scope: TabScope, args: Args): Promise<Report & { data: Data }>;
}

export type ActionDefinition = ActionSpec & Handlers;

type Handled<Spec extends ActionSpec, Data, Way extends keyof Handlers> = Required<
  Pick<Handlers<z.infer<Spec['schema']>, Data>, Way | 'targets'>
>;

interface Unhandled<Spec extends ActionSpec> {
  handle<Data = undefined>(run: Handled<Spec, Data, 'run'>['run']): Spec & Handled<Spec, Data, 'run'>;
  handleTabs<Data>(run: Handled<Spec, Data, 'runOnTabs'>['runOnTabs']): Spec & Handled<Spec, Data, 'runOnTabs'>;
}

/** `defineAction({ … }).handle(async (turn, args) => …)`. A family's file exports it under the action's name. */
export function defineAction<Schema extends z.ZodObject, const Positional extends readonly FieldOf<Schema>[] = []>(
  spec: ActionSpec<NoInfer<FieldOf<Schema>>, NoInfer<z.infer<Schema>>> & { schema: Schema; positional?: Positional },
): Unhandled<Omit<ActionSpec, 'schema' | 'positional'> & { schema: Schema; positional?: Positional }> {
  const targets = Object.entries(spec.schema.shape).flatMap(([field, schema]) =>
    (schema instanceof z.ZodOptional ? schema.unwrap() : schema) === target ? field : [],
  );
  return { handle: (run) => ({ targets, ...spec, run }), handleTabs: (runOnTabs) => ({ targets, ...spec, runOnTabs }) };
}

export interface FieldInfo {
  name: string;
  /** Of the value, or of each value if there may be several. */
  schema: z.ZodType;
  description?: string;
  required: boolean;
  multiple: boolean;
  options?: string[];
}

export function fieldsOf({ shape }: z.ZodObject): FieldInfo[] {
  return Object.entries<z.ZodType>(shape).map(([name, declared]) => {
    const value = (declared instanceof z.ZodOptional ? declared.unwrap() : declared) as z.ZodType;
    const list = (value instanceof z.ZodUnion ? value.options : [value]).find((each) => each instanceof z.ZodArray);
    const schema = (list?.element ?? value) as z.ZodType;
    return {
      name,
      schema,
      description: declared.description ?? value.description,
      required: value === declared,
      multiple: Boolean(list),
      options: schema instanceof z.ZodEnum ? schema.options.map(String) : undefined,
    };
  });
}

type FieldOf<Schema extends z.ZodObject> = keyof Schema['shape'] & string;
