// The fields that the mouse's actions share, and how a literal step spells them.
import { z } from '../../zod.js';
import type { Point } from '../results.js';
import { NUMBER } from './spelling.js';

const MAX_HOLD_MS = 20_000;

export const KEYS_TO_HOLD = ['Alt', 'Control', 'Meta', 'Shift'] as const;
export const modifiers = z.array(z.enum(KEYS_TO_HOLD)).optional().describe('Keys to hold');
export const holdTime = (about: string): z.ZodOptional<z.ZodInt> =>
  z.int().positive().max(MAX_HOLD_MS).optional().describe(about);
export const position = {
  x: z.number().nonnegative().optional().describe("Pixels from the viewport's left edge, or the target's"),
  y: z.number().nonnegative().optional().describe("Pixels from the viewport's top edge, or the target's"),
};

/** Requires a target, a position, or both. */
export function placed<Schema extends z.ZodType<Partial<Point> & { target?: string }>>(schema: Schema): Schema {
  return schema
    .refine(({ x, y }) => (x === undefined) === (y === undefined), 'give both x and y')
    .refine(({ target, x }) => target !== undefined || x !== undefined, 'give a target, or x and y');
}

export const AT = `(?: at (?<x>${NUMBER}), ?(?<y>${NUMBER}))?`;
export const HOLDING = String.raw`(?: holding (?<modifiers>(?:\+?(?:Alt|Control|Meta|Shift|Space))+))?`;
export const spellAt = (x?: number, y?: number): string | false => x !== undefined && `at ${x},${y}`;
export const spellHolding = (keys: string[] = []): string | false => keys.length > 0 && `holding ${keys.join('+')}`;
