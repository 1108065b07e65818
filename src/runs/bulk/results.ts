import type { RunOutcome, Step } from '../../agent/loop/events.js';
import type { ErrorCode, ErrorData } from '../../errors.js';
import { hideByForm } from '../../guard/sensitive-forms.js';
import { sendsInput } from '../../page/remote-call.js';
import type { Task } from './tasks.js';

/** `interrupted`: it began and was cut off, so some of its actions may have happened. */
export type ResultStatus = 'completed' | 'failed' | 'interrupted';

/** How one row ended. */
export interface RowResult {
  row: number;
  id?: string;
  status: ResultStatus;
  success: boolean;
  /** Set only once the run has ended: until then, a password in it may not have been recognised yet. */
  goal?: string;
  answer?: string;
  error?: string;
  code?: ErrorCode;
  url?: string;
  session_id?: string;
  steps?: number;
  input_tokens?: number;
  output_tokens?: number;
  duration_ms?: number;
  /** For a row that went through a queue: its id there, and who ran it. */
  job?: string;
  worker?: string;
}

type RowName = Pick<Task, 'row' | 'id'>;

/** These end a run from outside, and say nothing of whether the site did what it was asked. */
const CUT_SHORT: ErrorCode[] = ['TIMEOUT', 'TAB_CLOSED', 'MODEL_UNAVAILABLE', 'ENVIRONMENT'];
const GATEWAY_FAULTS = [502, 504];

/** The site had not answered the step, or a proxy gave up on it. */
function isUnanswered({ error, effects: { pending, status = 0 } }: Step): boolean {
  return Boolean(pending) || GATEWAY_FAULTS.includes(status) || error?.code === 'NAVIGATION_FAILED';
}

/** For a run that did not complete: the step that a second try might carry out twice, if there is one. */
function stepInDoubt({ steps, status, error, submitted }: RunOutcome): Step | undefined {
  const unknown = steps.findLast((step) => step.error?.code === 'OUTCOME_UNKNOWN');
  const last = steps.findLast((step) => sendsInput(step.action.action) && (step.success || isUnanswered(step)));
  // Even a step that failed may have set off the request.
  if (submitted) return unknown ?? last ?? steps.findLast((step) => sendsInput(step.action.action));
  if (unknown || !last) return unknown;
  const timedOut = steps.some((step) => step.number > last.number && step.error?.code === 'TIMEOUT');
  const wasCutShort = status !== 'failed' || CUT_SHORT.some((code) => code === error?.code);
  return wasCutShort || timedOut || isUnanswered(last) ? last : undefined;
}

export function resultOf({ row, id }: RowName, outcome: RunOutcome): RowResult {
  const { success, goal, answer, error, url, sessionId, steps, usage } = outcome;
  const ending = error?.interruption ?? error?.code;
  const inDoubt = success ? undefined : stepInDoubt(outcome);
  const cutOff = inDoubt || ending === 'CANCELLED' || ending === 'BROWSER_LOST';
  return {
    row,
    id,
    status: success ? 'completed' : cutOff ? 'interrupted' : 'failed',
    success,
    goal,
    answer,
    ...error,
    ...(inDoubt && {
      error: `${error?.error}\nStep ${inDoubt.number} (${inDoubt.description}): sent, outcome unknown.`,
    }),
    url,
    session_id: sessionId,
    steps: steps.filter(
      ({ source, action }) => source !== 'start' && action.action !== 'done' && action.action !== 'tool',
    ).length,
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    duration_ms: Math.round(usage.totalMs),
  };
}

export function failedResult({ row, id }: RowName, error: ErrorData): RowResult {
  return { row, id, status: 'failed', success: false, ...error, error: hideByForm(error.error) };
}

/** For a row whose process died under it. */
export function interruptedResult({ row, id }: RowName, sessionId?: string): RowResult {
  const error = 'It was running when its process ended, so some of its actions may have happened (outcome unknown).';
  return { row, id, status: 'interrupted', success: false, error, code: 'CANCELLED', session_id: sessionId };
}

export function tally(results: readonly Pick<RowResult, 'status'>[]): Record<ResultStatus, number> {
  const counts = { completed: 0, failed: 0, interrupted: 0 };
  for (const { status } of results) counts[status] += 1;
  return counts;
}

/** Such as `5 completed, 1 failed`. */
export function describeTally(results: readonly Pick<RowResult, 'status'>[]): string {
  const counts = Object.entries(tally(results)).filter(([status, count]) => count > 0 || status === 'completed');
  return counts.map(([status, count]) => `${count} ${status}`).join(', ');
}
