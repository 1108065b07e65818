import type { RunOutcome } from '../../agent/loop/events.js';

/** A run's outcome as the library and the command line's JSON give it. */
export interface RunResult {
  success: boolean;
  status: RunOutcome['status'];
  answer: string;
  /** With a schema and no output file: what was found. */
  data?: unknown;
  /** How many rows the data or the output file has. */
  rows?: number;
  /** The run did not complete, and `answer`, `data` or the rows are what it had found by then. */
  partial?: boolean;
  /** What in the answer the run could not bear out. */
  doubts?: string[];
  error?: string;
  code?: string;
  interruption?: string;
  session_id: string;
  url: string;
  steps: { number: number; action: string; success: boolean; result: string; reason?: string; screenshot?: string }[];
  usage: Record<
    'model_calls' | 'input_tokens' | 'cached_tokens' | 'output_tokens' | 'model_ms' | 'browser_ms' | 'total_ms',
    number
  >;
  artifacts: RunOutcome['artifacts'];
}

export function runResultOf({
  success,
  status,
  answer,
  data,
  rows,
  partial,
  doubts,
  error,
  sessionId,
  url,
  steps,
  usage,
  artifacts,
}: RunOutcome): RunResult {
  return {
    success,
    status,
    answer,
    data,
    rows,
    partial,
    doubts,
    ...error,
    session_id: sessionId,
    url,
    steps: steps.map(({ number, description, success, message, reason, screenshotPath }) => ({
      number,
      action: description,
      success,
      result: message,
      reason,
      screenshot: screenshotPath,
    })),
    usage: {
      model_calls: usage.modelCalls,
      input_tokens: usage.inputTokens,
      cached_tokens: usage.cachedTokens,
      output_tokens: usage.outputTokens,
      model_ms: usage.modelMs,
      browser_ms: usage.browserMs,
      total_ms: usage.totalMs,
    },
    artifacts,
  };
}
