import { BrowserError } from '../errors.js';
import { z } from '../zod.js';
import { DEVICE_NAMES } from './devices.js';
import { cookieSchema, storageStateSchema } from './storage-state.js';

/** Command arguments, model tools, MCP tools, batch steps and the reference all derive from this. */
export interface ActionDefinition<Schema extends z.ZodObject = z.ZodObject> {
  description: string;
  schema: Schema;
  /** Fields given by position on a command line, in order. The others are flags. */
  positional?: readonly string[];
  changesPage?: boolean;
  /** Fields that may hold a password. */
  secret?: readonly string[];
  /** Fields that name local files. The caller makes them absolute and checks that they exist. */
  paths?: readonly string[];
}

const MAX_TEXT_LENGTH = 1_000_000;

const target = z.string().trim().min(1).describe('A ref (e12), a CSS selector, or text=Sign in');
const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);
const count = (description: string): z.ZodOptional<z.ZodInt> => z.int().positive().optional().describe(description);
const words = (description: string): z.ZodOptional<z.ZodString> => z.string().min(1).optional().describe(description);
const nothing = z.strictObject({});

export const ACTIONS = {
  navigate: {
    description: 'Open a URL',
    schema: z.strictObject({ url: z.string().trim().min(1).describe('The address to open') }),
    positional: ['url'],
    changesPage: true,
  },
  back: { description: 'Go back one page', schema: nothing, changesPage: true },
  forward: { description: 'Go forward one page', schema: nothing, changesPage: true },
  refresh: { description: 'Reload the page', schema: nothing, changesPage: true },
  snapshot: {
    description: "Show the page's text and its controls, with refs",
    schema: z.strictObject({
      full: flag('The whole page, with no token budget'),
      scope: target.optional().describe('Only this element'),
      find: words('Only the lines with this text, anywhere on the page'),
      outline: flag('Only headings, each with a ref to use as a scope'),
      diff: flag('Only what changed since the last look'),
      interactive: flag('Only controls'),
      images: flag('Give images refs too'),
      budget: count('Token budget (default 4000)'),
    }),
  },
  click: {
    description: 'Click an element or a position',
    schema: z
      .strictObject({
        target: target.optional(),
        double: flag('Double-click'),
        right: flag('Use the right button'),
        modifiers: z
          .array(z.enum(['Alt', 'Control', 'Meta', 'Shift']))
          .optional()
          .describe('Keys to hold'),
        x: z.number().nonnegative().optional().describe("Pixels from the viewport's left edge, or the target's"),
        y: z.number().nonnegative().optional().describe("Pixels from the viewport's top edge, or the target's"),
      })
      .refine(({ x, y }) => (x === undefined) === (y === undefined), 'give both x and y')
      .refine(({ target, x }) => target !== undefined || x !== undefined, 'give a target, or x and y'),
    positional: ['target'],
    changesPage: true,
  },
  type: {
    description: "Replace a field's content",
    schema: z.strictObject({
      target,
      text: z.string().max(MAX_TEXT_LENGTH).describe('The new content'),
      submit: flag('Press Enter afterwards'),
    }),
    positional: ['target', 'text'],
    changesPage: true,
    secret: ['text'],
  },
  select: {
    description: 'Pick from a dropdown or an autocomplete',
    schema: z.strictObject({
      target,
      option: z.union([z.string(), z.array(z.string()).min(1)]).describe("The option's text"),
    }),
    positional: ['target', 'option'],
    changesPage: true,
  },
  check: {
    description: 'Tick a checkbox, radio or switch',
    schema: z.strictObject({ target }),
    positional: ['target'],
    changesPage: true,
  },
  uncheck: {
    description: 'Untick a checkbox or switch',
    schema: z.strictObject({ target }),
    positional: ['target'],
    changesPage: true,
  },
  hover: {
    description: 'Move the mouse over an element',
    schema: z.strictObject({ target }),
    positional: ['target'],
    changesPage: true,
  },
  press: {
    description: 'Press a key or chord',
    schema: z.strictObject({
      key: z.string().min(1).describe('Such as Enter, Escape or Control+A'),
      target: target.optional().describe('Focus this element first'),
    }),
    positional: ['key', 'target'],
    changesPage: true,
  },
  scroll: {
    description: 'Scroll the page, or the pane that holds a target',
    schema: z.strictObject({
      direction: z.enum(['down', 'up', 'left', 'right', 'top', 'bottom']).describe('Where to'),
      target: target.optional(),
      pixels: count('How far (default: most of a screen)'),
    }),
    positional: ['direction', 'target'],
    changesPage: true,
  },
  drag: {
    description: 'Drag one element onto another',
    schema: z.strictObject({ from: target, to: target }),
    positional: ['from', 'to'],
    changesPage: true,
  },
  upload: {
    description: 'Give files to a file input, or to the button that asks for them',
    schema: z.strictObject({ target, files: z.array(z.string().min(1)).min(1).describe('Paths of the files') }),
    positional: ['target', 'files'],
    changesPage: true,
    paths: ['files'],
  },
  dialog: {
    description: 'Answer an open confirm or prompt',
    schema: z.strictObject({
      response: z.enum(['accept', 'dismiss']).describe('How to answer'),
      text: z.string().optional().describe("A prompt's answer"),
    }),
    positional: ['response', 'text'],
    changesPage: true,
    secret: ['text'],
  },
  wait: {
    description: 'Wait for text, a target, its absence or a URL',
    schema: z
      .strictObject({
        target: target.optional(),
        text: words('Wait until the page shows this text'),
        gone: flag('Wait until the target or text is gone instead'),
        url: words('Wait until the URL contains this; * matches anything'),
        seconds: z.number().positive().max(3600).optional().describe('Just wait this long'),
      })
      .refine(
        ({ target, text, url, seconds }) => [target, text, url, seconds].filter((it) => it !== undefined).length <= 1,
        'wait for one thing: a target, text, a URL or seconds',
      )
      .refine(({ gone, target, text }) => !gone || Boolean(target ?? text), 'gone needs a target or text'),
    positional: ['target'],
  },
  js: {
    description: 'Run JavaScript in the page and show its value; promises are awaited',
    schema: z.strictObject({ code: z.string().min(1).max(MAX_TEXT_LENGTH).describe('The code to run') }),
    positional: ['code'],
    changesPage: true,
  },
  screenshot: {
    description: 'Take a screenshot',
    schema: z.strictObject({
      target: target.optional().describe('Only this element'),
      fullPage: flag('The whole page, not just the viewport'),
      format: z.enum(['png', 'jpeg']).optional().describe('Image format (default png)'),
      labels: flag('Mark each control with its ref'),
      maxSize: count('Scale down to fit this many pixels each way'),
    }),
    positional: ['target'],
  },
  pdf: {
    description: 'Print the page as a PDF',
    schema: z.strictObject({ landscape: flag('Landscape pages') }),
  },
  content: {
    description: "Read the page's text",
    schema: z.strictObject({
      target: target.optional().describe('Only this element'),
      limit: count('At most this many characters (default: all)'),
      offset: z.int().nonnegative().optional().describe('Skip this many characters'),
    }),
  },
  dom: {
    description: 'Show the DOM tree',
    schema: z.strictObject({ depth: count('Levels to show (default 4)') }),
  },
  console: {
    description: 'Show what the page has logged',
    schema: z.strictObject({
      seconds: z.number().nonnegative().max(3600).optional().describe('Also listen this long for more'),
      clear: flag('Empty the log afterwards'),
    }),
  },
  network: {
    description: "List the page's requests, or show one response body",
    schema: z.strictObject({
      failed: flag('Only failures and HTTP errors'),
      filter: words('Only URLs that contain this'),
      body: count('Show the body of the request with this number'),
      clear: flag('Empty the list afterwards'),
    }),
  },
  cookies: {
    description: "List, set or clear the current site's cookies",
    schema: z.strictObject({
      all: flag('Every site, not just the current one'),
      set: z.array(cookieSchema).optional().describe('Cookies to set'),
      clear: flag('Delete them'),
    }),
    secret: ['set'],
  },
  saveState: { description: "Get the login state in Playwright's storageState format", schema: nothing },
  loadState: {
    description: "Load login state in Playwright's storageState format",
    schema: z.strictObject({ state: storageStateSchema }),
    secret: ['state'],
  },
  viewport: {
    description: 'Set the viewport, or emulate a device',
    schema: z
      .strictObject({
        width: z.int().min(50).max(10_000).optional().describe('Width in pixels'),
        height: z.int().min(50).max(10_000).optional().describe('Height in pixels'),
        device: z.enum(DEVICE_NAMES).optional().describe('A device to emulate'),
      })
      .refine(({ width, height, device }) => Boolean(device) !== Boolean(width && height), 'give a size or a device'),
    positional: ['width', 'height'],
    changesPage: true,
  },
  tabs: {
    description: 'List tabs, or open, close or switch to one',
    schema: z.strictObject({
      new: words('Open this URL in a new tab'),
      close: words('Close the tab with this id or URL'),
      focus: words('Switch to the tab with this id or URL'),
    }),
    changesPage: true,
  },
  inspect: {
    description: 'Describe the one element that a target means',
    schema: z.strictObject({
      target,
      purpose: z
        .enum(['click', 'type', 'select', 'check', 'upload'])
        .optional()
        .describe('Match a name as this action would'),
    }),
    positional: ['target'],
  },
  elements: {
    description: 'Describe several elements: the given refs, or every control',
    schema: z.strictObject({ refs: z.array(z.string()).optional().describe('The refs to describe') }),
    positional: ['refs'],
  },
} as const satisfies Record<string, ActionDefinition>;

export type ActionName = keyof typeof ACTIONS;
export type ActionArgs<Name extends ActionName> = z.infer<(typeof ACTIONS)[Name]['schema']>;
type ArgsOrNone<Args> = string extends keyof Args ? unknown : Args;
export type Action<Name extends ActionName = ActionName> = {
  [Each in Name]: { action: Each } & ArgsOrNone<ActionArgs<Each>>;
}[Name];

export function isActionName(name: unknown): name is ActionName {
  return typeof name === 'string' && Object.hasOwn(ACTIONS, name);
}

export function definitionOf(name: ActionName): ActionDefinition {
  return ACTIONS[name];
}

function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'it is missing';
  if (issue.input === '') return 'it is empty';
  if (issue.code === 'too_small') return `it must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
  if (issue.code === 'too_big') return `the limit is ${issue.maximum}`;
  return undefined;
}

/** Checks an action from outside: a command line, a model, a socket. */
export function parseAction(input: { action: unknown }): Action {
  const { action, ...args } = input;
  if (!isActionName(action)) {
    throw new BrowserError(
      'INVALID_INPUT',
      `Unknown action: ${action}. Use one of ${Object.keys(ACTIONS).join(', ')}.`,
    );
  }
  const parsed = definitionOf(action).schema.safeParse(args, { error: plainWords });
  if (parsed.success) return { action, ...parsed.data } as Action;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new BrowserError('INVALID_INPUT', `Cannot ${action}: ${faults.join('; ')}.`);
}
