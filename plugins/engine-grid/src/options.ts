import { BrowserError, type BrowserRequest, type Engine, LocalBrowser, messageOf } from 'praisonai-browser/plugin';
import { type Capabilities, WebDriverEndpoint } from './webdriver.js';

export const GRID_FLAGS = {
  'grid-url': { type: 'string', description: 'The WebDriver endpoint', env: 'PRAISONAI_GRID_URL' },
  'grid-capabilities': {
    type: 'string',
    description: 'More WebDriver capabilities, as JSON',
    env: 'PRAISONAI_GRID_CAPABILITIES',
  },
} as const satisfies Engine['flags'];

function optionOf({ options, env }: BrowserRequest, name: keyof typeof GRID_FLAGS): string | undefined {
  return options[name]?.toString() ?? env[GRID_FLAGS[name].env];
}

/** Where to ask for a browser and what to ask for. Throws if the request cannot be met on a grid. */
export function readGridRequest(request: BrowserRequest): { endpoint: WebDriverEndpoint; capabilities: Capabilities } {
  const address = optionOf(request, 'grid-url');
  if (!address) {
    throw new BrowserError(
      'INVALID_INPUT',
      'The grid engine needs an endpoint. Give --grid-url, or set PRAISONAI_GRID_URL.',
    );
  }
  if (request.port || request.cdpUrl || request.profileDir) {
    throw new BrowserError(
      'INVALID_INPUT',
      'The grid lends its own browser, so a debug port, a DevTools address or a profile folder needs --engine cdp.',
    );
  }
  const given = parseCapabilities(optionOf(request, 'grid-capabilities') || '{}');
  const optionsKey = given.browserName === 'MicrosoftEdge' ? 'ms:edgeOptions' : 'goog:chromeOptions';
  const options = given[optionsKey] as { args?: string[] } | undefined;
  const args = [
    ...(request.headless ? ['--headless=new'] : []),
    ...(request.proxy ? [`--proxy-server=${new LocalBrowser(request).proxy}`] : []),
    ...(options?.args ?? []),
  ];
  return {
    endpoint: new WebDriverEndpoint(address),
    // The driver must leave dialogs alone: the page layer answers them.
    capabilities: {
      browserName: 'chrome',
      unhandledPromptBehavior: 'ignore',
      ...given,
      [optionsKey]: { ...options, args },
    },
  };
}

function parseCapabilities(json: string): Capabilities {
  try {
    const parsed: unknown = JSON.parse(json);
    if (parsed?.constructor === Object) return parsed as Capabilities;
    throw new Error('it is not an object');
  } catch (error) {
    throw new BrowserError(
      'INVALID_INPUT',
      `Cannot read --grid-capabilities: ${messageOf(error)}. Give JSON such as {"browserVersion": "stable"}.`,
    );
  }
}
