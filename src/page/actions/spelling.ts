// The words with which an action's `write` spells a literal step.
import { parseTarget } from '../target.js';

export const NUMBER = String.raw`\d+(?:\.\d+)?`;

export const sentence = (...parts: (string | number | false | undefined)[]): string => parts.filter(Boolean).join(' ');
export const quoted = (text: string | string[]): string =>
  [text]
    .flat()
    .map((each) => JSON.stringify(each))
    .join(', ');

export function named(target: string): string {
  const { kind } = parseTarget(target);
  return kind === 'named' || kind === 'ref' ? target : `selector ${quoted(target)}`;
}
