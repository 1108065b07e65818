// What act, extract and observe share: one tab, one deadline, one policy and one redactor for the call.

import { BrowserError } from '../../errors.js';
import { withinDomains } from '../../guard/fence.js';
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

export interface Job extends AiOptions, Pick<AgentOptions, 'files' | 'saveScreenshot'> {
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

function tabFor(tab: Tab, { call: shared, timeoutMs, allowedDomains }: Job, currentUrl: () => string): Tab {
  const complete = (call: CallOptions = {}): CallOptions => ({
    ...shared,
    ...call,
    timeoutMs: call.timeoutMs ?? timeoutMs,
  });
  const perform: Tab['perform'] = (action, call) => tab.perform(action, complete(call));
  return {
    observe: (options, call) => tab.observe(options, complete(call)),
    perform: allowedDomains?.length ? withinDomains(perform, allowedDomains, currentUrl) : perform,
    screencast: (onFrame) => tab.screencast(onFrame),
    close: () => tab.close(),
  };
}

/** The page that is open is the user's choice, so it may be read even if it is a local file. */
async function noteStartPage(run: RunState, tabId: string | undefined): Promise<void> {
  const { data, url } = await run.perform({ action: 'tabs' });
  run.url = (tabId && data.find(({ id }) => id.toLowerCase().startsWith(tabId.toLowerCase()))?.url) || url;
  if (!run.policy.mayView(run.url)) run.policy.trust(run.url);
  run.policy.noteUsedTab();
}

/** Does `work` within the job's deadline. An error comes out redacted, and led by `failing`. */
export async function inSession<Result extends object>(
  tab: Tab,
  job: Job,
  failing: string,
  work: (run: RunState) => Promise<Result>,
): Promise<Result & AiResult> {
  const finished = new AbortController();
  const run: RunState = new RunState({
    ...job,
    goal: job.instruction,
    tab: tabFor(tab, job, () => run.url),
    // Once one model call has failed, those that run beside it are of no use.
    signal: AbortSignal.any([finished.signal, job.signal ?? []].flat()),
    subscribers: [{ onNotice: job.onNotice }],
  });
  try {
    await noteStartPage(run, job.call?.tab);
    const result = await work(run);
    return { ...result, url: run.redactor.redact(run.url), usage: run.usage };
  } catch (thrown) {
    const { code, message, interruption } = BrowserError.from(thrown);
    throw new BrowserError(code, `${failing}: ${run.redactor.redact(message)}`, { interruption });
  } finally {
    run.stopClock();
    finished.abort();
  }
}
