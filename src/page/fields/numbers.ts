// Numbers as pages write them, in any script and locale.

const DIGIT = /\p{Nd}/u;
const SIGNS: Record<string, string> = { '\u066b': '.', '\u066c': ',', '\u2212': '-', '\u2019': "'" };

/** Unicode keeps each script's digits in a run from zero to nine. */
function valueOfDigit(digit: string): number {
  const code = digit.codePointAt(0) as number;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}

export function withPlainDigits(text: string): string {
  return text.replace(
    /(?![0-9])\p{Nd}|[\u066b\u066c\u2212]|(?<=\d)\u2019(?=\d)/gu,
    (it) => SIGNS[it] ?? `${valueOfDigit(it)}`,
  );
}

export const numbersIn = (text: string): number[] => (withPlainDigits(text).match(/\d+/g) ?? []).map(Number);

/** The amounts that `$1,200.50` or `1.200,50 €` can mean. `1.200` can mean two, and the locale's reading comes first. */
export function amountsIn(text: string, locale: string): number[] {
  const signed = text.replace(/^\((\D{0,3}\d[\d.,]*)\)$/, '-$1');
  const digits = /^\D{0,4}?(-?\D{0,3}\d[\d\s.,']*)\D{0,5}$/.exec(signed)?.[1]?.replace(/[^\d.,-]/g, '') ?? '';
  const forms = [
    /^-?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?$/.test(digits) && digits.replaceAll(',', ''),
    /^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?$/.test(digits) && digits.replaceAll('.', '').replace(',', '.'),
  ];
  if (forms[0] !== forms[1] && (0.5).toLocaleString(locale).includes(',')) forms.reverse();
  return forms.flatMap((form) => (form ? Number(form) : []));
}
