// What act, extract and observe share: one tab, one deadline, one policy and one redactor for the call.

import { BrowserError } from '../../errors.js';
import type { Tab } from '../../page/tab.js';
import type { RunUsage } from '../loop/events.js';
import type { AgentOptions } from '../loop/options.js';
import { RunState } from '../loop/run-state.js';
import type { Model } from '../model/model.js';

export interface AiOptions
  extends Pick<AgentOptions, 'model' | 'secrets' | 'allowedDomains' | 'signal' | 'timeoutMs' | 'call'> {
  onNotice?(message: string): void;
}

export interface AiResult {
  /** The tab's URL afterwards. */
  url: string;
  usage: RunUsage;
}

export interface Job extends AiOptions, Pick<AgentOptions, 'plan' | 'files' | 'saveScreenshot'> {
  instruction: string;
  timeoutMs: number;
}

export function requireModel({ model }: Pick<AiOptions, 'model'>, what: string): Model {
  if (model && !(model instanceof BrowserError)) return model;
  throw new BrowserError(model?.code ?? 'NO_MODEL', `${what} needs a model. ${model?.message ?? ''}`.trim());
}

/** Does `work` within the job's deadline. An error comes out redacted, and led by `failing`. */
export async function inSession<Result extends object>(
  tab: Tab,
  job: Job,
  failing: string,
  work: (run: RunState) => Promise<Result>,
): Promise<Result & AiResult> {
  const call = { ...job.call, timeoutMs: job.timeoutMs };
  const subscribers = [{ onNotice: job.onNotice }];
  const run = new RunState({ ...job, goal: job.instruction, tab, call, subscribers });
  const domains = job.allowedDomains?.includes('*') ? undefined : job.allowedDomains;
  const limit = { action: 'limitDomains', name: crypto.randomUUID() } as const;
  try {
    if (domains) await tab.perform({ ...limit, domains }, { ...call, signal: run.signal });
    await run.perform({ action: 'tabs' }, { byUser: true });
    run.tab.adoptOpenPage();
    const result = await work(run);
    return { ...result, url: run.redactor.redactData(run.url), usage: run.usage };
  } catch (thrown) {
    throw BrowserError.from(thrown).reworded((message) => `${failing}: ${run.redactor.redact(message)}`);
  } finally {
    run.finish();
    // It fails only where there is no limit to lift: the engine refused it, or the tab is gone.
    if (domains) await tab.perform(limit).catch(() => {});
  }
}
