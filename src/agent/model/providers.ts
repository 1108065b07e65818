import { BrowserError } from '../../errors.js';
import type { Env } from '../../options.js';

const DEFAULT_MODEL = 'gpt-4o-mini';
const DEFAULT_ANTHROPIC_MODEL = 'anthropic/claude-haiku-4-5-20251001';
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
    path: '/v1',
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
  baseUrl: string;
  baseUrlVariable: string;
  apiKey?: string;
  keyVariable?: string;
  /** The window of a server that cuts a longer request short in silence, where others refuse it. */
  contextTokens?: number;
}

function modelNameFor(name: string | undefined, env: Env): string {
  const onlyAnthropic = env.ANTHROPIC_API_KEY && !env.OPENAI_API_KEY && !env.OPENAI_BASE_URL;
  return name || env.PRAISONAI_BROWSER_MODEL || (onlyAnthropic ? DEFAULT_ANTHROPIC_MODEL : DEFAULT_MODEL);
}

function isSetUp({ keyVariables, baseUrlVariable }: Provider, env: Env): boolean {
  return keyVariables.length === 0 || [...keyVariables, baseUrlVariable].some((variable) => env[variable]?.trim());
}

function baseUrlOf(provider: Provider, env: Env): string {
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
  return (url.pathname === '/' ? url.origin + (provider.path ?? '') : url.href).replace(
    /\/(?:chat\/completions\/?)?$/,
    '',
  );
}

function ollamaContextIn(env: Env): number {
  const given = env.OLLAMA_CONTEXT_LENGTH?.trim() || '0';
  if (/^\d+$/.test(given)) return Number(given) || OLLAMA_DEFAULT_CONTEXT;
  throw new BrowserError('INVALID_INPUT', 'OLLAMA_CONTEXT_LENGTH is not a number of tokens. Set it to one like 32768.');
}

/** Works out the endpoint and key for a model's name, or for the default model. Throws `NO_MODEL` if there is no key. */
export function resolveModel(wanted: string | undefined, env: Env): ModelEndpoint {
  const name = modelNameFor(wanted, env);
  const prefix = Object.keys(PROVIDERS).find((each) => name.startsWith(`${each}/`)) as ProviderName | undefined;
  // A gateway at OPENAI_BASE_URL has names such as anthropic/… of its own.
  const viaGateway = env.OPENAI_BASE_URL && prefix && (prefix === 'openai' || !isSetUp(PROVIDERS[prefix], env));
  const direct = viaGateway ? undefined : prefix;
  const provider: Provider = PROVIDERS[direct ?? 'openai'];
  const keyVariable = provider.keyVariables.find((variable) => env[variable]?.trim()) ?? provider.keyVariables[0];
  if (!isSetUp(provider, env)) {
    const advice =
      name === DEFAULT_MODEL
        ? 'Set OPENAI_API_KEY or ANTHROPIC_API_KEY, point OPENAI_BASE_URL at a compatible server, or pass --model ollama/NAME.'
        : `Set ${keyVariable} to use ${name}, or pick another with --model.`;
    throw new BrowserError('NO_MODEL', `No model is set up. ${advice}`);
  }
  const apiKey = (keyVariable && env[keyVariable]?.trim()) || undefined;
  if (apiKey && /[^\x21-\x7e]/.test(apiKey)) {
    throw new BrowserError(
      'INVALID_INPUT',
      `${keyVariable} holds a space or a character that no key has. Set it again.`,
    );
  }
  return {
    name,
    id: direct ? name.slice(direct.length + 1) : name,
    provider: direct ?? 'openai',
    baseUrl: baseUrlOf(provider, env),
    baseUrlVariable: provider.baseUrlVariable,
    apiKey,
    keyVariable,
    contextTokens: direct === 'ollama' ? ollamaContextIn(env) : undefined,
  };
}
