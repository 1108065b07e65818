import type { PendingStep, RunOutcome, RunSubscriber } from '../agent/loop/events.js';
import type { Person } from '../agent/loop/options.js';
import { unlessAborted } from '../deadline.js';
import type { BrowserError } from '../errors.js';
import { RunStopped } from '../guard/permissions.js';
import { sendsInput } from '../page/remote-call.js';
import { type Answer, errorFrom, type Outcome, type Progress, type Question, type StepView } from './protocol.js';

/** Turns a run's events into what the side panel shows. */
export function reportProgress(goal: string, show: (progress: Progress) => void): RunSubscriber {
  const report = (step: PendingStep, state: StepView['state'], detail?: string): void => {
    if (step.action.action === 'done') return;
    const sends = sendsInput(step.action.action);
    show({ step: { number: step.number, label: step.description, thought: step.reason, state, sends, detail } });
  };
  return {
    onStart: (run) => show({ goal: run.goal }),
    onAction: (step) => report(step, 'running'),
    onStep: (step) =>
      step.success
        ? report(step, 'ok')
        : report(step, step.error?.code === 'OUTCOME_UNKNOWN' ? 'unknown' : 'failed', step.message),
    onPassword: (redact) => show({ goal: redact(goal) }),
  };
}

/** The person who answers questions in the side panel, or in a client of their own. */
export function personAt(ask: (question: Question, signal: AbortSignal) => Promise<Answer>): Person {
  return {
    confirm: async (text, signal) => (await ask({ kind: 'confirm', text }, signal)).yes,
    async handOver(text, signal) {
      const { yes, reply = '' } = await ask({ kind: 'handover', text }, signal);
      return yes ? reply : undefined;
    },
  };
}

/** Holds the one question that a run waits on. */
export class OpenQuestion {
  #resolve?: (answer: Answer) => void;

  wait(signal: AbortSignal): Promise<Answer> {
    const { promise, resolve } = Promise.withResolvers<Answer>();
    this.#resolve = resolve;
    return unlessAborted(promise, signal);
  }

  answer(answer: Answer): void {
    this.#resolve?.(answer);
  }
}

export function outcomeOf({ status, answer, error }: RunOutcome): Outcome {
  return { status, answer: answer || undefined, ...error };
}

/** The error that ends a run whose session was ended from outside. */
export function reasonFor({ status, error = 'The session ended.', code = 'CANCELLED' }: Outcome): BrowserError {
  return status === 'stopped' ? new RunStopped(error) : errorFrom({ code, error });
}
