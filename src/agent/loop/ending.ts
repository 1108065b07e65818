// Checks the model's last word.
import { BrowserError } from '../../errors.js';
import type { Done } from './events.js';
import { doubtAbout } from './evidence.js';
import { saveRows, sourcesFor, type ToolContext } from './own-tools.js';

export interface Verdict {
  success: boolean;
  answer: string;
  data?: unknown;
  /** What the run could not bear out, and the model held to when it was sent back. */
  doubts?: string[];
  /** The model had no reply left in which to finish. */
  ranOut?: boolean;
}

export class Ending {
  private wasSentBack = false;

  constructor(private readonly context: ToolContext) {}

  /** The run's verdict, or what to tell the model instead. A doubt sends it back once, and bad data every time. */
  async review({ success, answer, data }: Done, isLastReply: boolean): Promise<Verdict | string> {
    const { run, findings, evidence } = this.context;
    if (!success) return { success, answer, ranOut: isLastReply };
    evidence.addDerived(answer);
    const refuse = (why: string): Verdict | string =>
      isLastReply ? { success: false, answer, doubts: [why], ranOut: true } : `Not accepted. ${why}`;
    try {
      const sources = await sourcesFor(data, this.context);
      const unseen = evidence.unseenIn(answer, findings.shape && data);
      const doubts = [
        unseen.length > 0 && `No page showed ${unseen.join(', ')}.`,
        findings.unfinished ?? doubtAbout(run.steps),
      ].filter((doubt) => typeof doubt === 'string');
      if (doubts.length > 0 && !this.wasSentBack) {
        this.wasSentBack = true;
        const advice = 'Check the page, or show your arithmetic (2 × 14 = 28), then call done again.';
        return refuse(`${doubts.join(' ')}${isLastReply ? '' : ` ${advice}`}`);
      }
      if (findings.shape?.row && data !== undefined) await saveRows([data].flat(), sources, this.context);
      const checked = await findings.shape?.check(
        findings.shape.row ? findings.rows : run.redactor.redactData(data),
        sources,
      );
      return { success, answer, data: checked, doubts: doubts.length > 0 ? doubts : undefined };
    } catch (error) {
      run.signal.throwIfAborted();
      return refuse(BrowserError.from(error).message);
    }
  }
}
