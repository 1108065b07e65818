import { BrowserError } from '../../errors.js';
import { type Env, option } from '../../options.js';
import type { ApiName } from './api.js';
import { EFFORTS, type Effort } from './model.js';

const DEFAULT_MODEL = 'gpt-6-luna';
/** The first variable that is set picks the model. Not `GOOGLE_API_KEY`, which is often meant for another service. */
const DEFAULTS = {
  OPENAI_API_KEY: DEFAULT_MODEL,
  OPENAI_BASE_URL: DEFAULT_MODEL,
  ANTHROPIC_API_KEY: 'anthropic/claude-haiku-5-5',
  GEMINI_API_KEY: 'gemini/gemini-3.5-flash-lite',
};
const FAMILIES = { 'claude-': 'anthropic', 'gemini-': 'gemini' } as const;
/** What Ollama gives a model on a machine with under 24 GiB of video memory. */
const OLLAMA_DEFAULT_CONTEXT = 4096;

interface Provider {
  baseUrl: string;
  baseUrlVariable: string;
  /** The first that is set is used. None: the provider needs no key. */
  keyVariables: string[];
  /** Its own tools take an address without this path, so users' settings lack it. */
  path?: string;
}

const PROVIDERS = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    baseUrlVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
  },
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    baseUrlVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_API_KEY'],
  },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    baseUrlVariable: 'GEMINI_BASE_URL',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  },
  ollama: { baseUrl: 'http://127.0.0.1:11434', baseUrlVariable: 'OLLAMA_HOST', keyVariables: [], path: '/v1' },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

/** Where a model is and how to get in. Plain data. */
export interface ModelEndpoint {
  /** As the user gave it. */
  name: string;
  /** As the endpoint knows it. */
  id: string;
  provider: ProviderName;
  /** The API to begin with. */
  api: ApiName;
  baseUrl: string;
  /** What followed `?` in the address, such as Azure's `api-version`. */
  query: Record<string, string>;
  baseUrlVariable: string;
  effort?: Effort;
  apiKey?: string;
  keyVariable?: string;
  /** For a server that cuts a long request short in silence: the window to assume if it does not say. */
  contextTokens?: number;
}

function modelNameFor(name: string | undefined, env: Env): string {
  const [, byKey = DEFAULT_MODEL] = Object.entries(DEFAULTS).find(([variable]) => env[variable]?.trim()) ?? [];
  return name || env.PRAISONAI_BROWSER_MODEL || byKey;
}

function isSetUp({ keyVariables, baseUrlVariable }: Provider, env: Env): boolean {
  return keyVariables.length === 0 || [...keyVariables, baseUrlVariable].some((variable) => env[variable]?.trim());
}

function addressOf(provider: Provider, env: Env): URL {
  const given = env[provider.baseUrlVariable]?.trim() || provider.baseUrl;
  // Ollama's own setting is often just a host, with or without a port.
  const isBareHost = provider === PROVIDERS.ollama && !given.includes('://');
  const url = URL.parse(isBareHost ? `http://${given}${/:\d+$/.test(given) ? '' : ':11434'}` : given);
  if (!url || !/^https?:$/.test(url.protocol) || url.password) {
    throw new BrowserError(
      'INVALID_INPUT',
      `${provider.baseUrlVariable} is not a plain http or https URL. Set it to one like ${provider.baseUrl}.`,
    );
  }
  // The address that a server listens on, which Windows cannot connect to.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.pathname === '/') url.pathname = provider.path ?? '/';
  return url;
}

/** Other servers at `OPENAI_BASE_URL` mostly have only Chat Completions, and say so when they want Responses. */
function apiAt({ hostname, pathname }: URL, provider: ProviderName): ApiName {
  if (provider === 'anthropic') return 'messages';
  return /(?:^|\.)api\.openai\.com$/.test(hostname) || /\/responses\/?$/.test(pathname) ? 'responses' : 'chat';
}

/** People paste the address of one call. The SDKs add that part themselves, and Anthropic's adds `/v1` too. */
function baseUrlOf({ origin, pathname }: URL, api: ApiName): string {
  const ending = api === 'messages' ? /(?:\/v1(?:\/messages)?)?\/?$/ : /(?:\/chat\/completions|\/responses)?\/?$/;
  return origin + pathname.replace(ending, '');
}

function checkEffort(given: string | undefined): Effort | undefined {
  const effort = EFFORTS.find((each) => each === given?.trim().toLowerCase());
  if (effort || !given) return effort;
  throw new BrowserError(
    'INVALID_INPUT',
    `${JSON.stringify(given)} is not an effort. Use one of: ${EFFORTS.join(', ')}.`,
  );
}

function ollamaContextIn(env: Env): number {
  const given = env.OLLAMA_CONTEXT_LENGTH?.trim() || '0';
  if (/^\d+$/.test(given)) return Number(given) || OLLAMA_DEFAULT_CONTEXT;
  throw new BrowserError('INVALID_INPUT', 'OLLAMA_CONTEXT_LENGTH is not a number of tokens. Set it to one like 32768.');
}

/** Works out the endpoint and key for a model's name, or for the default model. Throws `NO_MODEL` if there is no key. */
export function resolveModel(wanted: string | undefined, env: Env, effort?: Effort): ModelEndpoint {
  const name = modelNameFor(wanted, env);
  const prefix = Object.keys(PROVIDERS).find((each) => name.startsWith(`${each}/`)) as ProviderName | undefined;
  // A gateway at OPENAI_BASE_URL has names such as anthropic/… of its own.
  const viaGateway = env.OPENAI_BASE_URL && prefix && (prefix === 'openai' || !isSetUp(PROVIDERS[prefix], env));
  const direct = viaGateway ? undefined : prefix;
  const family = Object.entries(FAMILIES).find(([start]) => !env.OPENAI_BASE_URL && name.startsWith(start))?.[1];
  const providerName = direct ?? family ?? 'openai';
  const provider: Provider = PROVIDERS[providerName];
  const keyVariable = provider.keyVariables.find((variable) => env[variable]?.trim()) ?? provider.keyVariables[0];
  if (!isSetUp(provider, env)) {
    const advice =
      name === DEFAULT_MODEL
        ? `Set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, point OPENAI_BASE_URL at a compatible server, or pass ${option('model', 'ollama/NAME')}.`
        : `Set ${keyVariable} to use ${name}, or pick another with ${option('model')}.`;
    throw new BrowserError('NO_MODEL', `No model is set up. ${advice}`);
  }
  const apiKey = (keyVariable && env[keyVariable]?.trim()) || undefined;
  if (apiKey && /[^\x21-\x7e]/.test(apiKey)) {
    throw new BrowserError(
      'INVALID_INPUT',
      `${keyVariable} holds a space or a character that no key has. Set it again.`,
    );
  }
  const address = addressOf(provider, env);
  const api = apiAt(address, providerName);
  // Ollama's cloud gives a model its whole window.
  const isLocalOllama = direct === 'ollama' && !/[:-]cloud$/.test(name) && address.hostname !== 'ollama.com';
  return {
    name,
    id: direct ? name.slice(direct.length + 1) : name,
    provider: providerName,
    api,
    baseUrl: baseUrlOf(address, api),
    query: Object.fromEntries(address.searchParams),
    effort: checkEffort(effort ?? env.PRAISONAI_BROWSER_EFFORT),
    baseUrlVariable: provider.baseUrlVariable,
    apiKey,
    keyVariable,
    contextTokens: isLocalOllama ? ollamaContextIn(env) : undefined,
  };
}
