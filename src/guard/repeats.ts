// Finds text that repeats other text, plainly or in a simple encoding. This is a net: it cannot know every encoding.

/** A code or a number is recognised from this many characters on, a code of letters and plain prose from more. */
const WITH_DIGIT = 5;
const LETTER_CODE = 8;
const PROSE = 16;
/** Up to this many, a search for each piece is quicker than one pass for all of them. */
const FEW_PIECES = 200;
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

/** The numbers and codes in a page's text, each once, with a space between them. */
function codesIn(source: string): string {
  const tokens = new Set(source.replace(/\[e\d+ /g, '').match(TOKEN));
  return [...tokens]
    .filter((token) => /\d/.test(token) || LOOKS_LIKE_CODE.test(token))
    .map(squash)
    .join(' ');
}

/** Those of the pieces, which are all of one length, that are in the text. */
function piecesIn(text: string, pieces: string[]): string[] {
  const [first] = pieces;
  if (!first || pieces.length <= FEW_PIECES) return pieces.filter((piece) => text.includes(piece));
  const wanted = new Set(pieces);
  return [...new Set(windowsOf(text, first.length).filter((piece) => wanted.has(piece)))];
}

/** Whether `text` repeats something from `source` that would not turn up by chance, and is not in `known` too. */
export function repeats(text: string, source: string, known: string): boolean {
  const forms = decodingsOf(text).map(squash);
  const sent = (size: number): string[] => forms.flatMap((form) => [...windowsOf(form, size)]);
  const withDigit = sent(WITH_DIGIT).filter((piece) => /\d/.test(piece));
  const [letterCodes, prose] = [sent(LETTER_CODE), sent(PROSE)];
  // The source can be very long, so it is read only for pieces that could be in it.
  const codes = withDigit.length + letterCodes.length > 0 ? codesIn(source) : '';
  const letters = prose.length > 0 ? squash(source) : '';
  const found = [...piecesIn(codes, withDigit), ...piecesIn(codes, letterCodes), ...piecesIn(letters, prose)];
  const harmless = found.length > 0 ? squash(known) : '';
  return found.some((piece) => !harmless.includes(piece));
}

/** Whether `text` holds a password or a card number, or enough of one to matter. */
export function reveals(text: string, value: string): boolean {
  const letters = squash(value);
  const pieces = letters ? [...windowsOf(letters, Math.min(letters.length, LETTER_CODE))] : [];
  return text.includes(value) || decodingsOf(text).some((form) => pieces.some((piece) => squash(form).includes(piece)));
}
