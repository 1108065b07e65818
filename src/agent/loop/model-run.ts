import { BrowserError } from '../../errors.js';
import { RunStopped } from '../../guard/permissions.js';
import { changesPage } from '../../guard/traits.js';
import { option } from '../../options.js';
import { renderResult } from '../../page/results.js';
import { clip, counted } from '../../text.js';
import { ContextOverflow, type Image, type Model, type ModelReply, type ToolSpec } from '../model/model.js';
import { callsInText, withoutThinking } from '../model/plain-json.js';
import { Conversation } from './conversation.js';
import type { Step, StepAction } from './events.js';
import { RUN_DEFAULTS } from './options.js';
import { ProgressWatch } from './progress.js';
import type { RunState } from './run-state.js';
import { capture, takeStep } from './step.js';
import { actionOf, toolsFor } from './tools.js';

const MAX_CALLS_PER_REPLY = 50;
const MAX_REASON_LENGTH = 2000;
const EARLIER_FAILURE = 'an earlier call failed';

export interface Verdict {
  success: boolean;
  answer: string;
}

/** Asks the model what to do and does it, turn by turn, until it says that it is done. */
export class ModelRun {
  private readonly conversation: Conversation;
  private readonly tools: ToolSpec[];
  private readonly progress = new ProgressWatch();
  private image?: Image;

  private constructor(
    private readonly run: RunState,
    private readonly model: Model,
  ) {
    this.conversation = new Conversation(model, run.redactor.hideSecrets);
    this.tools = toolsFor(run.options);
  }

  static async start(run: RunState, model: Model): Promise<ModelRun> {
    await model.prepare?.(run.signal);
    return new ModelRun(run, model);
  }

  /** `lastResult` is what the model should know of the step before it takes over. */
  async pursue(task: string, lastResult?: string): Promise<Verdict> {
    const { run, conversation } = this;
    const { maxSteps = RUN_DEFAULTS.maxSteps } = run.options;
    conversation.add({ role: 'user', text: task }, [lastResult, await this.look()].filter(Boolean).join('\n\n'));
    await this.refreshImage();
    for (let turn = 1; turn <= maxSteps; turn++) {
      await run.publish((subscriber) => subscriber.onThinking?.(turn));
      const reply = await this.askForCalls();
      const firstStep = run.steps.length;
      this.image = undefined;
      const verdict = await this.carryOut(reply);
      if (verdict) return verdict;
      const steps = run.steps.slice(firstStep);
      await this.refreshImage();
      const warning = this.progress.review(steps, this.image);
      if (warning) conversation.add({ role: 'user', text: warning });
      if (turn === maxSteps - 1)
        conversation.add({ role: 'user', text: 'One reply is left. Call done with what you have.' });
      if (conversation.isFull) {
        conversation.dropOldPages();
        if (!steps.some(({ effects }) => effects.page)) await this.showPage();
      }
    }
    throw new RunStopped(
      `The goal was not reached in ${counted(maxSteps, 'step')}. Allow more with ${option('maxSteps')}.`,
    );
  }

  /** The page's view, or why it cannot be read: the model may still navigate away or answer a dialog. */
  private async look(): Promise<string> {
    try {
      return (await this.run.perform({ action: 'snapshot', budget: this.conversation.pageTokens })).data.text;
    } catch (error) {
      this.run.signal.throwIfAborted();
      return BrowserError.from(error).message;
    }
  }

  private async showPage(): Promise<void> {
    this.conversation.add({ role: 'user', text: 'The page now:' }, await this.look());
  }

  private async refreshImage(): Promise<void> {
    const { run } = this;
    if (run.options.vision && !this.image && !run.steps.at(-1)?.effects.dialog) {
      this.image = await capture(run, 'model').catch(() => void run.signal.throwIfAborted());
    }
    this.conversation.show(this.image);
  }

  private async complete(): Promise<ModelReply> {
    const { run, conversation, tools } = this;
    try {
      return await run.complete(this.model, { messages: conversation.toMessages(), tools });
    } catch (error) {
      if (!(error instanceof ContextOverflow) || !conversation.shrink()) throw error;
      run.notice('The request was too long for the model. Sending less of the page.');
      await this.showPage();
      return this.complete();
    }
  }

  private async askForCalls(): Promise<ModelReply> {
    for (let attempt = 1; ; attempt++) {
      const raw = await this.complete();
      const reply = raw.calls.length > 0 ? raw : (callsInText(raw.text) ?? raw);
      const text = clip(this.run.redactor.hideSecrets(withoutThinking(reply.text)), MAX_REASON_LENGTH);
      // Some servers repair the JSON of a call that was cut off, so the last call may look complete and not be.
      const whole = raw.cutOff ? reply.calls.slice(0, -1) : reply.calls;
      const calls = whole.slice(0, MAX_CALLS_PER_REPLY);
      const { extra } = raw;
      if (calls.length > 0) {
        this.conversation.add({ role: 'assistant', text, calls, extra });
        if (calls.length < reply.calls.length) this.run.notice(`Only a reply's first ${calls.length} actions are run.`);
        return { text, calls };
      }
      if (attempt > 1 && raw.cutOff) {
        throw new BrowserError(
          'FAILED',
          `The reply of ${this.model.name} was cut off at its limit on length. Pick another model with ${option('model')}.`,
        );
      }
      if (attempt > 1) {
        const said = raw.text.trim() ? `It said: ${clip(raw.text.trim(), MAX_REASON_LENGTH)}` : 'Its reply was empty.';
        throw new BrowserError('FAILED', `The model ${this.model.name} twice replied with no action. ${said}`);
      }
      this.conversation.add({ role: 'assistant', text: text || '(nothing)', extra });
      this.conversation.add({
        role: 'user',
        text: `${raw.cutOff ? 'That was cut off. Be brief. ' : ''}Reply with a tool call. To finish, call done.`,
      });
    }
  }

  private async carryOut({ text, calls }: ModelReply): Promise<Verdict | undefined> {
    const { run, conversation } = this;
    const unanswered = [...calls];
    const tell = (result: string, page?: string): void =>
      conversation.add({ role: 'tool', callId: unanswered.shift()?.id ?? '', text: result }, page);
    const actions: StepAction[] = [];
    let fault: string | undefined;
    try {
      for (const call of calls) actions.push(actionOf(call));
    } catch (error) {
      fault = BrowserError.from(error).message;
    }
    let verdict: Verdict | undefined;
    const halt = await run.tab.sequence(actions, async (action, index) => {
      if (action.action === 'done' && calls.length > 1) {
        tell('Not accepted. Look at these results, then call done alone.');
        return {};
      }
      const reason = (index === 0 && text) || undefined;
      const budget = conversation.pageTokens;
      const step = await takeStep(run, { source: 'model', action: this.limited(action), reason, budget });
      if (action.action === 'done') verdict = action;
      else await this.report(step, action, tell);
      if (!step.success) return EARLIER_FAILURE;
      return action.action === 'handover' ? 'the person may have changed the page' : step.effects;
    });
    if (fault && !halt) {
      run.notice(`The model's call was refused. ${fault}`);
      tell(`Error: ${fault}`);
    }
    while (!verdict && unanswered.length > 0) tell(`Not run: ${halt ?? EARLIER_FAILURE}.`);
    return verdict;
  }

  private limited(action: StepAction): StepAction {
    // The text is cut into pages here, after redaction, so that a secret cannot be read in pieces.
    if (action.action === 'content') return { action: 'content', target: action.target };
    if (action.action === 'snapshot') return { ...action, full: undefined, budget: this.conversation.pageTokens };
    return action;
  }

  private async report(step: Step, asked: StepAction, tell: (result: string, page?: string) => void): Promise<void> {
    const { run, conversation } = this;
    if (!step.success) {
      tell('Error:', step.error?.code === 'STALE_REF' ? `${step.message}\n${await this.look()}` : step.message);
    } else if (asked.action === 'handover') {
      tell(`${step.message}.${run.personSaid && ` They say: ${run.personSaid}`}`, await this.look());
    } else if (asked.action === 'content') {
      const text = step.message;
      const start = asked.offset ?? 0;
      const end = start + Math.min(asked.limit ?? Number.POSITIVE_INFINITY, conversation.readCharacters);
      const more = end < text.length ? `This is part of ${text.length} characters. Go on with offset ${end}.` : '';
      tell(more, text.slice(start, end).toWellFormed() || '(No text.)');
    } else {
      if (asked.action === 'screenshot') this.image = step.screenshot;
      else if (changesPage(asked)) this.image = undefined;
      tell('', renderResult(step));
    }
  }
}
