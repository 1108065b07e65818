import type { Hook } from '@oclif/core';
import type { RunSubscriber } from '../agent/loop/events.js';
import type { BrowserRequest, Engine, RunSummary } from '../browser/engine.js';
import type { Caller } from '../cli/caller.js';
import type { BrowserError } from '../errors.js';
import type { Env } from '../options.js';
import type { Tab } from '../page/tab.js';
import { loadHost } from './host.js';

/** A run that is about to start. */
export interface RunPlan {
  goal: string;
  /** The engine that the user asked for. */
  engine: Engine;
  /** In pre-flight and after, `browser.engine` is the one that a delegating engine chose. */
  browser: BrowserRequest;
  /** The values of `run`'s flags, by name. Those that the engine ignores are back at their defaults after the warning. */
  flags: Readonly<Record<string, unknown>>;
  /** The flags that the user set to something other than their default, as typed: `--vision`, `--no-record`. */
  changedFlags: readonly string[];
  caller: Caller;
}

export interface StartedRun extends RunPlan {
  run: RunSummary;
  tab: Tab;
  /** Shows the user a line beside the run's progress. */
  notify(text: string): void;
  /** Ends the run with this error. */
  abort(reason: BrowserError): void;
}

export interface CheckResult {
  status: 'pass' | 'fail' | 'warn' | 'skip';
  /** A failure names its fix. */
  message: string;
  details?: Record<string, unknown>;
}

export interface DoctorCheck {
  name: string;
  /** The `doctor` subcommand that runs it, such as `chrome`. */
  group: string;
  /** It spends money or starts a browser, so plain `doctor` leaves it out. */
  costly?: boolean;
  run(): Promise<CheckResult>;
}

export interface DoctorContext {
  home: string;
  caller: Caller;
  /** The values of the `doctor` command's flags, by name. */
  flags: Readonly<Record<string, unknown>>;
}

/** The hooks that a plugin may name under `oclif.hooks` in its package.json. */
export interface BrowserHooks {
  'browser:engines': { options: object; return: Engine[] };
  /** Throws a `BrowserError` to refuse the run. It must not touch the network. */
  'browser:validate': { options: { plan: RunPlan }; return: unknown };
  /** Gives a warning beyond the one that the host derives from `Engine.ignores`. */
  'browser:ignored-flags': { options: { plan: RunPlan }; return: string | undefined };
  /** Throws a `BrowserError` if the environment is not ready. It is called for every engine: check `browser.engine`. */
  'browser:preflight': { options: { plan: RunPlan }; return: unknown };
  'browser:observe-run': { options: { started: StartedRun }; return: RunSubscriber | undefined };
  'browser:doctor': { options: { doctor: DoctorContext }; return: DoctorCheck[] };
  /** For `close --all`: stops what the plugin left running, and says what that was. */
  'browser:stop': { options: { home: string; env: Env }; return: string | undefined };
}

type HookName = keyof BrowserHooks;
type Answer<Name extends HookName> = NonNullable<BrowserHooks[Name]['return']>;

export type BrowserHook<Name extends HookName> = (
  this: Hook.Context,
  options: BrowserHooks[Name]['options'],
) => Promise<BrowserHooks[Name]['return']>;

/** oclif answers in the order of finishing and keeps errors to itself; this sorts by plugin and throws the first. */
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

export async function validateRun(plan: RunPlan): Promise<void> {
  await callHook('browser:validate', { plan });
}

/** The flags that the user changed and the engine ignores, and the warnings to show. */
export async function findIgnoredFlags(plan: RunPlan): Promise<{ flags: string[]; warnings: string[] }> {
  const { name, ignores } = plan.engine;
  const flags = ignores?.flags.filter((flag) => plan.changedFlags.includes(flag)) ?? [];
  const declared =
    flags.length > 0 ? [`Ignored on the ${name} engine: ${flags.join(', ')}\n   ${ignores?.advice}`] : [];
  return { flags, warnings: [...declared, ...(await callHook('browser:ignored-flags', { plan }))] };
}

export async function preflightRun(plan: RunPlan): Promise<void> {
  await callHook('browser:preflight', { plan });
}

export function observeRun(started: StartedRun): Promise<RunSubscriber[]> {
  return callHook('browser:observe-run', { started });
}

export async function listDoctorChecks(doctor: DoctorContext): Promise<DoctorCheck[]> {
  return (await callHook('browser:doctor', { doctor })).flat();
}

export function stopPluginServices(home: string, env: Env): Promise<string[]> {
  return callHook('browser:stop', { home, env });
}
