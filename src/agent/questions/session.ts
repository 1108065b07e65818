// What act, extract and observe share: one tab, one deadline, one policy and one redactor for the call.

import { BrowserError } from '../../errors.js';
import { proxyTab } from '../../page/proxy.js';
import type { CallOptions, Tab } from '../../page/tab.js';
import type { RunUsage } from '../loop/events.js';
import type { AgentOptions } from '../loop/options.js';
import { MAX_GOAL_LENGTH } from '../loop/plan.js';
import { RunState } from '../loop/run-state.js';
import type { Model } from '../model/model.js';

export interface AiOptions extends Pick<AgentOptions, 'model' | 'secrets' | 'allowedDomains' | 'signal' | 'timeoutMs'> {
  /** Options for every call on the tab. */
  call?: Pick<CallOptions, 'tab' | 'downloadDir'>;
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

export function checkInstruction(instruction: string, example: string): void {
  if (!instruction.trim()) {
    throw new BrowserError('INVALID_INPUT', `The instruction is empty. Write one such as "${example}".`);
  }
  if (instruction.length > MAX_GOAL_LENGTH) {
    throw new BrowserError('INVALID_INPUT', `The instruction is longer than ${MAX_GOAL_LENGTH} characters.`);
  }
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
  const { timeoutMs } = job;
  const perform: Tab['perform'] = (action, call) =>
    tab.perform(action, { ...job.call, ...call, timeoutMs: call?.timeoutMs ?? timeoutMs });
  const subscribers = [{ onNotice: job.onNotice }];
  const run = new RunState({ ...job, goal: job.instruction, tab: proxyTab(tab, { perform }), subscribers });
  try {
    await run.perform({ action: 'tabs' });
    run.tab.adoptOpenPage({ forSecrets: false });
    const result = await work(run);
    return { ...result, url: run.redactor.redact(run.url), usage: run.usage };
  } catch (thrown) {
    const { code, message, interruption } = BrowserError.from(thrown);
    throw new BrowserError(code, `${failing}: ${run.redactor.redact(message)}`, { interruption });
  } finally {
    run.finish();
  }
}
