import { RunStopped } from '../../guard/permissions.js';
import { option } from '../../options.js';
import { counted } from '../../text.js';
import { ContextOverflow, type Image, type Model, type ModelReply } from '../model/model.js';
import { Calls } from './calls.js';
import { Conversation } from './conversation.js';
import type { Verdict } from './ending.js';
import { Evidence } from './evidence.js';
import type { Findings } from './findings.js';
import { RUN_DEFAULTS } from './options.js';
import { ProgressWatch } from './progress.js';
import { describeRepliesLeft, systemPrompt } from './prompt.js';
import { askForCalls } from './replies.js';
import type { RunState } from './run-state.js';
import { capture } from './step.js';

/** A screenshot that the model asked for goes with this many requests, unless the view moves first. */
const SCREENSHOT_REQUESTS = 3;

export function stepLimitReached({ options: { maxSteps = RUN_DEFAULTS.maxSteps } }: RunState): RunStopped {
  return new RunStopped(
    `The goal was not reached in ${counted(maxSteps, 'step')}. Allow more with ${option('maxSteps')}.`,
  );
}

/** Asks the model what to do and does it, turn by turn, until it says that it is done. */
export class ModelRun {
  private readonly conversation: Conversation;
  private readonly calls: Calls;
  private readonly evidence = new Evidence();
  private readonly progress = new ProgressWatch();

  private constructor(
    private readonly run: RunState,
    private readonly model: Model,
    private readonly findings: Findings,
  ) {
    this.conversation = new Conversation({
      model,
      system: systemPrompt(run.options),
      hideSecrets: (text) => run.redactor.hideSecrets(text),
      recall: () => [run.options.resumes, findings.recall()].filter(Boolean).join('\n'),
    });
    this.calls = new Calls({ run, model, findings, evidence: this.evidence, conversation: this.conversation });
  }

  static async start(run: RunState, model: Model, findings: Findings): Promise<ModelRun> {
    await model.prepare?.(run.signal);
    return new ModelRun(run, model, findings);
  }

  /** `lastResult` is what the model should know of the step before it takes over. */
  async pursue(task: string, lastResult = ''): Promise<Verdict> {
    const { run, conversation, calls } = this;
    const { maxSteps = RUN_DEFAULTS.maxSteps, instructions, resumes } = run.options;
    const view = await calls.look();
    this.evidence.add(
      [instructions, task, resumes, lastResult, JSON.stringify([this.findings.notes, this.findings.rows])].join('\n'),
    );
    const text = [lastResult, view.text].filter(Boolean).join('\n\n');
    conversation.begin(task, { ...view, text, kind: 'new' }, describeRepliesLeft(maxSteps));
    await this.attachScreenshot();
    for (let turn = 1; turn <= maxSteps; turn++) {
      await run.publish((subscriber) => subscriber.onThinking?.(turn));
      const reply = await askForCalls(conversation, this.model.name, () => this.complete());
      if (reply.shortfall) run.notice(reply.shortfall);
      const firstStep = run.steps.length;
      const verdict = await calls.carryOut(reply, turn === maxSteps);
      if (verdict) return verdict;
      const warning = this.progress.review(run.steps.slice(firstStep), await this.attachScreenshot());
      const footer = [reply.shortfall, warning, describeRepliesLeft(maxSteps - turn)].filter(Boolean).join('\n');
      if (conversation.endTurn(footer)) await calls.showPage();
    }
    throw stepLimitReached(run);
  }

  private async attachScreenshot(): Promise<Image | undefined> {
    const { run, calls } = this;
    if (calls.screenshot && calls.screenshot.requests++ >= SCREENSHOT_REQUESTS) calls.screenshot = undefined;
    if (run.options.vision && !(calls.screenshot?.isCurrent && calls.screenshot.requests === 1)) {
      const hasDialog = run.steps.at(-1)?.effects.dialog;
      const image = hasDialog ? undefined : await capture(run, 'model').catch(() => void run.signal.throwIfAborted());
      calls.screenshot = image && { image, requests: 1, isCurrent: true };
    }
    const { image, isCurrent } = calls.screenshot ?? {};
    this.evidence.hasPictures ||= Boolean(image);
    this.conversation.show(image, `The page ${isCurrent ? 'now' : 'before your latest actions'}, with refs marked:`);
    return image;
  }

  private async complete(): Promise<ModelReply> {
    const { run, conversation, calls } = this;
    try {
      return await run.complete(this.model, { messages: conversation.toMessages(), tools: calls.tools });
    } catch (error) {
      if (!(error instanceof ContextOverflow) || !conversation.shrink()) throw error;
      run.notice('The request was too long for the model. Sending less of the page.');
      await calls.showPage();
      return this.complete();
    }
  }
}
