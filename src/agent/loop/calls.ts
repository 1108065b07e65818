import { unlessAborted } from '../../deadline.js';
import { BrowserError } from '../../errors.js';
import { changesPage, traitsOf } from '../../guard/traits.js';
import { type Effects, renderResult } from '../../page/results.js';
import { shorten } from '../../text.js';
import type { Image, ToolCall, ToolSpec } from '../model/model.js';
import type { PageText } from './conversation.js';
import { Ending, type Verdict } from './ending.js';
import type { Done, LiteralStep, Step } from './events.js';
import { type OwnTool, ownTools, partOf, type ToolContext, type ToolResult } from './own-tools.js';
import { type Repetition, repeat } from './repeat.js';
import type { Reply } from './replies.js';
import { takeStep } from './step.js';
import { actionOf, argumentsOf, doneTool, repeatTool, repetitionOf, toolsFor } from './tools.js';

const EARLIER_FAILURE = 'an earlier call failed';
/** A smaller window has no room for the tools of long jobs. */
const SMALL_CONTEXT_TOKENS = 8000;

type OwnCall = { action: 'tool'; tool: OwnTool } & ReturnType<OwnTool['prepare']>;
type Call = LiteralStep | Done | OwnCall | ({ action: 'repeat' } & Repetition);

/** Offers the model its tools, carries out its calls, and adds their results to the conversation. */
export class Calls {
  readonly tools: ToolSpec[];
  /** The latest one, while it still shows the same part of the same page. */
  screenshot?: { image: Image; requests: number; isCurrent: boolean };
  private readonly own: OwnTool[];
  private readonly ending: Ending;
  /** The calls of the current reply that have no result yet. */
  private unanswered: ToolCall[] = [];
  /** Whether the page has changed in ways that no result shows. */
  private isPageUnseen = false;

  constructor(private readonly context: ToolContext) {
    const { run, model, findings } = context;
    const isSmall = (model.contextTokens ?? SMALL_CONTEXT_TOKENS) < SMALL_CONTEXT_TOKENS;
    this.ending = new Ending(context);
    this.own = ownTools(context, isSmall);
    const own = this.own.map(({ name, description, parameters }) => ({ name, description, parameters }));
    this.tools = [...toolsFor(run.options), ...(isSmall ? [] : [repeatTool()]), ...own, doneTool(findings.shape)];
  }

  /** The page's view, or why it cannot be read: the model may still navigate away or answer a dialog. */
  async look(): Promise<PageText> {
    const { run, conversation, evidence } = this.context;
    try {
      const { data } = await run.perform({ action: 'snapshot', budget: conversation.pageTokens }, { lines: true });
      evidence.add(data.text);
      return { text: data.text, lines: data.lines, kind: 'view' };
    } catch (error) {
      run.signal.throwIfAborted();
      return { text: BrowserError.from(error).message };
    }
  }

  async showPage(): Promise<void> {
    const view = await this.look();
    this.context.conversation.add({ role: 'user', text: 'The page now:' }, { ...view, kind: view.kind && 'new' });
  }

  /** Answers the next call of the reply. */
  private tell(text: string, page?: PageText): void {
    this.context.conversation.add({ role: 'tool', callId: this.unanswered.shift()?.id ?? '', text }, page);
  }

  /** As `tell`, with something that the model's answer may rest on. */
  private show(text: string, page?: PageText): void {
    this.context.evidence.add(`${text}\n${page?.text ?? ''}`);
    this.tell(text, page);
  }

  private read(call: ToolCall): Call {
    const tool = this.own.find(({ name }) => name === call.name);
    if (tool) return { action: 'tool', tool, ...tool.prepare(argumentsOf(call)) };
    return call.name === 'repeat' ? { action: 'repeat', ...repetitionOf(call) } : actionOf(call);
  }

  async carryOut({ text, calls: written, shortfall }: Reply, isLastReply: boolean): Promise<Verdict | undefined> {
    const { run } = this.context;
    this.unanswered = [...written];
    this.isPageUnseen = false;
    this.context.evidence.addDerived(text);
    const calls: Call[] = [];
    let fault: string | undefined;
    try {
      for (const call of written) calls.push(this.read(call));
    } catch (error) {
      fault = BrowserError.from(error).message;
    }
    const mayEnd = !fault && !shortfall && calls.slice(0, -1).every((call) => 'tool' in call && call.tool.onlyKeeps);
    let verdict: Verdict | undefined;
    const halt = await run.tab.sequence(calls, async (call, index) => {
      const reason = (index === 0 && text) || undefined;
      if (call.action === 'tool') return this.useTool(call, reason);
      if (call.action === 'repeat') return this.repeat(call);
      if (call.action !== 'done') return this.act(call, reason);
      const review = mayEnd
        ? await this.ending.review(call, isLastReply)
        : 'Not accepted. Look at these results, then call done alone.';
      if (typeof review === 'string') this.tell(review);
      else {
        verdict = review;
        await takeStep(run, {
          source: 'model',
          action: { action: 'done', success: review.success, answer: review.answer },
          reason,
        });
      }
      return {};
    });
    if (fault && !halt) {
      run.notice(`The model's call was refused. ${fault}`);
      this.tell(`Error: ${fault}`);
    }
    while (!verdict && this.unanswered.length > 0) this.tell(`Not run: ${halt ?? EARLIER_FAILURE}.`);
    if (this.isPageUnseen) {
      this.screenshot = undefined;
      await this.showPage();
    }
    return verdict;
  }

  private async useTool({ tool: { name }, subject, run: use }: OwnCall, reason?: string): Promise<Effects | string> {
    const { run } = this.context;
    let result: ToolResult = { told: '' };
    const work = async (): Promise<string> => {
      result = await unlessAborted(use(), run.signal);
      return result.told || shorten(result.data ?? '', 200);
    };
    const step = await takeStep(run, { source: 'model', action: { action: 'tool', name, subject }, reason, work });
    if (step.success) this.show(result.told, result.data === undefined ? undefined : { text: result.data });
    else this.tell('Error:', { text: step.message });
    if (name !== 'extract') return step.success ? {} : EARLIER_FAILURE;
    this.isPageUnseen = true;
    return 'extract may have moved the page';
  }

  private async repeat(repetition: Repetition): Promise<Effects | string> {
    try {
      const { told, report, isWhole } = await repeat(repetition, this.context);
      this.show(told, { text: report });
      this.isPageUnseen = true;
      return isWhole ? {} : 'repeat stopped';
    } catch (error) {
      this.context.run.signal.throwIfAborted();
      this.tell(`Error: ${BrowserError.from(error).message}`);
      return EARLIER_FAILURE;
    }
  }

  private async act(asked: LiteralStep, reason?: string): Promise<Effects | string> {
    const { pageTokens: budget } = this.context.conversation;
    // The text is cut into pages here, after redaction, so that a secret cannot be read in pieces.
    const action: LiteralStep =
      asked.action === 'content'
        ? { action: 'content', target: asked.target, pdf: asked.pdf }
        : { ...asked, ...(asked.action === 'snapshot' && { full: undefined, budget }) };
    const step = await takeStep(this.context.run, { source: 'model', action, reason, budget });
    await this.report(step, asked);
    if (!step.success) return EARLIER_FAILURE;
    return action.action === 'handover' ? 'the person may have changed the page' : step.effects;
  }

  private async report(step: Step, asked: LiteralStep): Promise<void> {
    const { run, conversation } = this.context;
    if (!step.success) {
      const view = step.error?.code === 'STALE_REF' ? await this.look() : undefined;
      this.show('Error:', { ...view, text: [step.message, view?.text].filter(Boolean).join('\n') });
    } else if (asked.action === 'handover') {
      this.show(`${step.message}.${run.personSaid && ` They say: ${run.personSaid}`}`, await this.look());
    } else if (asked.action === 'content') {
      const { told, data } = partOf(
        step.message,
        asked.offset ?? 0,
        Math.min(asked.limit ?? Number.POSITIVE_INFINITY, conversation.readCharacters),
      );
      this.show([told, step.effects.partial].filter(Boolean).join(' '), { text: data });
    } else if (traitsOf(asked).givesValue && step.message.length > conversation.readCharacters) {
      const text = shorten(step.message, conversation.readCharacters);
      this.show(`This is the start of ${step.message.length} characters.`, { text });
    } else {
      const { page, url, newTab, returnedTo } = step.effects;
      if (step.screenshot && asked.action === 'screenshot')
        this.screenshot = { image: step.screenshot, requests: 0, isCurrent: true };
      else if (page || asked.action === 'scroll') this.screenshot = undefined;
      else if (this.screenshot && changesPage(asked)) this.screenshot.isCurrent = false;
      // Once the model has found a way on, it knows what an earlier `repeat` left undone.
      if (changesPage(asked)) this.context.findings.unfinished = undefined;
      const kind = page && (url || newTab || returnedTo) ? 'new' : changesPage(asked) ? 'view' : undefined;
      this.show('', { text: renderResult(step), lines: step.lines?.added, kind });
    }
  }
}
