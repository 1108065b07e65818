/** Stands for a quoted text while a step is matched, so that nothing inside quotes reads as grammar. */
export const QUOTED = String.raw`\u{E000}\d+\u{E001}`;

const ONE_QUOTED = new RegExp(`^${QUOTED}$`, 'u');
const QUOTE = /(?<![^\s;,])(?:"(?:[^"\\]|\\.)*"|'[^'\n]*'|“[^“”]*”|‘[^‘’\n]*’)(?![^\s;,.])/su;
const COMMENT_OR_QUOTE = new RegExp(`(?:^[ \\t]*#[^\\n]*)|${QUOTE.source}`, 'gmsu');

export interface MaskedStep {
  /** The step with each quoted text replaced by a `QUOTED` mark. */
  masked: string;
  /** The step as it was written. */
  source: string;
  /** The text behind a mark, or `undefined` for anything that is not one mark. */
  unquote(part: string): string | undefined;
}

function contentOf(quote: string): string {
  const inner = quote.slice(1, -1);
  // Double quotes take JSON's escapes. A Windows path is not written with those in mind.
  if (!quote.startsWith('"') || /^[a-z]:\\[^\\"]/i.test(inner)) return inner;
  try {
    return JSON.parse(quote.replace(/\r?\n/g, '\\n').replaceAll('\t', '\\t'));
  } catch {
    return inner;
  }
}

/** Splits a goal at each `;` and line break outside quotes. Lines that begin with `#` are comments. */
export function splitSteps(goal: string): MaskedStep[] {
  const quotes: string[] = [];
  const masked = goal.replace(COMMENT_OR_QUOTE, (match) =>
    /^[ \t]*#/.test(match) ? '' : `\u{E000}${quotes.push(match) - 1}\u{E001}`,
  );
  const quoteAt = (mark: string): string => quotes[Number(mark.slice(1, -1))] ?? '';
  const unquote = (part: string): string | undefined => (ONE_QUOTED.test(part) ? contentOf(quoteAt(part)) : undefined);
  // Text copied from a web page or a document has no-break spaces between its words.
  return masked
    .replace(/[\u00a0\u202f]/g, ' ')
    .split(/[;\r\n]/)
    .map((step) => step.trim())
    .filter(Boolean)
    .map((step) => ({ masked: step, source: step.replace(new RegExp(QUOTED, 'gu'), quoteAt), unquote }));
}
