import { BrowserError, type BrowserRequest, type Engine, messageOf } from 'praisonai-browser/plugin';

interface Candidate {
  name: string;
  /** Said when its pre-flight passes. */
  merit: string;
  /** Why this request is not for it. */
  objection(request: BrowserRequest): string | undefined;
}

function otherBrowser({ options, env }: BrowserRequest): string | undefined {
  const browser = options.browser ?? env.PRAISONAI_BROWSER_TYPE;
  return browser && browser !== 'chromium' ? `it cannot drive ${browser}` : undefined;
}

function notWith(given: Record<string, unknown>): string | undefined {
  const flag = Object.keys(given).find((name) => given[name]);
  return flag && `not with ${flag}`;
}

const CANDIDATES: Candidate[] = [
  {
    name: 'extension',
    merit: 'it is connected and idle',
    objection: (request) =>
      otherBrowser(request) ??
      notWith({
        '--headless': request.headless,
        '--profile': request.profile ?? request.profileDir,
        'a temporary profile': request.temporary,
        '--port': request.port,
        '--cdp-url': request.cdpUrl,
        '--proxy': request.proxy,
      }),
  },
  { name: 'cdp', merit: 'Chrome is available', objection: otherBrowser },
  {
    name: 'playwright',
    merit: 'its browser is available',
    objection: ({ port, cdpUrl }) => notWith({ '--port': port, '--cdp-url': cdpUrl }),
  },
];

const firstSentence = (error: unknown): string | undefined => messageOf(error).split(/\.?\n|\. |\.$/)[0];

export const choose: Extract<Engine, { choose: unknown }>['choose'] = async (
  request,
  { engines, signal, preflight },
) => {
  refuseForeignOptions(request, engines);
  const passedOver: string[] = [];
  for (const { name, merit, objection } of CANDIDATES) {
    const engine = engines.find((each) => each.name === name);
    const obstacle = engine
      ? (objection(request) ?? (await preflight(engine).then(() => undefined, firstSentence)))
      : 'not installed';
    signal.throwIfAborted();
    if (!obstacle) return { engine: name, reason: passedOver.length ? `${merit} (${passedOver.join('; ')})` : merit };
    passedOver.push(`${name}: ${obstacle}`);
  }
  throw new BrowserError(
    'ENVIRONMENT',
    `No engine is available.\n  ${passedOver.join('\n  ')}\nFor the way to fix one, run again with --engine and its name.`,
  );
};

/** Refuses the flag of an engine that hybrid never chooses, which would otherwise be silently ignored. */
function refuseForeignOptions({ options }: BrowserRequest, engines: readonly Engine[]): void {
  for (const option of Object.keys(options)) {
    const owners = engines.filter(({ flags }) => flags?.[option]).map(({ name }) => name);
    if (owners.length === 0 || CANDIDATES.some(({ name }) => owners.includes(name))) continue;
    throw new BrowserError('INVALID_INPUT', `--${option} needs --engine ${owners[0]}; the engine is hybrid.`);
  }
}
