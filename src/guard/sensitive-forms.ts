// Values whose form alone shows that they must not be stored: cards, keys, and tokens in addresses.

/** Also the name of the placeholder that stands for such a value. */
export type Kind = 'PASSWORD' | 'CARD_NUMBER' | 'SECURITY_CODE' | 'ONE_TIME_CODE' | 'API_KEY' | 'URL_TOKEN';

export interface Sensitive {
  kind: Kind;
  value: string;
}

const CARD = /(?<![\d.])(?:\d{14,19}|\d{4}(?:(?:[ +-]|%20)\d{4}){3}|\d{4}[ +-]\d{6}[ +-]\d{4,5})(?!\d)/g;
/** The prefixes and lengths that card networks issue. Without them, one in ten long ids would pass for a card. */
const ISSUED = /^(?:[46]\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12})$/;
const JWT = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
const PREFIXED_KEY =
  /\b(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|whsec_|npm_|hf_|AIza)[\w-]{16,}|A[KS]IA[A-Z\d]{16}\b)/g;
const LOGIN_IN_URL = /(?<=\bhttps?:\/\/[^\s/:@]{0,100}:)[^\s/?#"]+(?=@)/gi;
const AFTER_PURPOSE =
  /(?<=\/(?:[a-z_-]{0,20}(?:reset|verif|confirm|magic|invit|token|activat)[a-z_-]{0,20})\/)[\w-]{20,}/gi;

/** The values of parameters whose names end so, also in an address that is itself a parameter. */
const parameter = (names: string): RegExp =>
  new RegExp(
    String.raw`(?<=(?:[?&#;]|%3F|%26)[\w.-]{0,30}(?:${names})(?:=|%3D))(?:(?!%26)[^\s&#"'<>()\[\]\\,;])*[\w=~*!$@-]`,
    'gi',
  );

const digitsOf = (text: string): string => text.replace(/%20|\D/g, '');

/** Whether its last digit is the Luhn check digit of the others, as a card's is. */
export function hasCheckDigit(text: string): boolean {
  const doubled = (digit: number): number => ((2 * digit) % 10) + Number(digit > 4);
  const luhnSum = [...digitsOf(text)]
    .reverse()
    .reduce((sum, digit, at) => sum + (at % 2 ? doubled(+digit) : +digit), 0);
  return luhnSum % 10 === 0;
}

/** Words and numbers joined by dashes are a slug. In a random value, digits and the cases of letters keep changing. */
export function isRandom(value: string): boolean {
  return value.length >= 16 && (value.match(/\d[a-z]|[a-z]\d|[a-z][A-Z]|\d[A-Z]|[A-Z]\d/g)?.length ?? 0) >= 2;
}

const FORMS: [Kind, RegExp, ((value: string) => boolean)?][] = [
  ['PASSWORD', LOGIN_IN_URL],
  ['PASSWORD', parameter('password|passwd|passcode|pwd'), (value) => value.length >= 4],
  ['URL_TOKEN', parameter('token|key|code|secret|signature|sig|auth|jwt|ticket|session|session_?id'), isRandom],
  ['URL_TOKEN', AFTER_PURPOSE, isRandom],
  ['ONE_TIME_CODE', parameter('otp'), (value) => /^\d{4,}$/.test(value)],
  ['SECURITY_CODE', parameter('cvv|cvc'), (value) => /^\d{3,4}$/.test(value)],
  ['API_KEY', JWT],
  ['API_KEY', PREFIXED_KEY, isRandom],
  ['CARD_NUMBER', CARD, (value) => ISSUED.test(digitsOf(value)) && hasCheckDigit(value)],
];

function replaceForms(text: string, replace: (found: Sensitive) => string): string {
  return FORMS.reduce(
    (rest, [kind, pattern, fits = () => true]) =>
      rest.replace(pattern, (value) => (!value.includes('{{') && fits(value) ? replace({ kind, value }) : value)),
    text,
  );
}

export const hideByForm = (text: string): string => replaceForms(text, ({ kind }) => `{{${kind}}}`);

export function foundByForm(text: string): Sensitive[] {
  const found: Sensitive[] = [];
  replaceForms(text, (each) => {
    found.push(each);
    return `{{${each.kind}}}`;
  });
  return found;
}
