import { RunStopped } from '../../guard/permissions.js';
import { option } from '../../options.js';
import { renderResult } from '../../page/results.js';
import type { Image } from '../model/model.js';
import type { Step } from './events.js';

const IDLE_TURNS_TO_WARN = 2;
const IDLE_TURNS_TO_STOP = 4;

/** Notices a model that goes round in circles: turns in which each action and its result have been seen before. */
export class ProgressWatch {
  private readonly seen = new Set<string>();
  private idleTurns = 0;

  /** Gives a warning for the model, or throws when it is time to stop. */
  review(steps: Step[], image: Image | undefined): string | undefined {
    // Waiting for something slow is not a loop, and the step limit bounds it.
    if (steps.length > 0 && steps.every(({ action, success }) => action.action === 'wait' && success)) return undefined;
    // A page that loads again has new refs and is still the same page.
    const outcomes = steps.map((step) => `${step.description}\n${renderResult(step)}`.replace(/\be\d+\b/g, 'e'));
    const before = this.seen.size;
    for (const outcome of [...outcomes, image?.base64 ?? '']) this.seen.add(outcome);
    this.idleTurns = this.seen.size > before ? 0 : this.idleTurns + 1;
    if (this.idleTurns >= IDLE_TURNS_TO_STOP) {
      const what = steps.at(-1)?.description;
      throw new RunStopped(
        what
          ? `The model is stuck: it keeps repeating ${what} with no progress. Try a more specific goal.`
          : `The model is stuck: it keeps making calls that cannot run. Pick another with ${option('model')}.`,
      );
    }
    if (this.idleTurns < IDLE_TURNS_TO_WARN) return undefined;
    return 'You are repeating yourself and nothing changes. Try another way, or call done with success false.';
  }
}
