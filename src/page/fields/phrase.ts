import type { ErrorCode } from '../../errors.js';

/** `refused` finishes the sentence that begins with the field's name. */
export interface Refusal {
  refused: string;
  code: ErrorCode;
}

export const cannot = (refused: string): Refusal => ({ refused, code: 'NOT_APPLIED' });
/** Waiting may help with these. */
export const notYet = (refused: string): Refusal => ({ refused, code: 'NOT_OPERABLE' });

/** Where a phrase is in a field's text, if it is there exactly once. Editors swap spaces for no-break ones as they like. */
export function placeOf(phrase: string, text: string): number | Refusal {
  const [sought, content] = [phrase, text].map((it) => it.replaceAll('\xa0', ' ')) as [string, string];
  const at = content.indexOf(sought);
  if (at < 0)
    return {
      code: 'NOT_FOUND',
      refused: 'does not hold the phrase to replace. Give it exactly as it is written there.',
    };
  if (content.lastIndexOf(sought) === at) return at;
  const count = Math.max(content.split(sought).length - 1, 2);
  return {
    code: 'AMBIGUOUS_TARGET',
    refused: `holds the phrase to replace ${count} times. Give more of the text around it.`,
  };
}
