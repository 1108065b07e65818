import type { Outcome, Progress, Question } from '../../../src/bridge/protocol.js';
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

  end({ status, answer, error }: Outcome): void {
    const steps = this.#run.steps.map((step) =>
      step.state === 'running' ? { ...step, state: 'failed' as const } : step,
    );
    const ending = { status, answer: clipped(answer, MAX_ANSWER), error, endedAt: Date.now() };
    this.#update({ ...ending, steps, question: undefined });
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
  await chrome.storage.local.set({ history: [{ ...run, steps: [] }, ...(await readHistory())].slice(0, MAX_HISTORY) });
}

/** A run that is shown as running when the service worker starts went down with the previous one. */
export async function endInterruptedRun(startedBefore: number): Promise<void> {
  const { run } = await chrome.storage.session.get<View>(EMPTY_VIEW);
  if (run?.status !== 'running' || run.startedAt >= startedBefore) return;
  const error = WORKER_STOPPED;
  show({ run: run.origin === 'commands' ? null : { ...run, status: 'cancelled', error, question: undefined } });
}
