// Carries out a tool call, and words its result for a model.

import type { CallToolResult } from '@modelcontextprotocol/server';
import { type Action, BrowserError, type guard, Toolbox } from 'praisonai-browser/plugin';
import { readCall } from './tools.js';

/** Claude Code takes 25,000 tokens in one result, and Claude Desktop 1 MB. */
const MAX_RESULT_TOKENS = 20_000;
/** Claude Code moves a result of over 50,000 characters to a file. The rest is room for numbers, tags and notes. */
const MAX_RESULT_LENGTH = 45_000;
/** Models refuse images with a longer side. */
const MAX_IMAGE_SIDE = 2000;
const MAX_IMAGE_LENGTH = 800_000;
/** A page of `content` is this share of a result, so that a batch can hold more. */
const CONTENT_SHARE = 0.5;

type GuardedTab = ReturnType<typeof guard>;
type ActionResult = Awaited<ReturnType<GuardedTab['perform']>>;
type Content = CallToolResult['content'][number];

interface Done {
  text: string;
  image?: Content;
  effects: ActionResult['effects'];
}

/** How much of the start of a text fits in this share of a result. */
function lengthWithin(share: number, text: string): number {
  const needed = Math.max(Toolbox.countTokens(text) / MAX_RESULT_TOKENS, text.length / MAX_RESULT_LENGTH);
  return needed <= share ? text.length : lengthWithin(share, text.slice(0, (text.length * share) / needed));
}

/** The text is cut into pages after redaction, so that a secret cannot be read in pieces. */
async function readContent(
  tab: GuardedTab,
  { target, pdf, offset = 0 }: Action<'content'>,
  signal: AbortSignal,
): Promise<Done> {
  const { message: text, effects } = await tab.perform({ action: 'content', target, pdf }, { signal });
  const end = offset + lengthWithin(CONTENT_SHARE, text.slice(offset));
  const more = end < text.length ? `\n(Part of ${text.length} characters. Go on with offset ${end}.)` : '';
  return {
    text:
      (text.slice(offset, end).toWellFormed() || '(No text.)') +
      more +
      (effects.partial ? `\nPartial: ${effects.partial}` : ''),
    effects,
  };
}

/** A PNG if that fits in `room` characters, else a JPEG, made smaller until it does. */
async function takeScreenshot(
  tab: GuardedTab,
  action: Action<'screenshot'>,
  room: number,
  signal: AbortSignal,
): Promise<ActionResult> {
  for (const how of [{}, ...[1, 2, 4].map((part) => ({ format: 'jpeg' as const, maxSize: MAX_IMAGE_SIDE / part }))]) {
    const result = await tab.perform({ ...action, maxSize: MAX_IMAGE_SIDE, ...how }, { signal });
    if ((result.data?.base64.length ?? 0) <= room) return result;
  }
  throw new BrowserError('FAILED', 'The screenshot does not fit in this result. Take it in a call of its own.');
}

async function carryOut(tab: GuardedTab, action: Action, imageRoom: number, signal: AbortSignal): Promise<Done> {
  if (action.action === 'content') return readContent(tab, action, signal);
  const result = await (action.action === 'screenshot'
    ? takeScreenshot(tab, action, imageRoom, signal)
    : tab.perform(action, { signal }));
  const picture =
    action.action === 'screenshot' ? (result.data as { base64: string; format: string } | undefined) : undefined;
  return {
    text: Toolbox.render(result),
    image: picture && { type: 'image', data: picture.base64, mimeType: `image/${picture.format}` },
    effects: result.effects,
  };
}

/** Never throws: a failure is a result with `isError`, so that the model reads its cause. */
export async function callTool(
  { tab, toolbox, explain }: { tab: GuardedTab; toolbox: Toolbox; explain(error: unknown): BrowserError },
  { name, arguments: args }: { name: string; arguments?: Record<string, unknown> },
  signal: AbortSignal,
): Promise<CallToolResult> {
  const done: Done[] = [];
  let actions: Action[] = [];
  let failure: BrowserError | undefined;
  try {
    actions = readCall(toolbox, name, args);
    const imageRoom = MAX_IMAGE_LENGTH / actions.filter(({ action }) => action === 'screenshot').length;
    const halt = await tab.sequence(actions, async (action) => {
      const result = await carryOut(tab, action, imageRoom, signal);
      done.push(result);
      return result.effects;
    });
    if (halt) throw new BrowserError('FAILED', `Not run, because ${halt}.`);
  } catch (error) {
    failure = explain(error);
  }

  const parts = [...done.map(({ text }) => text), ...(failure ? [failure.message] : [])];
  const whole = parts.join('');
  const isLong = lengthWithin(1, whole) < whole.length;
  const isBatch = actions.length > 1;
  const shown = parts.map((part, index) => {
    const end = isLong ? lengthWithin(1 / parts.length, part) : part.length;
    const text =
      end < part.length ? `${part.slice(0, end).toWellFormed()}… [${part.length - end} more characters]` : part;
    return isBatch ? `${index + 1}. ${text}` : text;
  });
  const where = isBatch ? ` at action ${done.length + 1} of ${actions.length}; those before it are done` : '';
  const lines = [
    failure && `Error (${failure.code})${where}:`,
    Toolbox.quote(shown.join('\n')),
    isLong && 'The result was cut. Ask for less: snapshot with find or scope, or content with offset.',
  ];
  return {
    content: [{ type: 'text', text: lines.filter(Boolean).join('\n') }, ...done.flatMap(({ image }) => image ?? [])],
    isError: failure && true,
  };
}
