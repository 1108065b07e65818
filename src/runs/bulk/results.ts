import type { RunOutcome } from '../../agent/loop/events.js';
import type { ErrorCode, ErrorData } from '../../errors.js';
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

export function resultOf({ row, id }: RowName, outcome: RunOutcome): RowResult {
  const { success, goal, answer, error, url, sessionId, steps, usage } = outcome;
  const ending = error?.interruption ?? error?.code;
  const cutOff = ending === 'CANCELLED' || ending === 'BROWSER_LOST';
  return {
    row,
    id,
    status: success ? 'completed' : cutOff ? 'interrupted' : 'failed',
    success,
    goal,
    answer,
    ...error,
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
  return { row, id, status: 'failed', success: false, ...error };
}

/** For a row whose process died under it. */
export function interruptedResult({ row, id }: RowName, sessionId?: string): RowResult {
  const error = 'It was running when its process ended, so some of its actions may have happened.';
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
