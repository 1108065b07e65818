// Finds text that repeats other text, plainly or in a simple encoding. This is a net: it cannot know every encoding.

/** A code or a number is recognised from this many characters on, a code of letters and plain prose from more. */
const WITH_DIGIT = 5;
const LETTER_CODE = 8;
const PROSE = 16;
const TOKEN = /[\p{L}\d]+(?:(?:[-_.@/]|(?<=\d) (?=\d))[\p{L}\d]+)*/gu;
const LOOKS_LIKE_CODE = /@|^[\p{Lu}_-]+$|\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}|-.*-/u;

/** Only the letters and digits, in lower case. */
export function squash(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function percentDecoded(text: string): string {
  const once = (encoded: string): string => new URLSearchParams(`=${encoded.replaceAll('&', '%26')}`).get('') ?? '';
  return once(once(text));
}

function fromBase64(run: string): string[] {
  const letters = run.replaceAll('-', '+').replaceAll('_', '/');
  // Other characters may stand before the encoded part, so each alignment is tried.
  return [0, 1, 2, 3].map((start) => atob(letters.slice(start, (letters.length - start) % 4 === 1 ? -1 : undefined)));
}

const fromCodes = (codes: string[], radix: number): string =>
  codes.map((code) => String.fromCharCode(Number.parseInt(code, radix))).join('');
const rot13 = (letter: string): string => String.fromCharCode(((letter.charCodeAt(0) - 84) % 26) + 97);

/** The text, and what it would say if it were percent-encoded, base64, hex, character codes, reversed or ROT13. */
export function decodingsOf(text: string, { reordered = true } = {}): string[] {
  const plain = percentDecoded(text);
  const letters = squash(plain);
  return [
    plain,
    ...(`${text} ${plain}`.match(/[\w+/-]{6,}/g) ?? []).flatMap(fromBase64),
    ...(letters.match(/[\da-f]{10,}/g) ?? []).flatMap((run) =>
      [0, 1].map((at) => fromCodes(run.slice(at).match(/../g) ?? [], 16)),
    ),
    fromCodes(plain.match(/\d+/g) ?? [], 10),
    ...(reordered ? [[...letters].reverse().join(''), letters.replace(/[a-z]/g, rot13)] : []),
  ];
}

function* windowsOf(text: string, length: number): Generator<string> {
  for (let at = 0; at + length <= text.length; at++) yield text.slice(at, at + length);
}

/** The pieces of a page's text that would not turn up in other text by chance. */
function* tellingPiecesOf(source: string): Generator<string> {
  for (const [token] of source.replace(/\[e\d+ /g, '').matchAll(TOKEN)) {
    if (/\d/.test(token)) yield* windowsOf(squash(token), WITH_DIGIT).filter((piece) => /\d/.test(piece));
    if (/\d/.test(token) || LOOKS_LIKE_CODE.test(token)) yield* windowsOf(squash(token), LETTER_CODE);
  }
  yield* windowsOf(squash(source), PROSE);
}

/** Whether `text` repeats something from `source` that is not in `known` too. */
export function repeats(text: string, source: string, known: string): boolean {
  const forms = decodingsOf(text).map(squash);
  const sent = new Set(
    [WITH_DIGIT, LETTER_CODE, PROSE].flatMap((size) => forms.flatMap((form) => [...windowsOf(form, size)])),
  );
  const harmless = squash(known);
  return sent.size > 0 && tellingPiecesOf(source).some((piece) => sent.has(piece) && !harmless.includes(piece));
}

/** Whether `text` holds a password or a card number, or enough of one to matter. */
export function reveals(text: string, value: string): boolean {
  const letters = squash(value);
  const pieces = letters ? [...windowsOf(letters, Math.min(letters.length, LETTER_CODE))] : [];
  return text.includes(value) || decodingsOf(text).some((form) => pieces.some((piece) => squash(form).includes(piece)));
}
