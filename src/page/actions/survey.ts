import { z } from '../../zod.js';
import { askFrames } from '../locate.js';
import type { ElementInfo, FrameFacts, Point } from '../results.js';
import type { Turn } from '../turn.js';
import { defineAction, flag } from './define.js';

async function receiverIn(turn: Turn, frameId: string, point?: Point): Promise<Omit<ElementInfo, 'ref'> | undefined> {
  const found = await turn.call(frameId, 'findReceiver', point);
  return 'id' in found
    ? (await turn.call(frameId, 'describe', [found.id]))[0]
    : receiverIn(turn, found.frameId, found.point);
}

export const survey = defineAction({
  description: "Describe the page's frames, the main one first",
  schema: z.strictObject({ content: flag('Give their text and links too') }),
}).handle<({ url: string } & Partial<FrameFacts>)[]>(async (turn, { content = false }) => {
  const facts = new Map(await askFrames(turn, (frameId) => turn.call(frameId, 'survey', content)));
  const data = turn.driver.frames().map(({ id, url }) => ({ url, ...facts.get(id) }));
  return { message: data.map(({ url }) => url).join('\n'), data };
});

export const receiver = defineAction({
  description: 'Describe the element that a click at a position would reach, or else a key press',
  schema: z.strictObject({ at: z.object({ x: z.number(), y: z.number() }).optional() }),
}).handle(async (turn, { at }) => {
  const data = await receiverIn(turn, turn.page.mainFrame, at);
  return { message: data?.target ?? '', data };
});
