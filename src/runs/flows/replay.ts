import { mapStep } from '../../agent/literal/fill.js';
import type { LiteralStep, RunOutcome } from '../../agent/loop/events.js';
import type { AgentOptions } from '../../agent/loop/options.js';
import { type ErrorData, refuseInput } from '../../errors.js';
import { resolveUrl } from '../../guard/urls.js';
import { option } from '../../options.js';
import type { Flow } from './flow.js';
import { positionRisk } from './transcribe.js';
import { flowSteps, type Variables } from './variables.js';

export type ReplayOptions = Pick<AgentOptions, 'goal' | 'steps' | 'startUrl' | 'defaultUrl' | 'model' | 'maxRetries'>;

/** The later steps for a replay that starts at `startUrl`: URLs on the recorded site are moved to the new site. */
function startingAt(startUrl: string, firstUrl: string, rest: LiteralStep[]): LiteralStep[] {
  const [from, to] = [resolveUrl(firstUrl), resolveUrl(startUrl)];
  if (!from || !to) return rest;
  const [next] = rest;
  const checksOldStart = next?.action === 'expect' && next.url !== undefined && to.pathname !== from.pathname;
  const moved = (url: string): string =>
    `${url}/`.startsWith(`${from.origin}/`) ? to.origin + url.slice(from.origin.length) : url;
  return rest
    .slice(checksOldStart ? 1 : 0)
    .map((step) => mapStep(step, (text, at) => (at === 'url' ? moved(text) : text)));
}

/** What makes a run the replay of a flow: its steps, each of which means one element, so no model or fallback. */
export function replayOptions(
  flow: Flow,
  variables: Variables,
  { secrets = {}, startUrl }: Pick<AgentOptions, 'secrets' | 'startUrl'> = {},
): ReplayOptions {
  const missing = flow.secrets.find((name) => !Object.hasOwn(secrets, name));
  if (missing) {
    refuseInput(
      `${flow.name} uses {{${missing}}}. Set that environment variable and pass ${option('secrets', missing)}.`,
    );
  }
  const steps = flowSteps(flow, variables, Object.keys(secrets));
  const [first, ...rest] = steps;
  const options = { goal: `Replay ${flow.name}`, model: undefined, maxRetries: 0, defaultUrl: 'about:blank' };
  if (!startUrl || first?.action !== 'navigate') return { ...options, steps, startUrl };
  return {
    ...options,
    startUrl: undefined,
    steps: [{ ...first, url: startUrl }, ...startingAt(startUrl, first.url, rest)],
  };
}

/** Steps that may hit another element than was meant, which no check can notice. */
export function flowWarnings({ name, steps }: Flow): string[] {
  return steps.flatMap(({ step, line }) => {
    const risk = positionRisk(step);
    return risk ? `${name}, line ${line} ${risk}.` : [];
  });
}

/** A replay's error, with the line of the step that failed. */
export function errorWithLine(
  flow: Flow,
  { steps = [] }: ReplayOptions,
  { error, failedAt }: RunOutcome,
): ErrorData | undefined {
  if (!error || failedAt === undefined) return error;
  // Counted from the end: with another start URL, the step that checked the recorded one is left out.
  const failed = flow.steps.at(failedAt === 0 ? 0 : failedAt - steps.length);
  return failed ? { ...error, error: `${flow.name}, line ${failed.line}: ${error.error}` } : error;
}
