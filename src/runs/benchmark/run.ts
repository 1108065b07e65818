import type { RunOutcome, RunSubscriber } from '../../agent/loop/events.js';
import { messageOf } from '../../errors.js';
import type { Tab } from '../../page/tab.js';
import { type RowCall, runRow } from '../bulk/pool.js';
import type { RowResult } from '../bulk/results.js';
import type { Runner } from '../runner/runner.js';
import type { Score } from './scores.js';
import type { Trial } from './trials.js';

/** Runs one task and judges it. A cancelled task gets no score, since that is not the model's failure. */
export async function runTrial(
  runner: Runner,
  trial: Trial,
  call: Pick<RowCall, 'signal' | 'notify'>,
): Promise<{ score: Score; result: RowResult } | undefined> {
  const { work, judge, end } = await trial.begin();
  let tab: Tab;
  let verdict: { fault?: string } | undefined;
  const judging: RunSubscriber = {
    onNotice: call.notify,
    onStart(run): void {
      tab = run.tab;
    },
    async onEnd(outcome: RunOutcome): Promise<void> {
      verdict = { fault: await judge(outcome, tab).catch((error) => `It could not be judged: ${messageOf(error)}`) };
    },
  };
  const result = await runRow(runner, { ...work, row: 1 }, { ...call, subscribers: [judging] });
  await end?.();
  if (!result || result.code === 'CANCELLED') return undefined;
  const passed = trial.judgedBy === 'model' ? result.success : verdict !== undefined && !verdict.fault;
  const score = {
    name: trial.name,
    category: trial.category,
    passed,
    claimed: result.success,
    judged_by: trial.judgedBy,
    reason: passed ? undefined : (result.error ?? verdict?.fault),
    steps: result.steps ?? 0,
    ideal_steps: trial.idealSteps,
    input_tokens: result.input_tokens ?? 0,
    output_tokens: result.output_tokens ?? 0,
    duration_ms: result.duration_ms ?? 0,
    session_id: result.session_id,
  };
  return { score, result };
}
