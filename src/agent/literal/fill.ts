// Values go into steps that are already parsed, so that no value can become a step, or another part of one.
import { refuseInput } from '../../errors.js';
import { PLACEHOLDER, placeholdersIn } from '../../guard/redactor.js';
import { targetsOf } from '../../guard/traits.js';
import { formatTarget, PIECE_SEPARATOR, parseTarget } from '../../page/target.js';
import { mapStrings } from '../../text.js';
import type { LiteralStep } from '../loop/events.js';

export type Variables = Record<string, string>;

/** Where a text stands in a step, which decides how a value is spelled there. A `label` is a field's name. */
export type Place = 'text' | 'label' | 'name' | 'url' | 'selector' | 'script';

/** Once a row's name is a variable, its other cells belong to one value of it only, and are left out. */
function mapContext(context: string, change: (text: string, place: Place) => string): string {
  const pieces = context.split(PIECE_SEPARATOR);
  const changed = pieces.map((piece) => change(piece, 'name'));
  const isVaried = (piece: string, index: number): boolean => piece.includes('{{') && !pieces[index]?.includes('{{');
  const name = pieces.findIndex((piece) => /\p{L}|\d{3}/u.test(piece));
  return (isVaried(changed[name] ?? '', name) ? changed.filter(isVaried) : changed).join(PIECE_SEPARATOR);
}

function mapTarget(target: string, isField: boolean, change: (text: string, place: Place) => string): string {
  const parsed = parseTarget(target);
  if (parsed.kind === 'text') return `text=${change(target.slice('text='.length), 'name')}`;
  if (parsed.kind !== 'named') return change(target, 'selector');
  const { name, context } = parsed;
  return formatTarget({
    ...parsed,
    name: change(name, isField ? 'label' : 'name'),
    context: context && mapContext(context, change),
  });
}

/** A copy of a step with each text that a person wrote in it changed. */
export function mapStep(step: LiteralStep, change: (text: string, place: Place) => string): LiteralStep {
  const targets = new Map(targetsOf(step));
  const isField = step.action === 'type' || step.action === 'select';
  const fields = Object.entries(step).map(([field, value]) => {
    if (targets.has(field)) return [field, mapTarget(value as string, isField, change)];
    if (/^(?:action|direction|response|modifiers|effect)$/.test(field)) return [field, value];
    const isCheck = step.action === 'expect' || step.action === 'wait';
    const place = /^(?:url|new)$/.test(field) ? 'url' : field === 'code' ? 'script' : isCheck ? 'name' : 'text';
    return [field, mapStrings(value, (text) => change(text, place))];
  });
  return Object.fromEntries(fields);
}

function spell(name: string, value: string, place: Place, offset: number): string {
  if (place === 'text') return value;
  if (place === 'script')
    refuseInput(`{{${name}}} is in a script, where its value would be code. Type it into a field.`);
  if (!value.trim()) refuseInput(`{{${name}}} is empty, but a step finds something by it. Give it a value.`);
  if (place === 'selector') return value.replace(/[^a-z_]/giu, (sign) => `\\${sign.codePointAt(0)?.toString(16)} `);
  // A value that starts a URL is a whole address or origin. Anywhere else it is one component, and must be encoded.
  return place === 'url' && offset > 0 ? encodeURIComponent(value.toWellFormed()) : value;
}

/** The step with its variables filled in. Placeholders of `secrets` stay, and a value cannot add one. */
export function fillStep(step: LiteralStep, variables: Variables, secrets: string[]): LiteralStep {
  const secretsIn = (text: string): number => placeholdersIn(text).filter((name) => secrets.includes(name)).length;
  return mapStep(step, (text, place) => {
    const filled = text.replace(PLACEHOLDER, (match, name: string, offset: number) =>
      Object.hasOwn(variables, name) ? spell(name, variables[name] as string, place, offset) : match,
    );
    if (secretsIn(filled) > secretsIn(text))
      refuseInput("A variable's value holds a secret's placeholder. Take it out.");
    return filled;
  });
}
