import { resolve } from 'node:path';
import type { TabRequest } from '../browser/engine.js';
import { openTab as openEngineTab } from '../daemon/open.js';
import { listEngines } from '../host/engines.js';
import {
  type Action,
  type ActionArgs,
  type ActionName,
  type Actions,
  definitionOf,
  listActions,
  parseAction,
} from '../page/actions.js';
import { proxyTab } from '../page/proxy.js';
import type { ActionResult } from '../page/results.js';
import type { CallOptions, Tab } from '../page/tab.js';
import { resolveActionPaths } from '../system/action-paths.js';
import { readSettings } from '../system/settings.js';
import { type BrowserOptions, toBrowserRequest } from './options.js';

type FieldsOf<Name extends ActionName> = string extends keyof ActionArgs<Name> ? object : ActionArgs<Name>;
type PositionalOf<Name extends ActionName> = NonNullable<Actions[Name]['positional']>;

/** Any number of the positional fields in order, and then one object with the other fields and the call's options. */
type Arguments<Fields, Positional> =
  | (object extends Fields ? [options?: Fields & CallOptions] : [options: Fields & CallOptions])
  | (Positional extends readonly [infer First extends keyof Fields, ...infer Others]
      ? [Exclude<Fields[First], undefined>, ...Arguments<Omit<Fields, First>, Others>]
      : never);

export type ActionMethods = {
  [Name in ActionName]: (...args: Arguments<FieldsOf<Name>, PositionalOf<Name>>) => Promise<ActionResult<Name>>;
};

/** A tab with a method for each action, such as `tab.type('#search', 'maps', { submit: true })`. */
export interface BrowserTab extends Tab, ActionMethods, AsyncDisposable {}

export interface TabOptions extends BrowserOptions {
  /** `own` (the default) is a new tab, `isolated` one with cookies of its own, `shared` the page commands' tab. */
  scope?: TabRequest['scope'];
  downloadDir?: string;
  /** Requests to any other host are blocked. */
  allowedDomains?: string[];
  /** The deadline of each call that gives none. */
  timeoutMs?: number;
  /** Ends the wait for the browser. */
  signal?: AbortSignal;
  /** Told what the command line would print as a warning, such as that the browser had been lost. */
  onNotice?(text: string): void;
}

function splitArguments(name: ActionName, args: unknown[]): [Action, CallOptions] {
  const { positional = [], schema } = definitionOf(name);
  const last = args.at(-1);
  const hasOptions = typeof last === 'object' && last !== null && !Array.isArray(last);
  const values = (hasOptions ? args.slice(0, -1) : args).map((value, index) => [positional[index] ?? index, value]);
  const options = Object.entries(hasOptions ? last : {});
  // An unknown key is passed to the action, so that its schema reports it.
  const isCallOption = ([key]: unknown[]): boolean => String(key) in CALL_OPTIONS && !(String(key) in schema.shape);
  const fields = [...values.filter(([, value]) => value !== undefined), ...options.filter((it) => !isCallOption(it))];
  return [{ ...Object.fromEntries(fields), action: name }, Object.fromEntries(options.filter(isCallOption))];
}

const CALL_OPTIONS: Record<keyof CallOptions, true> = {
  signal: true,
  timeoutMs: true,
  patienceMs: true,
  budget: true,
  lines: true,
  downloadDir: true,
  tab: true,
  typeOnlyOn: true,
  withhold: true,
};

/**
 * Opens a tab; close it with `await using` or `close()`. Unless the options name a profile, a port, an address or the
 * shared scope, it is in a browser of its own, on a profile that is deleted afterwards.
 */
export async function openTab(options: TabOptions = {}): Promise<BrowserTab> {
  const { scope = 'own', allowedDomains, signal, onNotice: notify } = options;
  const request = toBrowserRequest(options, { temporaryByDefault: scope !== 'shared' });
  const settings = readSettings({ ...request.env, PRAISONAI_HOME: request.home }, process.cwd());
  const tabRequest = { scope, allowedDomains, downloadDir: settings.downloadDir };
  // This takes in the plugins' actions, which get methods too.
  await listEngines();
  const tab = await openEngineTab(request, tabRequest, { signal, notify });

  const complete = (call: CallOptions = {}): CallOptions => {
    const downloadDir = call.downloadDir ?? options.downloadDir;
    const timeoutMs = call.timeoutMs ?? options.timeoutMs ?? settings.timeoutMs;
    return { ...call, timeoutMs, downloadDir: downloadDir && resolve(downloadDir) };
  };
  const perform = async (action: Action, call?: CallOptions): Promise<ActionResult> =>
    tab.perform(resolveActionPaths(parseAction(action), process.cwd()), complete(call));
  const methods = listActions().map(([name]) => [name, (...args: unknown[]) => perform(...splitArguments(name, args))]);
  return {
    ...(Object.fromEntries(methods) as ActionMethods),
    ...proxyTab(tab, { perform: perform as Tab['perform'] }),
    [Symbol.asyncDispose]: tab.close,
  };
}
