import type { Outcome, Progress, Question, StepView } from '../../../src/bridge/protocol.js';
import { SENT_UNSEEN } from '../../../src/errors.js';
import { Redactor } from '../../../src/guard/redactor.js';
import { sensitiveIn } from '../../../src/guard/sensitive.js';
import { clip } from '../../../src/text.js';
import { EMPTY_VIEW, type RunView, readHistory, type View, WORKER_STOPPED } from '../shared.js';

const MAX_STEPS_SHOWN = 200;
const MAX_HISTORY = 30;
const MAX_STEP_TEXT = 1000;
const MAX_ANSWER = 100_000;

export function show(change: Partial<View>): void {
  void chrome.storage.session.set(change);
}

const clipped = (text: string | undefined, limit: number): string | undefined => text && clip(text, limit);

/** The run as it ends. The history keeps no steps, so the error names one that may have happened. */
function ended(run: RunView, { status, answer, error }: Outcome): RunView {
  const steps = run.steps.map((step): StepView => {
    if (step.state !== 'running') return step;
    // A step that waits to be allowed has sent nothing.
    const wasSent = step.sends && run.question?.kind !== 'confirm';
    return wasSent ? { ...step, state: 'unknown', detail: SENT_UNSEEN } : { ...step, state: 'failed' };
  });
  const unknown = steps.findLast(({ state }) => state === 'unknown');
  if (error && unknown) error += `\nStep ${unknown.number} (${unknown.label}): sent, outcome unknown.`;
  return { ...run, status, answer: clipped(answer, MAX_ANSWER), error, steps, question: undefined };
}

/** One run, as the panel shows it. */
export class RunDisplay {
  readonly #run: RunView;

  constructor(goal: string, origin: RunView['origin']) {
    this.#run = { goal, origin, status: 'running', steps: [], startedAt: Date.now() };
    show({ run: this.#run, notice: null });
    if (origin === 'panel') void dropDraft(goal);
  }

  progress({ step, goal = this.#run.goal }: Progress): void {
    const steps = this.#run.steps.filter(({ number }) => number !== step?.number);
    if (step) {
      const [thought, detail] = [step.thought, step.detail].map((text) => clipped(text, MAX_STEP_TEXT));
      steps.push({ ...step, label: clip(step.label, MAX_STEP_TEXT), thought, detail });
    }
    this.#update({ goal, steps: steps.slice(-MAX_STEPS_SHOWN) });
  }

  ask(question: Question | undefined): void {
    this.#update({ question });
  }

  end(outcome: Outcome): void {
    this.#update({ ...ended(this.#run, outcome), endedAt: Date.now() });
    if (this.#run.origin === 'commands') show({ run: null });
    // A program keeps its own history, or has asked for none.
    if (this.#run.origin === 'panel') void remember(this.#run);
  }

  #update(change: Partial<RunView>): void {
    if (this.#run.status === 'running') show({ run: Object.assign(this.#run, change) });
  }
}

/** Only once its run has begun, so that a goal that is refused stays in the box. */
async function dropDraft(goal: string): Promise<void> {
  if ((await chrome.storage.session.get<View>(EMPTY_VIEW)).draft === goal) show({ draft: '' });
}

async function remember(run: RunView): Promise<void> {
  // A run that failed before it began has redacted nothing, and an answer may hold a key that was asked for.
  const redactor = new Redactor();
  redactor.learn(sensitiveIn(run.goal, []));
  const { goal, answer, error } = run;
  const kept = { ...run, ...redactor.redact({ goal, answer, error }), steps: [] };
  await chrome.storage.local.set({ history: [kept, ...(await readHistory())].slice(0, MAX_HISTORY) });
}

/** A run that is shown as running when the service worker starts went down with the previous one. */
export async function endInterruptedRun(startedBefore: number): Promise<void> {
  const { run } = await chrome.storage.session.get<View>(EMPTY_VIEW);
  if (run?.status !== 'running' || run.startedAt >= startedBefore) return;
  const cancelled = ended(run, { status: 'cancelled', error: WORKER_STOPPED });
  show({ run: run.origin === 'commands' ? null : cancelled });
  if (run.origin === 'panel') await remember(cancelled);
}
