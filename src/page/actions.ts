import { BrowserError } from '../errors.js';
import type { z } from '../zod.js';
import * as checking from './actions/checking.js';
import * as debugging from './actions/debugging.js';
import type { ActionDefinition, Handlers } from './actions/define.js';
import { drag } from './actions/drag.js';
import * as inspecting from './actions/inspecting.js';
import * as logins from './actions/logins.js';
import * as navigation from './actions/navigation.js';
import * as pictures from './actions/pictures.js';
import * as pointer from './actions/pointer.js';
import { scroll } from './actions/scroll.js';
import * as selecting from './actions/selecting.js';
import * as snapshot from './actions/snapshot.js';
import * as survey from './actions/survey.js';
import * as tables from './actions/tables.js';
import * as tabs from './actions/tabs.js';
import * as traffic from './actions/traffic.js';
import * as typing from './actions/typing.js';
import * as upload from './actions/upload.js';
import * as waiting from './actions/waiting.js';

const exported = {
  ...navigation,
  ...snapshot,
  ...tables,
  ...pointer,
  drag,
  scroll,
  ...typing,
  ...selecting,
  ...checking,
  ...upload,
  ...waiting,
  ...pictures,
  ...tabs,
  ...debugging,
  ...logins,
  ...inspecting,
  ...survey,
  ...traffic,
};

type Exported = typeof exported;
/** A family's file may export helpers too. */
export type Actions = {
  [Name in keyof Exported as Exported[Name] extends { schema: object } ? Name : never]: Exported[Name];
};

const definitions = new Map(
  Object.entries(exported).filter(([, each]) => typeof each === 'object' && 'schema' in each) as [
    ActionName,
    ActionDefinition,
  ][],
);

export type { ActionDefinition };
export type ActionName = keyof Actions;
export type ActionArgs<Name extends ActionName> = z.infer<Actions[Name]['schema']>;
export type ActionData<Name extends ActionName> = {
  [Each in Name]: Actions[Each] extends Handlers<never, infer Data> ? Data : never;
}[Name];
type ArgsOrNone<Args> = string extends keyof Args ? unknown : Args;
export type Action<Name extends ActionName = ActionName> = {
  [Each in Name]: { action: Each } & ArgsOrNone<ActionArgs<Each>>;
}[Name];

export function isActionName(name: unknown): name is ActionName {
  return definitions.has(name as ActionName);
}

export function definitionOf(name: ActionName): ActionDefinition {
  return definitions.get(name) as ActionDefinition;
}

export function isBuiltIn(name: string): boolean {
  return Object.hasOwn(exported, name) && isActionName(name);
}

/** Takes in a plugin's actions, and gives their names. */
export function addActions(actions: Record<string, ActionDefinition>): ActionName[] {
  return Object.entries(actions).map(([name, definition]) => {
    if (isBuiltIn(name))
      throw new BrowserError('ENVIRONMENT', `A plugin defines the action ${name}, which is built in. Rename it.`);
    definitions.set(name as ActionName, definition);
    return name as ActionName;
  });
}

export function listActions(): [ActionName, ActionDefinition][] {
  return [...definitions];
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
      `Unknown action: ${action}. Use one of ${[...definitions.keys()].join(', ')}.`,
    );
  }
  const parsed = definitionOf(action).schema.safeParse(args, { error: plainWords });
  if (parsed.success) return { action, ...parsed.data } as Action;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new BrowserError('INVALID_INPUT', `Cannot ${action}: ${faults.join('; ')}.`);
}
