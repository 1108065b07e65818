import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { capture } from '../capture.js';
import { wholeValueOf } from '../fields/editor.js';
import { locate } from '../locate.js';
import { type ElementAddress, staleRef } from '../refs.js';
import { defuse, elementsIn } from '../render.js';
import type { DomNode, ElementInfo } from '../results.js';
import type { Turn } from '../turn.js';
import { count, defineAction, nothing, target, words } from './define.js';
import { named, quoted, sentence } from './spelling.js';

export const get = defineAction({
  description: "Give an element's exact value or text",
  schema: z.strictObject({ target, attribute: words('Give this attribute instead') }),
  positional: ['target'],
  givesValue: true,
  // Attributes hold tokens and other text that no person sees.
  usersOnly: ['attribute'],
  model: { fields: ['target'], hint: "An element's exact value or text" },
  mcp: { fields: ['target'], group: 'reading' },
  phrases: ['get (?:attribute <"attribute"> of|the value of) <target>'],
  write: ({ target, attribute }) =>
    sentence('get', attribute ? `attribute ${quoted(attribute)}` : 'the value', 'of', named(target)),
  examples: [{ target: 'e4' }, { target: 'a.next', attribute: 'href' }],
}).handle(async (turn, { target, attribute }) => {
  const element = await locate(turn, target);
  const read = await turn.call(element.frameId, 'exactValue', element.id, attribute);
  if ('refused' in read) throw new BrowserError('NOT_FOUND', `${element.label} ${defuse(read.refused)}`);
  const whole = read.mayBeEditor ? await wholeValueOf(turn, element) : undefined;
  const value = whole ?? read.value;
  const result = { message: value, data: { value } };
  if (whole !== undefined) return result;
  if (read.holdsEditor)
    return { ...result, partial: 'An editor in it may hold more lines than it draws. Target the editor itself.' };
  if (read.holdsVirtualList)
    return { ...result, partial: 'A list in it draws only the rows in view. Scroll for the rest, or use table.' };
  return result;
});

export const clipboard = defineAction({
  description: 'Give the text that the page last copied',
  schema: nothing,
  givesValue: true,
  model: { fields: [], hint: 'What the page copied' },
  mcp: { fields: [], group: 'reading' },
  phrases: ['read the clipboard'],
  write: () => 'read the clipboard',
  examples: [{}],
}).handle(async ({ page: { copied } }) => {
  if (!copied) throw new BrowserError('NOT_FOUND', 'This tab has copied nothing. Click its copy button first.');
  if (copied.text === undefined) throw new BrowserError('NOT_FOUND', 'What the page copied is not plain text.');
  const text = copied.text.toWellFormed();
  return { message: text, data: { text } };
});

function outlineOf({ name, attributes = {}, text, children = [], omitted }: DomNode, indent: string): string[] {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  const own = `${indent}<${name}${pairs.join('')}>${text ? ` ${text}` : ''}${omitted ? ` (${omitted} more inside)` : ''}`;
  return [own, ...children.flatMap((child) => outlineOf(child, `${indent}  `))];
}

export const dom = defineAction({
  description: 'Show the DOM tree',
  schema: z.strictObject({ depth: count('Levels to show (default 4)') }),
}).handle(async (turn, { depth = 4 }) => {
  const data = await turn.acrossNavigation(() => turn.call(turn.page.mainFrame, 'domTree', depth));
  return { message: outlineOf(data, '').join('\n'), data };
});

async function describeAll(turn: Turn, addresses: ElementAddress[]): Promise<ElementInfo[]> {
  const described = new Map<ElementAddress, ElementInfo>();
  for (const [frameId, own] of Map.groupBy(addresses, (address) => address.frameId)) {
    const [first] = own as [ElementAddress];
    const ids = own.map(({ id }) => id);
    const fault = await turn.call(frameId, 'firstStale', first.documentId, ids);
    if (fault) throw staleRef(turn.pages.refs.of({ ...first, id: fault.id }), defuse(fault.stale));
    const infos = await turn.call(frameId, 'describe', ids);
    own.forEach((address, index) => {
      described.set(address, { ref: turn.pages.refs.of(address), ...(infos[index] as Omit<ElementInfo, 'ref'>) });
    });
  }
  return addresses.flatMap((address) => described.get(address) ?? []);
}

export const inspect = defineAction({
  description: 'Describe the one element that a target means',
  schema: z.strictObject({
    target,
    purpose: z
      .enum(['click', 'type', 'select', 'check', 'upload'])
      .optional()
      .describe('Match a name as this action would'),
  }),
  positional: ['target'],
}).handle(async (turn, { target, purpose }) => {
  const element = await locate(turn, target, purpose);
  const [data] = (await describeAll(turn, [element])) as [ElementInfo];
  return { message: element.label, data };
});

export const elements = defineAction({
  description: 'Describe several elements: the given refs, or every control',
  schema: z.strictObject({ refs: z.array(z.string()).optional().describe('The refs to describe') }),
  positional: ['refs'],
}).handle(async (turn, { refs }) => {
  const everyControl = async (): Promise<ElementAddress[]> => {
    const { lines } = await capture(turn, { extent: 'whole' });
    return lines.flatMap((line) =>
      line.place === 'm' ? [] : elementsIn(line).map(({ id }) => ({ ...line.document, id })),
    );
  };
  const data = await describeAll(
    turn,
    refs ? refs.map((ref) => turn.pages.refs.find(ref.replace(/^\D+/, 'e'))) : await everyControl(),
  );
  return { message: data.map(({ ref, target }) => `${ref} ${defuse(target)}`).join('\n'), data };
});
