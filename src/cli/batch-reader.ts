import { refuseInput } from '../errors.js';

export const MAX_BATCH_STEPS = 10_000;

export interface BatchStep {
  /** From 1. */
  line: number;
  words: string[];
}

/** A quote opens only where a word or a value starts, so selectors, URLs and apostrophes need no escaping. */
const QUOTE_START = /((?:--[\w-]+|text)=)?(["'“”„‘’‚«])/y;
/** An editor or a chat may have made quotes curly. These are the marks that may close each. */
const CURLY_ENDS: Record<string, RegExp> = {
  '“”„': /["“”](?!\S)/g,
  '‘’‚': /['‘’](?!\S)/g,
  '«': /»(?!\S)/g,
};
const BARE_WORD = /\S+/y;
const SPACE = /\s*/y;

/** Only `type` reads \n and \t as escapes, as a snapshot writes them. In other commands they occur in Windows paths. */
const TYPING = /^(?:(?:praisonai|praisonai-browser|browser)\s+)*type\s/;
const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\' };
const TYPING_ESCAPES: Record<string, string> = { ...ESCAPES, n: '\n', t: '\t' };

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Gives what stands between the quotes, and the index after the closing one. */
function readQuoted(text: string, start: number, quote: string): [string, number] {
  const escapes = TYPING.test(text) ? TYPING_ESCAPES : ESCAPES;
  const curlyEnd = Object.entries(CURLY_ENDS).find(([starts]) => starts.includes(quote))?.[1];
  if (curlyEnd) {
    const end = matchAt(curlyEnd, text, start)?.index;
    if (end === undefined) throw new Error(`the ${quote} at column ${start} is never closed`);
    const word = text.slice(start, end);
    const unescaped = word.replace(/\\(.)/g, (whole, letter) => escapes[letter] ?? whole);
    return ['‘’‚'.includes(quote) ? word : unescaped, end + 1];
  }
  let word = '';
  for (let index = start; index < text.length; index += 1) {
    if (text[index] === quote) {
      if (!/\S/.test(text.charAt(index + 1))) return [word, index + 1];
      throw new Error(`text follows the closing ${quote} at column ${index + 1}. Write a " within "…" as \\"`);
    }
    const escaped = quote === '"' && text[index] === '\\' && escapes[text.charAt(index + 1)];
    word += escaped || text[index];
    if (escaped) index += 1;
  }
  throw new Error(`the ${quote} at column ${start} is never closed`);
}

function splitWords(text: string): string[] {
  const words: string[] = [];
  for (let index = 0; index < text.length; index += matchAt(SPACE, text, index)?.[0].length ?? 0) {
    const [opening = '', prefix = '', quote] = matchAt(QUOTE_START, text, index) ?? [];
    const bare = quote ? '' : (matchAt(BARE_WORD, text, index)?.[0] ?? '');
    const [word, end] = quote ? readQuoted(text, index + opening.length, quote) : [bare, index + bare.length];
    words.push(prefix + word);
    index = end;
  }
  return words;
}

function readJsonWords(text: string): string[] {
  const words: unknown[] = JSON.parse(text);
  if (words.length > 0 && words.every((word) => typeof word === 'string')) return words;
  throw new Error('a JSON line must be a list of strings, such as ["click", "e1"]');
}

/** A command a line, as words or as a JSON list of them. Blank lines and lines that start with # are skipped. */
export function readBatch(text: string): BatchStep[] {
  const steps: BatchStep[] = [];
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const content = untrimmed.trim();
    if (content === '' || content.startsWith('#')) continue;
    if (steps.length === MAX_BATCH_STEPS) refuseInput(`A batch holds at most ${MAX_BATCH_STEPS} commands. Split it.`);
    try {
      steps.push({ line: index + 1, words: content.startsWith('[') ? readJsonWords(content) : splitWords(content) });
    } catch (error) {
      refuseInput(`Line ${index + 1}: ${(error as Error).message}. Nothing was run.`);
    }
  }
  return steps;
}
