import type { Hook } from '@oclif/core';
import type { RunSubscriber } from '../agent/loop/events.js';
import type { BrowserRequest, Engine, RunSummary } from '../browser/engine.js';
import type { BrowserError } from '../errors.js';
import { type Env, option } from '../options.js';
import type { ActionDefinition } from '../page/actions.js';
import type { Tab } from '../page/tab.js';
import { camelCase } from '../text.js';
import { loadHost } from './host.js';

/** Who asked for the work. In the daemon that is another process, so hooks never read `process` for these. */
export interface CallerContext {
  readonly cwd: string;
  readonly env: Env;
  /** Aborted, with a `CANCELLED` error, on Ctrl+C, on termination, or when the caller is gone. */
  readonly signal: AbortSignal;
}

/** A run that is about to start. */
export interface RunPlan {
  goal: string;
  /** The engine that the user asked for. */
  engine: Engine;
  /** In pre-flight and after, `browser.engine` is the one that a delegating engine chose. */
  browser: BrowserRequest;
  /** The run's settings that differ from their defaults, named in camel case: `recordVideo`, `maxSteps`. */
  options: Readonly<Record<string, unknown>>;
  caller: CallerContext;
}

export interface StartedRun extends RunPlan {
  run: RunSummary;
  tab: Tab;
  /** Shows the user a line beside the run's progress. */
  notify(text: string): void;
  /** Ends the run with this error. */
  abort(reason: BrowserError): void;
}

/** The hooks that a plugin may name under `oclif.hooks` in its package.json. */
export interface BrowserHooks {
  'browser:engines': { options: object; return: Engine[] };
  /** Gives more actions, by name. */
  'browser:actions': { options: object; return: Record<string, ActionDefinition> };
  /** Throws a `BrowserError` to refuse the run. It must not touch the network. */
  'browser:validate': { options: { plan: RunPlan }; return: unknown };
  /** Gives a warning beyond the one that the host derives from `Engine.ignores`. */
  'browser:ignored-flags': { options: { plan: RunPlan }; return: string | undefined };
  /** Throws a `BrowserError` if the environment is not ready. It is called for every engine: check `browser.engine`. */
  'browser:preflight': { options: { plan: RunPlan }; return: unknown };
  'browser:observe-run': { options: { started: StartedRun }; return: RunSubscriber | undefined };
  /** When the user closes everything: stops what the plugin left running, and says what that was. */
  'browser:stop': { options: { home: string; env: Env }; return: string | undefined };
}

type HookName = keyof BrowserHooks;
type Answer<Name extends HookName> = NonNullable<BrowserHooks[Name]['return']>;

export type BrowserHook<Name extends HookName> = (
  this: Hook.Context,
  options: BrowserHooks[Name]['options'],
) => Promise<BrowserHooks[Name]['return']>;

/** oclif returns results in the order that they finish, and swallows errors. This sorts by plugin and throws the first. */
export async function callHook<Name extends HookName>(
  name: Name,
  options: BrowserHooks[Name]['options'],
): Promise<Answer<Name>[]> {
  const host = await loadHost();
  const { successes, failures } = await host.runHook<string>(name, { ...options }, undefined, true);
  const byPlugin = (a: { plugin: { name: string } }, b: { plugin: { name: string } }): number =>
    a.plugin.name < b.plugin.name ? -1 : Number(a.plugin.name > b.plugin.name);
  const [failure] = failures.sort(byPlugin);
  if (failure) throw failure.error;
  return successes.sort(byPlugin).flatMap(({ result }) => (result == null ? [] : [result as Answer<Name>]));
}

/** The names of the plan's options that its engine ignores, and the warnings to show. */
export async function findIgnoredOptions(plan: RunPlan): Promise<{ names: string[]; warnings: string[] }> {
  const { name: engine, ignores } = plan.engine;
  const declared = ignores?.flags.map((flag) => camelCase(flag.replace(/^--(?:no-)?/, ''))) ?? [];
  const names = declared.filter((name) => name in plan.options);
  const list = names.map((name) => option(name, plan.options[name] === false ? false : undefined)).join(', ');
  const warnings = list ? [`Ignored on the ${engine} engine: ${list}\n   ${ignores?.advice}`] : [];
  return { names, warnings: [...warnings, ...(await callHook('browser:ignored-flags', { plan }))] };
}
