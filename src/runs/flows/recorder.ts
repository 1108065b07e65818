import { formatStep } from '../../agent/literal/format.js';
import type { LiteralStep, RunOutcome, RunStart, RunSubscriber } from '../../agent/loop/events.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { changesPage } from '../../guard/traits.js';
import { mapStrings } from '../../text.js';
import { FLOW_FORMAT, type Flow, type FlowStep, isSecretName, linesOf } from './flow.js';
import { generalise } from './generalise.js';
import { type Recording, transcribe } from './transcribe.js';
import type { Variables } from './variables.js';

export interface Draft {
  text: string;
  notes: string[];
}

/** The place of the step at which a literal run first failed, from 0. Negative if none did. */
export function failedStepIndex({ steps }: RunOutcome): number {
  return steps.filter(({ source }) => source === 'literal').findIndex(({ success }) => !success);
}

/** Follows a run, and afterwards writes it as a new flow or mends the flow that it came from. */
export class FlowRecorder implements RunSubscriber {
  private firstUrl = '';
  private redact: (text: string) => string = String;

  /** `written` are the run's literal steps before their variables were filled in. */
  constructor(
    private readonly written: LiteralStep[],
    private readonly variables: Variables,
    private readonly secrets: Record<string, string> = {},
  ) {}

  async onStart({ tab, redact }: RunStart): Promise<void> {
    this.redact = redact;
    this.firstUrl = (await tab.perform({ action: 'tabs' })).url;
  }

  compose(outcome: RunOutcome): Draft {
    const { lines, notes } = transcribe(this.recording(outcome));
    // A run may begin on a page that was open already, and a replay has to get there.
    if (!lines[0]?.startsWith('go to ') && /^https?:/.test(this.firstUrl))
      lines.unshift(formatStep(generalise({ action: 'navigate', url: this.redact(this.firstUrl) }, this.variables)));
    return { text: `${[`flow format ${FLOW_FORMAT}`, ...this.declarations(lines), '', ...lines].join('\n')}\n`, notes };
  }

  /**
   * The flow with the model's steps in place of those that it took over. What the user wrote before them stays, and
   * so do the checks and readings at the end. Nothing, if the model did nothing that a replay could repeat.
   */
  mend(flow: Flow, outcome: RunOutcome): Draft | undefined {
    if (!outcome.steps.some(({ source, action, success }) => source === 'model' && success && changesPage(action)))
      return undefined;
    const { lines: healed, notes } = transcribe(this.recording(outcome), ({ source }) => source === 'model');
    const ending = flow.steps.findLastIndex(({ step }) => changesPage(step) || step.action === 'handover') + 1;
    const replaced = flow.steps.slice(Math.min(failedStepIndex(outcome), ending), ending);
    const firstReplaced = replaced[0] ?? (flow.steps[ending] as FlowStep);
    const closing = flow.steps.slice(ending).map(({ step }) => formatStep(step));
    while (closing.includes(healed.at(-1) ?? '')) healed.pop();

    const gone = new Set(replaced);
    const stepsByLine = new Map<number, FlowStep[]>();
    for (const each of flow.steps) stepsByLine.set(each.line, [...(stepsByLine.get(each.line) ?? []), each]);
    const lines = linesOf(flow.text).flatMap((text, index) => {
      const own = stepsByLine.get(index + 1);
      if (!own) return [text.trim().startsWith('#') ? this.redact(text) : text];
      const touched = (each: FlowStep): boolean => gone.has(each) || each === firstReplaced;
      if (!own.some((each) => touched(each) || this.sourceOf(each) !== each.source)) return [text];
      return own.flatMap((each) => [
        ...(each === firstReplaced ? healed : []),
        ...(gone.has(each) ? [] : [this.sourceOf(each)]),
      ]);
    });
    const undeclared = this.declarations(healed).filter((line) => !lines.includes(line));
    return { text: [...undeclared, ...lines].join(flow.text.includes('\r\n') ? '\r\n' : '\n'), notes };
  }

  /** A password that the user wrote into a step does not get written again. */
  private sourceOf({ step, source }: FlowStep): string {
    const redacted = formatStep(mapStrings(step, this.redact));
    return redacted === formatStep(step) ? source : redacted;
  }

  /** Capitals mark a secret by themselves. */
  private declarations(lines: string[]): string[] {
    const names = [...new Set(placeholdersIn(lines.join('\n')))];
    return names
      .filter((name) => Object.hasOwn(this.secrets, name) && !isSecretName(name))
      .map((name) => `secret ${name}`);
  }

  private recording(outcome: RunOutcome): Recording {
    const { variables, firstUrl, redact } = this;
    return { outcome, variables, firstUrl, written: mapStrings(this.written, redact) };
  }
}
