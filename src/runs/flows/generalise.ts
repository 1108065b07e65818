// The reverse of filling: finds the variables' values in what a model did, and puts their placeholders there.

import { mapStep, type Place, type Variables } from '../../agent/literal/fill.js';
import type { LiteralStep } from '../../agent/loop/events.js';
import { escapeRegExp } from '../../guard/redactor.js';

/** A shorter value counts only as a whole text: the 1 of a quantity is in too many other things. */
const MIN_INNER_LENGTH = 3;

function patternFor(value: string, place: Place): string {
  if (place !== 'url') {
    const whole = `^${escapeRegExp(value)}$`;
    return value.length < MIN_INNER_LENGTH ? whole : String.raw`(?<![\p{L}\d])${escapeRegExp(value)}(?![\p{L}\d])`;
  }
  if (value.includes('://')) return `^${escapeRegExp(value)}(?![\\w.:-])`;
  const encoded = encodeURIComponent(value.toWellFormed());
  const spellings = [value, encoded, encoded.replaceAll('%20', '+')].map(escapeRegExp);
  const before = value.length < MIN_INNER_LENGTH ? '=' : '[^/]/|=';
  return `(?<=${before})(?:${spellings.join('|')})(?=$|[/?&#])`;
}

export function generalise(step: LiteralStep, variables: Variables): LiteralStep {
  const entries = Object.entries(variables)
    .filter(([, value]) => value.trim())
    .sort(([, a], [, b]) => b.length - a.length);
  if (entries.length === 0) return step;
  return mapStep(step, (text, place) => {
    // A field is called "Search" whether or not that is also the word sought.
    if (place === 'selector' || place === 'script' || place === 'label') return text;
    const values = entries.map(([, value]) => `(${patternFor(value, place)})`);
    // Names match in any case, so the page may spell the value otherwise.
    const pattern = new RegExp([String.raw`\{\{\w+\}\}`, ...values].join('|'), place === 'name' ? 'giu' : 'gu');
    return text.replace(pattern, (match: string, ...groups: unknown[]) => {
      const name = entries.find((_, index) => groups[index] !== undefined)?.[0];
      return name ? `{{${name}}}` : match;
    });
  });
}
