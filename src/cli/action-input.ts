import { Args, Flags, type Interfaces } from '@oclif/core';
import { fieldsOf } from '../page/actions/define.js';
import { type ActionName, definitionOf } from '../page/actions.js';
import { z } from '../zod.js';
import type { Values } from './base-command.js';
import { flagName } from './flag-names.js';

export interface InputChoices {
  /** Fields that the command fills in itself, or does not offer. */
  omit?: readonly string[];
  /** One-letter forms of flags, by field. */
  chars?: Record<string, Interfaces.AlphabetLowercase>;
}

/** An action's arguments and flags, from the action table. */
export function inputOf(
  action: ActionName,
  { omit = [], chars = {} }: InputChoices,
): { args: Interfaces.ArgInput; flags: Interfaces.FlagInput } {
  const { positional = [] } = definitionOf(action);
  const fields = fieldsOf(definitionOf(action).schema).filter(({ name }) => !omit.includes(name));
  const args: Interfaces.ArgInput = {};
  const flags: Interfaces.FlagInput = {};
  fields.sort((a, b) => positional.indexOf(a.name) - positional.indexOf(b.name));
  for (const { name, schema, description, required, multiple, options } of fields) {
    const help = { description, char: chars[name] };
    const several = { multiple: true, multipleNonGreedy: true, delimiter: options && ',' } as const;
    const helpValue =
      schema instanceof z.ZodNumber ? 'N' : options ? undefined : /target|scope/.test(name) ? 'TARGET' : 'TEXT';
    if (positional.includes(name)) args[name] = Args.string({ description, required, options, multiple } as Values);
    else if (schema instanceof z.ZodBoolean) flags[flagName(name)] = Flags.boolean(help);
    else flags[flagName(name)] = Flags.string({ ...help, options, helpValue, ...(multiple && several) } as Values);
  }
  return { args, flags };
}

/** The action's fields among parsed arguments and flags. What is not a number stays text, for the schema to refuse. */
export function valuesOf(action: ActionName, parsed: Values, { omit = [] }: InputChoices): Values {
  const values: Values = {};
  for (const { name, schema } of fieldsOf(definitionOf(action).schema)) {
    const value = parsed[flagName(name)];
    if (value === undefined || omit.includes(name)) continue;
    values[name] = schema instanceof z.ZodNumber && /^-?\d*\.?\d+$/.test(String(value)) ? Number(value) : value;
  }
  return values;
}

/** What follows the command's name on a command line that gives these fields. */
export function commandLineOf(action: ActionName, values: unknown): string {
  const word = (value: unknown): string => (/^[\w./+,-]+$/.test(String(value)) ? String(value) : `"${value}"`);
  const words = Object.entries(values as Values).flatMap(([name, value]) => {
    if (definitionOf(action).positional?.includes(name)) return [value].flat().map(word);
    return [`--${flagName(name)}`, ...(value === true ? [] : [word(value)])];
  });
  return words.join(' ');
}
