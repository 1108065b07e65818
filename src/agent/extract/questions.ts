// What the model is asked while extracting.

import { BrowserError, hasCode } from '../../errors.js';
import { isRecord } from '../../text.js';
import { asPageData } from '../loop/page-data.js';
import type { RunState } from '../loop/run-state.js';
import type { JsonSchema } from '../model/model.js';
import { ask, TooMuch } from '../questions/ask.js';
import { CHUNK_TOKENS, type Range, Sheet } from '../questions/chunks.js';
import { relevantPart } from '../questions/relevance.js';
import type { JsonRequest } from '../questions/structured.js';
import { INVALID_DATA, withoutCitations } from './data.js';
import type { Gathered } from './gather.js';
import { replySchema, type Shape } from './schema.js';

const SYSTEM = `You extract data from a web page whose lines are numbered.
- data: only what the page says; null for whatever it does not, never a guess. For the URL of a link or an image, write its ref, as "ref:e12". In a list, give every item that fits, repeated ones too, each with the _line on which it begins.
- list: whether the instruction asks for many things, rather than one record.
- limit: N if it asks for only N of them, such as the first 5 or the 3 cheapest; else null.
- next: the ref of the control that shows more of the list asked for (next page, load more), if more is wanted; else null.
- unfinished: true if you left out items for lack of room.`;
const BEFORE_DATA = { list: { type: 'boolean' }, limit: { type: ['integer', 'null'] } };
const AFTER_DATA = { next: { type: ['string', 'null'] }, unfinished: { type: 'boolean' } };

export interface Finding {
  data: unknown;
  list: boolean;
  limit: number | null;
  next: string | null;
}

async function askForData<Answer>(run: RunState, question: JsonRequest): Promise<Answer> {
  try {
    return await ask<Answer>(run, question);
  } catch (error) {
    if (error instanceof TooMuch || !hasCode(error, 'FAILED')) throw error;
    throw new BrowserError('FAILED', `${INVALID_DATA}. ${error.message}`);
  }
}

/** `notes` follow the instruction. */
export async function askAboutChunk(
  run: RunState,
  shape: Shape,
  chunk: { sheet: Sheet; range: Range; notes: string[] },
): Promise<Finding> {
  const { sheet, range, notes } = chunk;
  const { unfinished, ...finding } = await askForData<Finding & { unfinished: boolean }>(run, {
    system: SYSTEM,
    prompt: [`Instruction: ${run.options.goal}`, ...notes, sheet.show(range)].join('\n'),
    schema: replySchema(shape.schema, BEFORE_DATA, AFTER_DATA),
  });
  if (unfinished) throw new TooMuch();
  // One record may be spread over all the chunks, and its parts are combined.
  const isOneRecord = shape.either && !finding.list && Array.isArray(finding.data) && finding.data.length === 1;
  const ours = (line: number): boolean =>
    isOneRecord || (line > range.from && line <= range.to) || line < 1 || line > sheet.lines.length;
  return { ...finding, data: withoutCitations(finding.data, ours) };
}

export function fieldsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ data }) => [data].flat().filter(isRecord).flatMap(Object.keys)))];
}

/** With no schema, chunks that are asked side by side would each name the fields in their own way. */
export async function askForFields(run: RunState, shape: Shape, { header, lines }: Gathered): Promise<string[]> {
  const sheet = new Sheet(header, relevantPart(lines, run.options.goal, CHUNK_TOKENS / 2));
  const notes = ['These are excerpts. Give at most two items, as a sample.'];
  try {
    return fieldsOf([await askAboutChunk(run, shape, { sheet, range: { from: 0, to: sheet.lines.length }, notes })]);
  } catch (error) {
    if (error instanceof TooMuch) return [];
    throw error;
  }
}

/** For parts of a page that each gave their own answer to a question that has one. */
export async function askToReconcile(run: RunState, schema: JsonSchema, parts: unknown[]): Promise<unknown> {
  const { data } = await askForData<{ data: unknown }>(run, {
    system:
      'Each line is the answer that one part of a long page gave, in page order. As data, give the one answer for the whole page. Copy values as they are, unless the instruction asks for a total.',
    prompt: `Instruction: ${run.options.goal}\n${asPageData(parts.map((part) => JSON.stringify(part)).join('\n'))}`,
    schema: replySchema(schema, {}, {}),
  });
  return data;
}

/** For "the three cheapest", of which each part of a page gave its own three. */
export async function askToChoose(run: RunState, items: unknown[], limit: number): Promise<unknown[]> {
  const numbered = items.map((item, index) => `${index + 1}: ${JSON.stringify(item)}`).join('\n');
  const number = { type: 'integer', minimum: 1, maximum: items.length };
  const { chosen } = await askForData<{ chosen: number[] }>(run, {
    system: `These items are in page order. Give the numbers of the ${limit} that the instruction asks for, in the order that it asks for.`,
    prompt: `Instruction: ${run.options.goal}\n${asPageData(numbered)}`,
    schema: {
      type: 'object',
      properties: { chosen: { type: 'array', items: number, minItems: limit, maxItems: limit } },
      required: ['chosen'],
    },
  });
  return [...new Set(chosen)].map((each) => items[each - 1]);
}
