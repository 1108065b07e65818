// Recognises passwords, so that they can be hidden before they are typed.
import type { Action } from '../page/actions.js';
import type { ElementInfo } from '../page/results.js';
import { foundByForm, hasCheckDigit } from './sensitive-forms.js';
import type { AnyAction } from './traits.js';

const PASSWORD_WORD = /pass(?:word|code|phrase|wd)|\bpin\b/i;

/** Such as `password is "open sesame"`, `password: hunter2` or `PIN 4711`. */
const LABELLED =
  /\b(?:[Pp]ass(?:word|code|phrase|wd)|PASSWORD|PIN)(?: field)?(?: (?:is|to|as|with))?(?:\s*[:=]\s*|\s+)(?:"([^"]+)"|“([^”]+)”|'([^']+)'(?!\w)|(\S{4,}))/g;

/** Hiding an ordinary word would shred the history, so a value with no quotes must not look like a word or an address. */
function bareValue(word: string): string {
  const value = word.replace(/[.,;)]+$/, '');
  const isOdd = /[\d#$%&*+@^_~]/.test(value) && !/:\/\/|@[\w-]+\.[a-z]/i.test(value);
  return isOdd && value.length >= 4 ? value : '';
}

/** In India, the postal code is called a PIN code. */
const isPostalCode = (name: string, text: string): boolean =>
  /\bpin[ -]code|(?:postal|zip|area)\b.*\bpin\b/i.test(name) && /^[1-9]\d\d ?\d{3}$/.test(text);

/** The password that a step sends, if any. `field` is its target once that is found, and `prompt` the open dialog's text. */
export function passwordSentBy(step: AnyAction, field?: ElementInfo, prompt = ''): string | undefined {
  const action = step as Action;
  if (action.action === 'navigate') return URL.parse(action.url)?.password;
  if (action.action === 'dialog') return PASSWORD_WORD.test(prompt) ? action.text : undefined;
  if (action.action !== 'type') return undefined;
  const name = field?.name ?? action.target;
  if (!field?.password && isPostalCode(name, action.text)) return undefined;
  // "Show password" turns the field into a plain text field, so its name counts too.
  return field?.password || PASSWORD_WORD.test(name) ? action.text : undefined;
}

/** A shorter header value, such as `on` or `true`, is a switch. Hiding that word would shred the history. */
const MIN_TOKEN_LENGTH = 6;

/** The password of a step's HTTP login, and the values of its headers. */
function credentialsSentBy(step: AnyAction): string[] {
  if (step.action !== 'navigate') return [];
  const { auth, header = [] } = step as Action<'navigate'>;
  const afterColon = (text: string): string => text.slice(text.indexOf(':') + 1);
  const values = header.map((line) => afterColon(line).trim()).filter(({ length }) => length >= MIN_TOKEN_LENGTH);
  return [...(auth ? [afterColon(auth)] : []), ...values].filter((value) => !value.includes('{{'));
}

/** The card numbers in a text, known by their length and their Luhn check digit. */
export function cardsIn(text: string): string[] {
  return (text.match(/(?<!\d)[2-6](?:[ -]?\d){12,18}(?!\d)/g) ?? []).filter(hasCheckDigit);
}

/** The passwords that a goal shows to be such. `steps` are its literal steps, or none for a goal in words. */
export function passwordsIn(goal: string, steps: AnyAction[]): string[] {
  const labelled = [...(steps.length > 0 ? '' : goal).matchAll(LABELLED)].map(
    ([, double, curly, single, bare = '']) => double ?? curly ?? single ?? bareValue(bare),
  );
  const inUrls = foundByForm(goal).flatMap(({ kind, value }) => (kind === 'PASSWORD' ? value : []));
  const worded = [...labelled, ...inUrls].filter((value) => !value.includes('{{'));
  return [
    ...steps.map((step) => step.action === 'type' && passwordSentBy(step)),
    ...steps.flatMap(credentialsSentBy),
    ...worded,
  ].flatMap((value) => value || []);
}
