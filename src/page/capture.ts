// Reads a page's frames and merges them into one list of lines.
import { DocumentGone } from './driver.js';
import { FRAME, type Place } from './injected/protocol.js';
import type { Reading, ReadOptions } from './injected/read/read.js';
import type { DocumentAddress } from './refs.js';
import type { Turn } from './turn.js';

export const MAX_FRAME_DEPTH = 10;
/** One frozen advert must not hold up the page. */
const FRAME_PATIENCE_MS = 2000;
/** Closed roots can nest, and each level is found only once the one above is open. */
const MAX_SHADOW_ROUNDS = 6;
const PDF_NOTE = '(This is a PDF document. Read its text with content.)';

export interface Line {
  /** With elements as the script frames them. */
  text: string;
  place: Place;
  document: DocumentAddress;
  /** It stands for content that could not be read. */
  unread?: boolean;
}

export interface Capture extends Pick<Reading, 'title' | 'url' | 'large' | 'skippedAbove' | 'skippedBelow' | 'cut'> {
  documentId: string;
  isPdf?: boolean;
  lines: Line[];
}

export const isPartial = ({ skippedAbove, skippedBelow }: Capture): boolean => skippedAbove || skippedBelow;

async function readFrame(turn: Turn, frameId: string, options: ReadOptions): Promise<Reading> {
  await turn.ask(() => turn.driver.reveal(frameId));
  let reading = await turn.call(frameId, 'read', options);
  for (let round = 0; reading.suspicious && round < MAX_SHADOW_ROUNDS; round++) {
    if (!(await turn.ask(async () => turn.driver.openShadowRoots?.(frameId)))) break;
    reading = await turn.call(frameId, 'read', options);
  }
  return reading;
}

async function captureFrame(turn: Turn, frameId: string, options: ReadOptions, depth: number): Promise<Capture> {
  const { lines: text, suspicious: _, isPdf, ...reading } = await readFrame(turn, frameId, options);
  const document = { pageId: turn.page.id, frameId, documentId: reading.documentId };
  if (isPdf) return { ...reading, isPdf, lines: [{ text: PDF_NOTE, place: 's', document, unread: true }] };
  const own = text ? text.split('\n').map((line) => ({ text: line.slice(1), place: line[0] as Place, document })) : [];
  const frames = own.filter((line) => line.text.startsWith(FRAME));
  if (frames.length === 0) return { ...reading, lines: own };

  const expand = async (line: Line): Promise<[Line, Line[]]> => {
    const unread = (why: string): [Line, Line[]] => [
      line,
      [{ ...line, text: `(A frame that could not be read: ${why})`, unread: true }],
    ];
    if (depth >= MAX_FRAME_DEPTH) return unread(`it is nested more than ${MAX_FRAME_DEPTH} deep`);
    const barred = turn.barredHost(line.text.slice(1));
    if (barred) return unread(`${barred} is outside the allowed domains`);
    const read = (): Promise<Capture> =>
      captureFrame(turn, line.text.slice(1), { ...options, scope: undefined }, depth + 1);
    try {
      const child = await turn.deadline.within(FRAME_PATIENCE_MS, read);
      if (!child) return unread('it does not respond');
      if (child.url.startsWith('chrome-error:')) return unread('it failed to load');
      reading.large ||= child.large;
      reading.skippedAbove ||= child.skippedAbove;
      reading.skippedBelow ||= child.skippedBelow;
      reading.cut ||= child.cut;
      return [line, line.place === 's' ? child.lines : child.lines.map((inner) => ({ ...inner, place: line.place }))];
    } catch (error) {
      if (error instanceof DocumentGone) return unread('it is loading');
      throw error;
    }
  };
  const expanded = new Map(await Promise.all(frames.map(expand)));
  return { ...reading, lines: own.flatMap((line) => expanded.get(line) ?? line) };
}

export function capture(turn: Turn, options: ReadOptions, frameId?: string): Promise<Capture> {
  return turn.acrossNavigation(() => captureFrame(turn, frameId ?? turn.page.mainFrame, options, 0));
}
