import type { PendingStep, RunOutcome, RunStart, RunSubscriber, Step } from '../../agent/loop/events.js';
import type { Person } from '../../agent/loop/options.js';
import { renderResult } from '../../page/results.js';
import { plainText } from '../../system/terminal-text.js';
import { counted, formatDuration } from '../../text.js';
import { askYesOrNo, personAtTerminal } from '../ask.js';
import type { Caller } from '../caller.js';
import { oneLine } from '../columns.js';
import { colorsFor } from '../output.js';
import { StatusLine } from '../status-line.js';
import type { RunFlags } from './flags.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MAX_LINE_LENGTH = 300;

/** Where a command's lines go. */
export interface Printer {
  caller: Caller;
  /** To standard output, unless that is for JSON. Text from a page or a model must pass `plainText` first. */
  print(styled: string): void;
  warn(text: string): void;
}

export const indented = (text: string): string => plainText(text).replace(/^/gm, '      ');

/** Such as `3 steps · 2 model calls · 900 tokens in, 40 out · 2 s (model 1.5 s, browser 300 ms)`. */
export function describeUsage(steps: number, usage: RunOutcome['usage']): string {
  const { modelCalls, inputTokens, cachedTokens, outputTokens, totalMs, modelMs, browserMs } = usage;
  const cached = cachedTokens ? ` (${cachedTokens.toLocaleString('en-US')} cached)` : '';
  const counts = `${inputTokens.toLocaleString('en-US')} tokens in${cached}, ${outputTokens.toLocaleString('en-US')} out`;
  const tokens = inputTokens + outputTokens > 0 ? counts : 'tokens not reported';
  return [
    counted(steps, 'step'),
    modelCalls > 0
      ? `${counted(modelCalls, 'model call')} · ${tokens}`
      : modelMs > 0
        ? 'no reply from the model'
        : 'no model calls',
    `${formatDuration(totalMs)} (model ${formatDuration(modelMs)}, browser ${formatDuration(browserMs)})`,
  ].join(' · ');
}

/** Shows one run as it goes: a line for each step and, in a terminal, what is under way. It also asks the person. */
export class RunDisplay implements RunSubscriber, Person {
  private activity = 'Starting the browser';
  private readonly startedAt = Date.now();
  private readonly line: StatusLine;
  private readonly verbose: boolean;

  constructor(
    private readonly printer: Printer,
    private readonly flags: RunFlags,
    private readonly urlIsContext = false,
  ) {
    this.verbose = Boolean(flags.verbose || flags.debug);
    const { caller } = printer;
    this.line = new StatusLine(caller, (room) => {
      const elapsed = Date.now() - this.startedAt;
      const spinner = colorsFor(caller, caller.stderr).cyan(SPINNER[Math.floor(elapsed / 100) % SPINNER.length]);
      // Half the room, since a character may be two columns wide.
      return `${spinner} ${oneLine(this.activity, Math.floor(room / 2) - 4)} ${Math.floor(elapsed / 1000)} s`;
    });
    this.line.start();
  }

  stop(): void {
    this.line.stop();
  }

  onStart({ goal, model, literal }: RunStart): void {
    const { url, 'max-steps': maxSteps } = this.flags;
    const urlLabel = this.urlIsContext ? 'URL (context only; extension uses the active tab)' : 'URL';
    const facts = [
      `Goal: ${goal}`,
      url && `${urlLabel}: ${url.replace(/\/\/[^/]*@/, '//')}`,
      `Model: ${model ?? 'none'}${literal ? ' (the steps are literal)' : ''}`,
      model && `Max steps: ${maxSteps}`,
    ];
    const lines = facts.flatMap((fact) => (fact ? `   ${oneLine(fact, MAX_LINE_LENGTH)}` : []));
    this.print([this.colors.bold('Starting browser agent'), ...lines, ''].join('\n'));
  }

  onThinking(turn: number): void {
    this.activity = 'Thinking';
    if (this.flags.debug) this.print(this.colors.dim(`      Asking the model (turn ${turn})`));
  }

  onAction({ description }: PendingStep): void {
    this.activity = description;
  }

  onStep(step: Step): void {
    const { number, action, description, reason, success, message, fallback = '', effects, durationMs } = step;
    this.activity = 'Working';
    if (action.action === 'done' && !this.flags.debug) return;
    const { dim, green, red } = this.colors;
    const { changes, page, url, status, ...surprises } = effects;
    const shown = this.flags.debug ? effects : this.verbose ? { ...surprises, url, status } : surprises;
    const detail = renderResult({ message: this.verbose || !success ? message : fallback, effects: shown });
    const mark = success ? green('✓') : red(step.error?.code === 'OUTCOME_UNKNOWN' ? '?' : '✗');
    const head = `${mark} ${String(number).padStart(2)}. ${oneLine(description, MAX_LINE_LENGTH)}`;
    const lines = [
      `${head} ${dim(formatDuration(durationMs))}`,
      this.verbose && reason && dim(indented(`Why: ${reason}`)),
      detail && (success ? dim : red)(indented(detail)),
    ];
    this.print(lines.filter(Boolean).join('\n'));
  }

  onNotice(message: string): void {
    this.line.above(() => this.printer.warn(message));
  }

  async handOver(reason: string, signal: AbortSignal): Promise<string | undefined> {
    return this.paused(() => personAtTerminal(this.printer.caller).handOver(reason, signal));
  }

  async confirm(description: string, signal: AbortSignal): Promise<boolean> {
    return this.paused(() => askYesOrNo(this.printer.caller, description, signal));
  }

  private get colors(): ReturnType<typeof colorsFor> {
    return colorsFor(this.printer.caller, this.printer.caller.stdout);
  }

  private print(styled: string): void {
    this.line.above(() => this.printer.print(styled));
  }

  private async paused<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    this.line.stop();
    const reply = await ask();
    this.line.start();
    return reply;
  }
}
