// Recognises all that is treated as a password is: by its form, by the field that takes it, or by the words before it.
import type { Action } from '../page/actions.js';
import type { ElementInfo } from '../page/results.js';
import { passwordSentBy, passwordsIn } from './passwords.js';
import { foundByForm, isRandom, type Kind, type Sensitive } from './sensitive-forms.js';
import { type AnyAction, fieldsWith } from './traits.js';

interface Label {
  kind: Kind;
  autocomplete?: string;
  /** What a field or a goal calls it. */
  words: string;
  fits(value: string): boolean;
}

const LABELS: Label[] = [
  {
    kind: 'CARD_NUMBER',
    autocomplete: 'cc-number',
    words: 'card[ _-]?(?:number|no)|cc-?num(?:ber)?',
    fits: (value) => /^[\d -]{12,}$/.test(value),
  },
  {
    kind: 'SECURITY_CODE',
    autocomplete: 'cc-csc',
    words: 'cv[vcn]2?|csc|(?:security|card(?: verification)?) code',
    fits: (value) => /^\d{3,4}$/.test(value),
  },
  {
    kind: 'ONE_TIME_CODE',
    autocomplete: 'one-time-code',
    words:
      't?otp|2fa|mfa|(?:one[ -]time|verification|security|authenticat(?:ion|or)|two[ -]factor|sms|log-?in|sign-in|recovery|backup|digit)[ _-]code',
    fits: (value) => /^(?=.*\d)(?:[a-z\d-]{4,}|\d{3,4} \d{3,4})$/i.test(value),
  },
  { kind: 'API_KEY', words: '(?:api|access|secret|private|licen[cs]e)[ _-]?key|token|secret|bearer', fits: isRandom },
];

/** Such as ` is "123"` or `: 123 456`, after a label. */
const VALUE = String.raw`(?: code)?["”']?(?: field)?(?: (?:is|with|of))?(?:\s*[:=]\s*|\s+)["“']?(\d{3,4} \d{3,4}\b|[\w+/=-]+(?:\.[\w+/=-]+)*)`;
/** As in `4242 4242 4242 4242, 12/29, 123`. */
const AFTER_EXPIRY = /\d{4}[\s,;|]+(?:exp\w* )?\d\d\/\d{2,4}[\s,;|]+(\d{3,4})\b/g;

const asPasswords = (values: (string | undefined)[]): Sensitive[] =>
  values.flatMap((value) => (value ? { kind: 'PASSWORD', value } : []));

function labelledIn(text: string): Sensitive[] {
  const after = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, value = '']) => value);
  return [
    ...LABELS.flatMap(({ kind, words, fits }) =>
      after(new RegExp(String.raw`\b(?:${words})${VALUE}`, 'gi'))
        .filter(fits)
        .map((value) => ({ kind, value })),
    ),
    ...after(AFTER_EXPIRY).map((value): Sensitive => ({ kind: 'SECURITY_CODE', value })),
  ];
}

function kindTakenBy(name: string, autocomplete: string | undefined, value: string): Kind | undefined {
  const declared = autocomplete && LABELS.find((label) => label.autocomplete === autocomplete);
  const isNamed = ({ words, fits }: Label): boolean =>
    fits(value) && new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, 'i').test(name);
  return (declared || LABELS.find(isNamed))?.kind;
}

/** What a step sends. `field` is its target once that is found, and `prompt` the open dialog's text. */
export function sensitiveSentBy(step: AnyAction, field?: ElementInfo, prompt = ''): Sensitive[] {
  const action = step as Action;
  const passwords = asPasswords([passwordSentBy(step, field, prompt)]);
  if (action.action !== 'type' && action.action !== 'dialog')
    return [...passwords, ...fieldsWith('addresses', step).flatMap(([, address]) => foundByForm(address))];
  const { text = '' } = action;
  const name = action.action === 'type' ? (field?.name ?? action.target) : prompt;
  const kind = kindTakenBy(name, field?.autocomplete, text.trim());
  return [...(kind ? [{ kind, value: text }] : passwords), ...foundByForm(text), ...labelledIn(text)];
}

/** What is known before a run begins. `steps` are the goal's literal steps, or none for a goal in words. */
export function sensitiveIn(goal: string, steps: AnyAction[], startUrl = ''): Sensitive[] {
  return [
    ...steps.flatMap((step) => sensitiveSentBy(step)),
    ...asPasswords(passwordsIn(goal, steps)),
    ...foundByForm(`${goal} ${startUrl}`),
    ...labelledIn(goal),
  ];
}
