import { type ActionSpec, type FieldInfo, fieldsOf } from '../../page/actions/define.js';
import { listActions } from '../../page/actions.js';
import { z } from '../../zod.js';
import type { LiteralStep } from '../loop/events.js';
import { NotLiteral, Operands } from './operands.js';
import { type MaskedStep, QUOTED, splitSteps } from './quoting.js';

/** Longer text has to be quoted. This also bounds the time that matching can take. */
const MAX_BARE_STEP_LENGTH = 2000;
const text = z.string().min(1);

type Grammar = Pick<ActionSpec, 'schema' | 'phrases' | 'addresses' | 'targets'>;

/** The steps that the run takes itself, with no action of the page's. */
const RUN_STEPS: Record<string, Grammar> = {
  expect: {
    schema: z.object({ effect: z.enum(['change', 'download']), url: text, text, gone: z.boolean() }).partial(),
    phrases: ['expect a (?<effect>change|download)', 'expect url <url>', 'expect (?<gone>no )?<"text">'],
  },
  handover: { schema: z.object({ reason: text }), phrases: ['hand over <"reason">'] },
};

function expressionOf(phrase: string): RegExp {
  const expand = (_: string, quoted: string, name: string): string => `(?<${name}>${quoted ? QUOTED : '.+?'})`;
  return new RegExp(`^(?:${phrase.replace(/(?<!\(\?)<(")?(\w+)"?>/g, expand)})$`, 'iu');
}

function readField(
  { name, schema, options, multiple }: FieldInfo,
  part: string,
  grammar: Grammar,
  read: Operands,
): unknown {
  if (schema instanceof z.ZodBoolean) return true;
  if (schema instanceof z.ZodNumber) return Number(part);
  if (grammar.targets?.includes(name)) return read.target(part);
  if (grammar.addresses?.includes(name)) return read.url(part);
  if (name === 'key') return read.key(part);
  const option = (word: string): unknown => options?.find((each) => each.toLowerCase() === word.toLowerCase());
  if (options) return multiple ? part.split('+').map(option) : option(part);
  if (!multiple) return read.value(part);
  const values = read.values(part);
  return values.length === 1 && grammar.schema.shape[name].safeParse(values[0]).success ? values[0] : values;
}

function readPhrase(phrase: string, grammar: Grammar, step: MaskedStep, written: string): object | undefined {
  const found = expressionOf(phrase).exec(written);
  if (!found) return undefined;
  const parts = found.groups ?? {};
  // The word between two bare operands must occur once: `fill Log in with email with x` can be split in two ways.
  const [, joint, second = ''] = /<\w+> (\S+) <(\w+)>/.exec(phrase) ?? [];
  if (joint && new RegExp(`(?:^| )(?:${joint}) `, 'i').test(parts[second] ?? '')) return undefined;
  try {
    const fields = fieldsOf(grammar.schema).filter(({ name }) => parts[name] !== undefined);
    const read = new Operands(step);
    const args = Object.fromEntries(
      fields.map((it) => [it.name, readField(it, parts[it.name] as string, grammar, read)]),
    );
    return grammar.schema.safeParse(args).success ? args : undefined;
  } catch (error) {
    if (error instanceof NotLiteral) return undefined;
    throw error;
  }
}

function match(step: MaskedStep, written: string): LiteralStep | undefined {
  for (const [action, grammar] of [...listActions(), ...Object.entries(RUN_STEPS)]) {
    for (const phrase of grammar.phrases ?? []) {
      const args = readPhrase(phrase, grammar, step, written);
      if (args) return { action, ...args } as LiteralStep;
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
