import type { Config } from '@oclif/core';
import type { BrowserRequest, ConnectContext, ConnectingEngine, Engine, EngineFlag } from '../browser/engine.js';
import { BrowserError, refuseInput } from '../errors.js';
import { readSwitch } from '../system/settings.js';
import { callHook } from './hooks.js';
import { loadHost } from './host.js';

const enginesOf = new WeakMap<Config, Engine[]>();

async function loadPluginActions(): Promise<void> {
  for (const actions of await callHook('browser:actions', {})) (await import('../page/actions.js')).addActions(actions);
}

/** Whatever uses a browser asks for this first, so it also takes in the plugins' actions. */
export async function listEngines(): Promise<Engine[]> {
  const host = await loadHost();
  if (!enginesOf.has(host)) await loadPluginActions();
  const engines = enginesOf.get(host) ?? (await callHook('browser:engines', {})).flat();
  enginesOf.set(host, engines);
  return engines;
}

export async function findEngine(name: string): Promise<Engine> {
  const engines = await listEngines();
  const engine = engines.find((each) => each.name === name);
  if (engine) return engine;
  const names = engines.map((each) => each.name).join(', ');
  const advice = `Use one of ${names}, or add another with: praisonai plugins install PACKAGE`;
  const { problems } = await loadHost();
  refuseInput([`Unknown engine: ${name}. ${advice}`, ...problems].join('\n'));
}

export interface ResolvedEngine {
  engine: ConnectingEngine;
  /** The request for that engine, with its options completed from the environment and the defaults. */
  request: BrowserRequest;
}

/** Follows a delegating engine to the one that does the work, and says which it chose and why. */
export async function resolveEngine(request: BrowserRequest, context: ConnectContext): Promise<ResolvedEngine> {
  let engine = await findEngine(request.engine);
  if ('choose' in engine) {
    const caller = { cwd: process.cwd(), env: request.env, signal: context.signal };
    const preflight = (candidate: Engine): Promise<unknown> => {
      const browser = { ...request, engine: candidate.name };
      return callHook('browser:preflight', { plan: { goal: '', engine: candidate, browser, options: {}, caller } });
    };
    const choice = await engine.choose(request, { ...context, engines: await listEngines(), preflight });
    context.notify(`The ${engine.name} engine chose ${choice.engine}: ${choice.reason}`);
    engine = await findEngine(choice.engine);
    if ('choose' in engine) {
      throw new BrowserError('ENVIRONMENT', `The ${request.engine} engine chose ${engine.name}, which has no browser.`);
    }
  }
  const options = { ...request.options };
  for (const [name, flag] of Object.entries(engine.flags ?? {})) {
    const text = flag.env && request.env[flag.env];
    if (text) options[name] ??= readOption(flag, text);
    options[name] ??= flag.default;
  }
  const temporary = request.temporary && !(request.temporaryByDefault && engine.keepsCurrentPage);
  return { engine, request: { ...request, engine: engine.name, options, temporary } };
}

function readOption({ type, options, env }: EngineFlag, text: string): string | number | boolean {
  if (type === 'boolean') return readSwitch(String(env), text);
  if (type === 'integer' && /^\d+$/.test(text)) return Number(text);
  if (type === 'string' && (options?.includes(text) ?? true)) return text;
  const wanted = options ? `one of ${options.join(', ')}` : 'a whole number';
  refuseInput(`${env} is ${JSON.stringify(text)}. Set it to ${wanted}.`);
}
