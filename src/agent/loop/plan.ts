import { BrowserError, refuseInput } from '../../errors.js';
import { placeholdersIn, Redactor } from '../../guard/redactor.js';
import { sensitiveIn } from '../../guard/sensitive.js';
import { resolveUrl, siteUrl } from '../../guard/urls.js';
import { option } from '../../options.js';
import { isActionName } from '../../page/actions.js';
import { checkDomainPatterns, matchesDomain } from '../../page/domains.js';
import { clip } from '../../text.js';
import { formatStep } from '../literal/format.js';
import { parseLiteralGoal } from '../literal/parse.js';
import type { Model } from '../model/model.js';
import { type DataShape, dataShapeOf } from './data-shape.js';
import type { LiteralStep } from './events.js';
import type { AgentOptions } from './options.js';
import { OWN_TOOL_NAMES } from './tools.js';

export const MAX_GOAL_LENGTH = 100_000;
const MAX_INSTRUCTIONS_LENGTH = 20_000;

export interface Plan {
  /** Empty for a goal that is the model's to work out. */
  steps: LiteralStep[];
  /** The steps as they were written. */
  sources: string[];
  model?: Model;
  /** The data that the run must give. */
  shape?: DataShape;
  /** The page to open first. */
  firstUrl?: string;
  /** The addresses that the user named. */
  sites: string[];
  /** The start page that the user chose, on whose host secrets may be typed. */
  secretSites: string[];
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

function checkKnowledge({ instructions = '', tools = [] }: Pick<AgentOptions, 'instructions' | 'tools'>): void {
  if (instructions.length > MAX_INSTRUCTIONS_LENGTH)
    refuseInput(
      `The instructions are longer than ${MAX_INSTRUCTIONS_LENGTH} characters, and go with every request. Shorten them.`,
    );
  for (const [index, { name, execute }] of tools.entries()) {
    const shown = JSON.stringify(name);
    if (!/^[a-z][\w-]{0,63}$/i.test(name ?? ''))
      refuseInput(`${shown} cannot name a tool. Use up to 64 letters, digits, _ and -.`);
    if (isActionName(name) || OWN_TOOL_NAMES.includes(name) || tools.findIndex((tool) => tool.name === name) < index)
      refuseInput(`There is a tool named ${shown} already. Give yours another name.`);
    if (typeof execute !== 'function') refuseInput(`The tool ${shown} needs an execute function.`);
  }
}

function absolute(url: string): string {
  const resolved = resolveUrl(url);
  if (resolved && /^(?:https?|file|about|data):$/.test(resolved.protocol)) return resolved.href;
  return refuseInput(`The start URL ${JSON.stringify(url)} is not a web address. Write it like https://example.com.`);
}

function stepsOf({ goal, steps, model, schema, resumes }: Omit<AgentOptions, 'tab'>): Pick<Plan, 'steps' | 'sources'> {
  // Only a model can give data, or tell which steps an earlier run has left.
  const needsModel = schema !== undefined || Boolean(resumes);
  if (steps?.length && needsModel)
    refuseInput(`Literal steps with variables can neither give data nor go on from an earlier run.`);
  if (steps?.length) return { steps, sources: steps.map(formatStep) };
  const parsed = parseLiteralGoal(goal);
  if (parsed.literal && !needsModel) return { steps: parsed.steps, sources: parsed.sources };
  if (model && !(model instanceof BrowserError)) return { steps: [], sources: [] };
  const why =
    !parsed.literal && parsed.index > 0
      ? `This goal needs a model, because ${JSON.stringify(clip(parsed.unclear, 80))} is not a literal step.`
      : 'This goal needs a model.';
  const literal = `Literal steps need none, such as: go to example.com; click "Learn more"`;
  throw new BrowserError(model?.code ?? 'NO_MODEL', [why, model?.message, literal].filter(Boolean).join('\n'));
}

/** Decides how a goal will be run. It touches nothing, so a caller can find bad input before a browser starts. */
export function planRun(options: Omit<AgentOptions, 'tab'>): Plan {
  const { goal, secrets = {}, sites = [], defaultUrl, allowedDomains, untrustedGoal } = options;
  checkGoal(goal, secrets);
  checkKnowledge(options);
  checkDomainPatterns(allowedDomains);
  const startUrl = options.startUrl === undefined ? undefined : absolute(options.startUrl);
  const { steps, sources } = stepsOf(options);
  const [first] = steps;
  const goesTo = first?.action === 'navigate' ? resolveUrl(first.url)?.href : undefined;
  const isDefaultBlocked = defaultUrl && allowedDomains && !matchesDomain(defaultUrl, allowedDomains);
  const fallback = isDefaultBlocked ? 'about:blank' : defaultUrl;
  const start = [startUrl ?? goesTo ?? []].flat();
  const redactor = new Redactor(secrets);
  redactor.learn(sensitiveIn(goal, steps, startUrl));
  return {
    steps,
    sources,
    model: options.model instanceof BrowserError ? undefined : options.model,
    shape: options.schema === undefined ? undefined : dataShapeOf(options.schema, Boolean(options.output)),
    firstUrl: startUrl ?? (goesTo ? undefined : fallback),
    sites: [...sites.map(siteUrl), ...(untrustedGoal && !options.queued ? [] : start)],
    secretSites: untrustedGoal ? [] : [...start, ...(options.secretSites ?? [])],
    redactor,
  };
}
