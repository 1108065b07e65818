// Gets a reply with tool calls out of the model.
import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import { clip } from '../../text.js';
import type { ModelReply } from '../model/model.js';
import { callsInText, withoutThinking } from '../model/plain-json.js';
import type { Conversation } from './conversation.js';

const MAX_CALLS_PER_REPLY = 50;
const MAX_REASON_LENGTH = 2000;

export interface Reply extends Pick<ModelReply, 'text' | 'calls'> {
  /** Why some of the calls that the model wrote are missing, for the model and the user. */
  shortfall?: string;
}

function shortfallOf(written: number, kept: number): string | undefined {
  if (kept === written) return undefined;
  const why = kept === MAX_CALLS_PER_REPLY ? `A reply holds at most ${kept} calls` : 'The reply was cut off';
  return `${why}: only the first ${kept} of ${written} were taken.`;
}

/** Adds the reply to the conversation. A reply with no call is asked for once more. */
export async function askForCalls(
  conversation: Conversation,
  modelName: string,
  complete: () => Promise<ModelReply>,
): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    const raw = await complete();
    const reply = raw.calls.length > 0 ? raw : (callsInText(raw.text) ?? raw);
    const text = clip(withoutThinking(reply.text), MAX_REASON_LENGTH);
    // Some servers repair the JSON of a call that was cut off, so the last call may look complete and not be.
    const whole = raw.cutOff ? reply.calls.slice(0, -1) : reply.calls;
    const calls = whole.slice(0, MAX_CALLS_PER_REPLY);
    const { extra } = raw;
    if (calls.length > 0) {
      conversation.add({ role: 'assistant', text, calls, extra });
      return { text, calls, shortfall: shortfallOf(reply.calls.length, calls.length) };
    }
    if (attempt > 1 && raw.cutOff) {
      throw new BrowserError(
        'FAILED',
        `The reply of ${modelName} was cut off at its limit on length. Pick another model with ${option('model')}.`,
      );
    }
    if (attempt > 1) {
      const said = raw.text.trim() ? `It said: ${clip(raw.text.trim(), MAX_REASON_LENGTH)}` : 'Its reply was empty.';
      throw new BrowserError('FAILED', `The model ${modelName} twice replied with no action. ${said}`);
    }
    conversation.add({ role: 'assistant', text: text || '(nothing)', extra });
    conversation.add({
      role: 'user',
      text: `${raw.cutOff ? 'That was cut off. Be brief. ' : ''}Reply with a tool call. To finish, call done.`,
    });
  }
}
