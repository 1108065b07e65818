import { RUN_DEFAULTS } from '../agent/loop/options.js';
import { Bridge } from '../bridge/bridge.js';
import { isOutcome, type Outcome, type StepView } from '../bridge/protocol.js';
import { BrowserError } from '../errors.js';
import type { Env } from '../options.js';

const LONGEST_EXTENSION_WAIT_MS = 15_000;

export interface ProgressOptions {
  /** The bridge's own model and step limit are the defaults. */
  model?: string;
  maxSteps?: number;
  /** In seconds (default 120). */
  timeout?: number;
  /** Default: where the state folder's bridge listens. */
  port?: number;
  env?: Env;
  signal?: AbortSignal;
  /** Called as each step begins, and again as it ends. */
  onProgress?(step: StepView): void;
}

export interface ProgressResult extends Outcome {
  success: boolean;
  sessionId: string;
  steps: StepView[];
}

/**
 * Has a running bridge pursue a goal in the extension's browser. A goal that fails is a result;
 * a bridge or an extension that is not there, a timeout and an abort are thrown as a `BrowserError`.
 */
export async function runBrowserAgentWithProgress(
  goal: string,
  options: ProgressOptions = {},
): Promise<ProgressResult> {
  const { env = process.env, timeout = RUN_DEFAULTS.timeoutSeconds, port, signal } = options;
  const deadline = Date.now() + timeout * 1000;
  const server = new Bridge({ env }, port);
  if (!server.safeguardsOff.includes('PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT')) {
    await server.awaitExtension(Math.min(LONGEST_EXTENSION_WAIT_MS, timeout * 1000), signal).catch((error) => {
      throw BrowserError.from(error);
    });
  }
  await using bridge = await server.connect();
  const { model, maxSteps: max_steps, onProgress } = options;
  const session_id = crypto.randomUUID();
  const steps: StepView[] = [];
  const ended = bridge.next(
    (message) => {
      if (message.type === 'question') bridge.send({ type: 'answer', session_id, yes: false });
      if (message.type !== 'progress' || !message.step) return isOutcome(message) ? message : undefined;
      if (message.step.state !== 'running') steps.push(message.step);
      onProgress?.(message.step);
      return undefined;
    },
    deadline - Date.now(),
    signal,
  );
  const started = bridge.request({ type: 'start_session', session_id, goal, model, max_steps }, 'running');
  const [, { type: _, session_id: sessionId, ...outcome }] = await Promise.all([started, ended]).catch((error) => {
    if (error.code !== 'TIMEOUT') throw error;
    const reason = `The goal was not finished within ${timeout} s.`;
    bridge.send({ type: 'stop_session', session_id, reason });
    throw new BrowserError('TIMEOUT', `${reason} Give it a longer timeout.`);
  });
  return { ...outcome, success: outcome.status === 'completed', sessionId, steps };
}
