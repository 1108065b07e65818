// Remembers what the model made of an instruction, and decides when that still holds.

import { hash } from 'node:crypto';
import { targetsOf } from '../../guard/traits.js';
import { parseAction } from '../../page/actions.js';
import { parseTarget } from '../../page/target.js';
import { keyOf } from '../../page/view-lines.js';
import { z } from '../../zod.js';
import type { LiteralStep, Step } from '../loop/events.js';
import type { RunState } from '../loop/run-state.js';
import { durableAction } from '../loop/step.js';
import { lookUp, type PageText } from '../questions/page-text.js';

/** Words that pick an element by comparison. An instruction with one is cached only for an unchanged page. */
const RELATIVE =
  /\b(?:first|second|third|last|\d+(?:st|nd|rd|th)|\w{2,}est|most|least|top|bottom|current|selected|today|tomorrow)\b/i;

/** Where entries are kept, by a key of hex digits. A store that fails acts as an empty one. */
export interface ActCache {
  read(key: string): Promise<unknown>;
  write(key: string, entry: unknown): Promise<void>;
  remove(key: string): Promise<void>;
}

const entrySchema = z.object({
  format: z.literal(1),
  /** A digest of the page's text, where the steps hold only for that very page. */
  page: z.string().optional(),
  /** Typed text is never stored: `typed` is where it starts and ends in the instruction. */
  steps: z.array(z.looseObject({ action: z.string(), typed: z.tuple([z.int(), z.int()]).optional() })).min(1),
});
type Entry = z.infer<typeof entrySchema>;

/** The cache entry of one instruction at one address. */
export class Memory {
  private readonly key: string;

  constructor(
    private readonly run: RunState,
    private readonly instruction: string,
    private readonly cache: ActCache | undefined,
  ) {
    this.key = hash('sha256', JSON.stringify([run.url, instruction]));
  }

  /** The cached steps with fresh refs, if each target still means one element that can be used. */
  async recall(readPage: () => Promise<PageText>): Promise<LiteralStep[] | undefined> {
    const entry = entrySchema.safeParse(await this.cache?.read(this.key)).data;
    if (!entry || (entry.page && entry.page !== this.fingerprint(await readPage()))) return undefined;
    const steps: LiteralStep[] = [];
    for (const { typed, ...step } of entry.steps) {
      if (typed) step.text = this.instruction.slice(...typed);
      for (const [field, target] of targetsOf(step)) {
        const element = await lookUp(this.run, target);
        if (!element?.visible) return undefined;
        step[field] = element.ref;
      }
      try {
        steps.push(parseAction(step));
      } catch {
        return undefined;
      }
    }
    return steps;
  }

  /** `page` is what the model chose from. */
  async keep(taken: Step[], page: PageText, lasting: boolean): Promise<void> {
    const { instruction } = this;
    const actions = taken.map(durableAction);
    const steps: Entry['steps'] = [];
    for (const action of actions) {
      // An address may hold a token, and text that is not in the instruction is the page's or the model's own.
      if (action.action === 'navigate' || (action.action === 'type' && !instruction.includes(action.text))) return;
      if (action.action !== 'type') steps.push({ ...action });
      else {
        const start = instruction.indexOf(action.text);
        steps.push({ ...action, text: undefined, typed: [start, start + action.text.length] });
      }
    }
    // The key is a hash of the instruction, from which a password in it could be found by guessing.
    const text = instruction + JSON.stringify(steps);
    if (this.run.redactor.redact(text) !== text) return;
    const goesByPosition = actions.flatMap(targetsOf).some(([, target]) => {
      const parsed = parseTarget(target);
      return parsed.kind !== 'named' || parsed.position !== undefined;
    });
    const holdsAnywhere = lasting && !goesByPosition && !RELATIVE.test(instruction);
    const entry: Entry = { format: 1, page: holdsAnywhere ? undefined : this.fingerprint(page), steps };
    await this.cache?.write(this.key, entry);
  }

  async forget(): Promise<void> {
    await this.cache?.remove(this.key);
  }

  /** Includes the date: on an unchanged calendar, "tomorrow" means another cell each day. */
  private fingerprint({ lines }: PageText): string {
    return hash('sha256', new Date().toDateString() + lines.map(keyOf).join('\n'));
  }
}
