import { BrowserError, refuseInput } from '../../errors.js';
import { passwordsIn } from '../../guard/passwords.js';
import { placeholdersIn, Redactor } from '../../guard/redactor.js';
import { isWebUrl, resolveUrl } from '../../guard/urls.js';
import { option } from '../../options.js';
import { checkDomainPatterns, matchesDomain } from '../../page/domains.js';
import { clip } from '../../text.js';
import { formatStep } from '../literal/format.js';
import { parseLiteralGoal } from '../literal/parse.js';
import type { Model } from '../model/model.js';
import type { LiteralStep } from './events.js';
import type { AgentOptions } from './options.js';

export const MAX_GOAL_LENGTH = 100_000;

export interface Plan {
  /** Empty for a goal that is the model's to work out. */
  steps: LiteralStep[];
  /** The steps as they were written. */
  sources: string[];
  model?: Model;
  /** The page to open first. */
  firstUrl?: string;
  /** The addresses that the user named. */
  sites: string[];
  /** The run's one redactor. It knows the secrets, and the passwords that the goal shows. */
  redactor: Redactor;
}

export function checkWords(text: string, noun: 'goal' | 'instruction', example: string): void {
  if (!text.trim()) refuseInput(`The ${noun} is empty. Say what to do, such as "${example}".`);
  if (text.length > MAX_GOAL_LENGTH)
    refuseInput(`The ${noun} is longer than ${MAX_GOAL_LENGTH} characters. Split it up.`);
}

function checkGoal(goal: string, secrets: Record<string, string>): void {
  checkWords(goal, 'goal', 'Find the price of the blue mug');
  const missing = placeholdersIn(goal).find((name) => name === name.toUpperCase() && !Object.hasOwn(secrets, name));
  if (missing)
    refuseInput(`The goal uses {{${missing}}}. Set that environment variable and pass ${option('secrets', missing)}.`);
}

function absolute(url: string): string {
  const resolved = resolveUrl(url);
  if (resolved && /^(?:https?|file|about|data):$/.test(resolved.protocol)) return resolved.href;
  return refuseInput(`The start URL ${JSON.stringify(url)} is not a web address. Write it like https://example.com.`);
}

function siteUrl(site: string): string {
  const url = resolveUrl(site);
  return url && isWebUrl(url)
    ? url.href
    : refuseInput(`${JSON.stringify(site)} is not a site. Write it like https://example.com.`);
}

function stepsOf({ goal, steps, model }: Omit<AgentOptions, 'tab'>): Pick<Plan, 'steps' | 'sources'> {
  if (steps?.length) return { steps, sources: steps.map(formatStep) };
  const parsed = parseLiteralGoal(goal);
  if (parsed.literal) return { steps: parsed.steps, sources: parsed.sources };
  if (model && !(model instanceof BrowserError)) return { steps: [], sources: [] };
  const why =
    parsed.index > 0
      ? `This goal needs a model, because ${JSON.stringify(clip(parsed.unclear, 80))} is not a literal step.`
      : 'This goal needs a model.';
  const literal = `Literal steps need none, such as: go to example.com; click "Learn more"`;
  throw new BrowserError(model?.code ?? 'NO_MODEL', [why, model?.message, literal].filter(Boolean).join('\n'));
}

/** Decides how a goal will be run. It touches nothing, so a caller can find bad input before a browser starts. */
export function planRun(options: Omit<AgentOptions, 'tab'>): Plan {
  const { goal, secrets = {}, sites = [], defaultUrl, allowedDomains, untrustedGoal } = options;
  checkGoal(goal, secrets);
  checkDomainPatterns(allowedDomains);
  const startUrl = options.startUrl === undefined ? undefined : absolute(options.startUrl);
  const { steps, sources } = stepsOf(options);
  const [first] = steps;
  const goesTo = first?.action === 'navigate' ? resolveUrl(first.url)?.href : undefined;
  const isDefaultBlocked = defaultUrl && allowedDomains && !matchesDomain(defaultUrl, allowedDomains);
  const fallback = isDefaultBlocked ? 'about:blank' : defaultUrl;
  const named = untrustedGoal ? undefined : (startUrl ?? goesTo);
  const redactor = new Redactor(secrets);
  for (const password of passwordsIn(goal, steps)) redactor.addPassword(password);
  return {
    steps,
    sources,
    model: options.model instanceof BrowserError ? undefined : options.model,
    firstUrl: startUrl ?? (goesTo ? undefined : fallback),
    sites: [...sites.map(siteUrl), ...(named ? [named] : [])],
    redactor,
  };
}
