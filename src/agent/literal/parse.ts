import { definitionOf, isActionName } from '../../page/actions.js';
import type { LiteralStep } from '../loop/events.js';
import { NotLiteral, Operands } from './operands.js';
import { type MaskedStep, QUOTED, splitSteps } from './quoting.js';

/** Longer text has to be quoted. This also bounds the time that matching can take. */
const MAX_BARE_STEP_LENGTH = 2000;
const NUMBER = String.raw`\d+(?:\.\d+)?`;
const MODIFIER = '(?:Alt|Control|Meta|Shift)';

type Parts = Record<string, string | undefined> & { a: string; b: string };
type Build = (parts: Parts, read: Operands) => Record<string, unknown>;

/** `<a>` is any text, and `<"a">` quoted text. */
function phrase(pattern: string, build: Build): [RegExp, Build] {
  const source = pattern.replace(
    /(?<!\(\?)<(")?(\w+)"?>/g,
    (_, quoted, name) => `(?<${name}>${quoted ? QUOTED : '.+?'})`,
  );
  return [new RegExp(`^(?:${source})$`, 'iu'), build];
}

const numberIn = (part: string | undefined): number | undefined => (part === undefined ? undefined : Number(part));
const isSet = (part: string | undefined): true | undefined => (part === undefined ? undefined : true);
const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();

/** Picks the one place where a joining word splits a step: `fill Log in with email with x` has two. */
function joinedOnce(word: string, build: Build): Build {
  return (parts, read) => {
    if (new RegExp(`(?:^| )(?:${word}) `, 'i').test(parts.b)) throw new NotLiteral();
    return build(parts, read);
  };
}

const SUBMIT = '(?<submit> and (?:submit|press Enter))?';
const GONE = '(?<gone> to (?:go|disappear))?';

/** The first phrase that matches decides. */
const PHRASES = [
  phrase('(?:go )?(?<a>back|forward)', ({ a }) => ({ action: a.toLowerCase() })),
  phrase('(?:refresh|reload)(?: the page)?', () => ({ action: 'refresh' })),
  phrase('open tab <a>', ({ a }, read) => ({ action: 'tabs', new: read.url(a) })),
  phrase('switch to tab <"a">', ({ a }, read) => ({ action: 'tabs', focus: read.quoted(a) })),
  phrase('close tab <"a">', ({ a }, read) => ({ action: 'tabs', close: read.quoted(a) })),
  phrase('list tabs', () => ({ action: 'tabs' })),
  phrase('(?:go to|navigate to|open|visit) <a>', ({ a }, read) => ({ action: 'navigate', url: read.url(a) })),
  phrase(
    `(?<double>double[- ])?(?<right>right[- ])?click(?: (?:on )?<target>)??(?: at (?<x>${NUMBER}), ?(?<y>${NUMBER}))?` +
      String.raw`(?: holding (?<keys>${MODIFIER}(?:\+${MODIFIER})*))?`,
    ({ target, double, right, x, y, keys }, read) => ({
      action: 'click',
      target: read.optionalTarget(target),
      double: isSet(double),
      right: isSet(right),
      x: numberIn(x),
      y: numberIn(y),
      modifiers: keys?.split('+').map(capitalized),
    }),
  ),
  phrase(
    `fill (?:in )?<a> with <b>${SUBMIT}`,
    joinedOnce('with', ({ a, b, submit }, read) => ({
      action: 'type',
      target: read.target(a),
      text: read.value(b),
      submit: isSet(submit),
    })),
  ),
  phrase(`type <"a"> in(?:to)? <b>${SUBMIT}`, ({ a, b, submit }, read) => ({
    action: 'type',
    target: read.target(b),
    text: read.quoted(a),
    submit: isSet(submit),
  })),
  phrase(
    'select <a> from <b>',
    joinedOnce('from', ({ a, b }, read) => {
      const options = read.values(a);
      return { action: 'select', target: read.target(b), option: options.length > 1 ? options : options[0] };
    }),
  ),
  phrase('(?<verb>check|uncheck) <a>', ({ verb, a }, read) => ({
    action: verb?.toLowerCase(),
    target: read.target(a),
  })),
  phrase('hover (?:over |on )?<a>', ({ a }, read) => ({ action: 'hover', target: read.target(a) })),
  phrase('press (?:the )?<a>(?: key)?(?: in <target>)?', ({ a, target }, read) => ({
    action: 'press',
    key: read.key(a),
    target: read.optionalTarget(target),
  })),
  phrase(
    'scroll (?:to (?:the )?)?(?<a>down|up|left|right|top|bottom)(?: of the page)?' +
      String.raw`(?: (?:by )?(?<pixels>\d+) pixels)?(?: in <target>)?`,
    ({ a, pixels, target }, read) => ({
      action: 'scroll',
      direction: a.toLowerCase(),
      pixels: numberIn(pixels),
      target: read.optionalTarget(target),
    }),
  ),
  phrase(
    'drag <a> (?:on)?to <b>',
    joinedOnce('to|onto', ({ a, b }, read) => ({ action: 'drag', from: read.target(a), to: read.target(b) })),
  ),
  phrase(
    'upload <a> to <b>',
    joinedOnce('to', ({ a, b }, read) => ({ action: 'upload', target: read.target(b), files: read.values(a) })),
  ),
  phrase('(?<a>accept|dismiss) (?:the )?dialog(?: with <text>)?', ({ a, text }, read) => ({
    action: 'dialog',
    response: a.toLowerCase(),
    text: text && read.value(text),
  })),
  phrase(`wait(?: (?:for )?(?<seconds>${NUMBER}) ?(?:s|seconds?))?`, ({ seconds }) => ({
    action: 'wait',
    seconds: numberIn(seconds),
  })),
  phrase('wait for url <a>', ({ a }, read) => ({ action: 'wait', url: read.value(a) })),
  phrase(`wait for <"a">${GONE}`, ({ a, gone }, read) => ({ action: 'wait', text: read.quoted(a), gone: isSet(gone) })),
  phrase(`wait for element <a>${GONE}`, ({ a, gone }, read) => ({
    action: 'wait',
    target: read.target(a),
    gone: isSet(gone),
  })),
  phrase('expect a (?<a>change|download)', ({ a }) => ({ action: 'expect', effect: a.toLowerCase() })),
  phrase('expect url <a>', ({ a }, read) => ({ action: 'expect', url: read.value(a) })),
  phrase('expect (?<gone>no )?<"a">', ({ a, gone }, read) => ({
    action: 'expect',
    text: read.quoted(a),
    gone: isSet(gone),
  })),
  phrase('read(?: the page| element <target>)', ({ target }, read) => ({
    action: 'content',
    target: read.optionalTarget(target),
  })),
  phrase('snapshot(?: <scope>)??(?: matching <"find">)?', ({ scope, find }, read) => ({
    action: 'snapshot',
    scope: read.optionalTarget(scope),
    find: find && read.quoted(find),
  })),
  phrase('(?:take a )?screenshot', () => ({ action: 'screenshot' })),
  phrase('run script <"a">', ({ a }, read) => ({ action: 'js', code: read.quoted(a) })),
  phrase('hand over <"a">', ({ a }, read) => ({ action: 'handover', reason: read.quoted(a) })),
];

function match(step: MaskedStep, text: string): LiteralStep | undefined {
  for (const [pattern, build] of PHRASES) {
    const found = pattern.exec(text);
    if (!found) continue;
    try {
      const built = Object.entries(build(found.groups as Parts, new Operands(step)));
      const { action, ...args } = Object.fromEntries(built.filter(([, value]) => value !== undefined));
      const valid = isActionName(action)
        ? definitionOf(action).schema.safeParse(args).success
        : !Object.values(args).includes('');
      return valid ? ({ action, ...args } as LiteralStep) : undefined;
    } catch (error) {
      if (error instanceof NotLiteral) return undefined;
      throw error;
    }
  }
  return undefined;
}

function parseStep(step: MaskedStep): LiteralStep | undefined {
  if (step.masked.length > MAX_BARE_STEP_LENGTH) return undefined;
  // A closing full stop is the sentence's, unless it ends a bare value: `fill Company with Acme Inc.`
  const endsInBareValue =
    /\bwith [^\u{E000}]*$/iu.test(step.masked) && !/ and (?:submit|press Enter)\.$/i.test(step.masked);
  return match(step, endsInBareValue ? step.masked : step.masked.replace(/\.$/, ''));
}

export type ParsedGoal =
  /** `sources` are the steps as they were written. */
  | { literal: true; steps: LiteralStep[]; sources: string[] }
  /** `unclear` is the first part that is not a literal step, and `index` its place from 0. */
  | { literal: false; unclear: string; index: number };

/** Reads a whole goal as literal steps, or says which part is not one. */
export function parseLiteralGoal(goal: string): ParsedGoal {
  const written = splitSteps(goal);
  const steps: LiteralStep[] = [];
  for (const [index, each] of written.entries()) {
    const step = parseStep(each);
    if (!step) return { literal: false, unclear: each.source, index };
    steps.push(step);
  }
  if (steps.length === 0) return { literal: false, unclear: goal, index: 0 };
  return { literal: true, steps, sources: written.map(({ source }) => source) };
}
