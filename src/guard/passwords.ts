// Tells a password from what is written, before any page has shown it to be one.
import type { StepAction } from '../agent/loop/events.js';

export const PASSWORD_WORD = /pass(?:word|code|phrase|wd)|\bpin\b/i;

/** Such as `password is "open sesame"`, `password: hunter2` or `PIN 4711`. */
const LABELLED =
  /\b(?:[Pp]ass(?:word|code|phrase|wd)|PASSWORD|PIN)(?: field)?(?: (?:is|to|as|with))?(?:\s*[:=]\s*|\s+)(?:"([^"]+)"|“([^”]+)”|'([^']+)'(?!\w)|(\S{4,}))/g;
const IN_URL = /\bhttps?:\/\/[^\s/:@]*:([^\s/]+)@/gi;

/** Hiding an ordinary word would shred the history, so a value with no quotes must not look like a word or an address. */
function bareValue(word: string): string {
  const value = word.replace(/[.,;)]+$/, '');
  const isOdd = /[\d#$%&*+@^_~]/.test(value) && !/:\/\/|@[\w-]+\.[a-z]/i.test(value);
  return isOdd && value.length >= 4 ? value : '';
}

/** The text, if the step alone shows that it is a password. */
export function apparentPassword(step: StepAction): string | undefined {
  return step.action === 'type' && PASSWORD_WORD.test(step.target) ? step.text : undefined;
}

/** The passwords that a goal shows to be such. `steps` are its literal steps, or none for a goal in words. */
export function passwordsIn(goal: string, steps: StepAction[]): string[] {
  const labelled = [...(steps.length > 0 ? '' : goal).matchAll(LABELLED)].map(
    ([, double, curly, single, bare = '']) => double ?? curly ?? single ?? bareValue(bare),
  );
  const inUrls = [...goal.matchAll(IN_URL)].map(([, password = '']) => password);
  const worded = [...labelled, ...inUrls].filter((value) => !value.includes('{{'));
  return [...steps.map(apparentPassword), ...worded].flatMap((value) => value || []);
}
