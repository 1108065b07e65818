// Carries out a tool call, and words its result for a model.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import {
  type Action,
  type ActionData,
  asPageData,
  BrowserError,
  clip,
  definitionOf,
  MODEL_IMAGE_SIZE,
  renderResult,
} from 'praisonai-browser/plugin';
import type { GuardedTab } from './guarded-tab.js';
import { readCall } from './tools.js';

/** About 20,000 tokens, which is as much as clients take in one result. */
export const MAX_RESULT_LENGTH = 80_000;
const CONTENT_PAGE_LENGTH = 40_000;

type Content = CallToolResult['content'][number];

interface Done {
  text: string;
  image?: Content;
  /** Why the actions after it should wait until the client has seen this. */
  surprise?: string;
  dialog?: boolean;
}

/** The text is cut into pages after redaction, so that a secret cannot be read in pieces. */
async function readContent(
  tab: GuardedTab,
  { target, offset = 0 }: Action<'content'>,
  signal: AbortSignal,
): Promise<Done> {
  const text = tab.hideSecrets((await tab.perform({ action: 'content', target }, signal)).message);
  const end = offset + CONTENT_PAGE_LENGTH;
  const more = end < text.length ? `\n(Part of ${text.length} characters. Go on with offset ${end}.)` : '';
  return { text: (text.slice(offset, end).toWellFormed() || '(No text.)') + more };
}

async function carryOut(tab: GuardedTab, action: Action, signal: AbortSignal): Promise<Done> {
  if (action.action === 'content') return readContent(tab, action, signal);
  const sized = action.action === 'screenshot' ? { ...action, maxSize: MODEL_IMAGE_SIZE } : action;
  const result = await tab.perform(sized, signal);
  const { alerts, status = 0, dialog } = result.effects;
  const picture = action.action === 'screenshot' ? (result.data as ActionData<'screenshot'> | undefined) : undefined;
  return {
    text: renderResult(result),
    image: picture && { type: 'image', data: picture.base64, mimeType: `image/${picture.format}` },
    surprise: alerts ? 'the page showed an alert' : status >= 400 ? `the page gave HTTP ${status}` : undefined,
    dialog: Boolean(dialog),
  };
}

function haltBefore(next: Action, done: Done[]): string | undefined {
  if (done.at(-1)?.dialog && next.action !== 'dialog') return 'a dialog is open';
  return definitionOf(next.action).changesPage ? done.find(({ surprise }) => surprise)?.surprise : undefined;
}

/** Never throws: a failure is a result with `isError`, so that the model reads its cause. */
export async function callTool(
  tab: GuardedTab,
  { name, arguments: args }: { name: string; arguments?: Record<string, unknown> },
  signal: AbortSignal,
): Promise<CallToolResult> {
  const done: Done[] = [];
  let actions: Action[] = [];
  let failure: BrowserError | undefined;
  try {
    actions = readCall(name, args);
    for (const action of actions) {
      signal.throwIfAborted();
      const halt = haltBefore(action, done);
      if (halt) throw new BrowserError('FAILED', `Not run, because ${halt}.`);
      done.push(await carryOut(tab, action, signal));
    }
  } catch (error) {
    failure = BrowserError.from(error);
  }

  const parts = [...done.map(({ text }) => text), ...(failure ? [failure.message] : [])].map(tab.hideSecrets);
  const isLong = parts.join('').length > MAX_RESULT_LENGTH;
  const isBatch = actions.length > 1;
  const shown = parts.map((part, index) => {
    const text = isLong ? clip(part, Math.floor(MAX_RESULT_LENGTH / parts.length)) : part;
    return isBatch ? `${index + 1}. ${text}` : text;
  });
  const where = isBatch ? ` at action ${done.length + 1} of ${actions.length}; those before it are done` : '';
  const lines = [
    failure && `Error (${failure.code})${where}:`,
    asPageData(shown.join('\n')),
    isLong && 'The result was cut. Ask for less: snapshot with find or scope, or content with offset.',
  ];
  return {
    content: [{ type: 'text', text: lines.filter(Boolean).join('\n') }, ...done.flatMap(({ image }) => image ?? [])],
    isError: failure && true,
  };
}
