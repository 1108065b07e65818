import { BrowserError, messageOf, refuseInput } from '../../errors.js';
import { clip } from '../../text.js';
import { z } from '../../zod.js';
import type { JsonSchema, Message, ModelReply } from '../model/model.js';
import { findJson } from '../model/plain-json.js';
import { describeFaults } from './schema-faults.js';

const MAX_SCHEMA_DEPTH = 32;

export interface JsonRequest {
  system: string;
  /** Pass any page text in it through `asPageData`. */
  prompt: string;
  schema: JsonSchema;
}

export function isDeeperThan(limit: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit === 0 || Object.values(value).some((item) => isDeeperThan(limit - 1, item));
}

function validatorFor(schema: JsonSchema): z.ZodType {
  if (isDeeperThan(MAX_SCHEMA_DEPTH, schema)) {
    refuseInput(`The schema is nested more than ${MAX_SCHEMA_DEPTH} deep. Flatten it.`);
  }
  try {
    return z.fromJSONSchema(schema);
  } catch (error) {
    refuseInput(`The JSON Schema cannot be used: ${messageOf(error)}`);
  }
}

/** Asks for JSON that fits a schema. A reply that does not fit is sent back once, with what is wrong. */
export async function askForJson<Value = unknown>(
  complete: (request: { messages: Message[]; schema: JsonSchema }) => Promise<ModelReply>,
  request: JsonRequest,
): Promise<Value> {
  const { system, prompt, schema } = request;
  const validator = validatorFor(schema);
  // The schema is in the prompt too, since some endpoints ignore a response format in silence.
  const messages: Message[] = [
    { role: 'system', text: `${system}\nReply with only JSON that fits this schema: ${JSON.stringify(schema)}` },
    { role: 'user', text: prompt },
  ];
  for (let attempt = 1; ; attempt++) {
    const reply = await complete({ messages, schema });
    const json = findJson(reply.text);
    const parsed = json === undefined ? undefined : validator.safeParse(json);
    if (parsed?.success) return parsed.data as Value;
    const fault = parsed ? describeFaults(parsed.error) : 'It is not complete JSON.';
    if (attempt > 1) {
      const said = JSON.stringify(clip(reply.text, 500));
      throw new BrowserError('FAILED', `The model's reply does not fit the schema. ${fault}\nIt said: ${said}`);
    }
    messages.push(
      { role: 'assistant', text: reply.text || '(nothing)' },
      { role: 'user', text: `That does not fit the schema. ${fault}\nReply again, with only the JSON.` },
    );
  }
}
