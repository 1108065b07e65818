import { z } from '../../zod.js';
import { type Capture, capture, isPartial, type Line } from '../capture.js';
import { compare, renderDifference } from '../diff.js';
import { readingFor } from '../effects.js';
import { CLOSE, LIST_MARK, OPEN } from '../injected/protocol.js';
import type { ReadOptions } from '../injected/read/read.js';
import { locate } from '../locate.js';
import { defuse, headerOf, mapElements, plainText, renderInOrder, renderView, type View } from '../render.js';
import type { Snapshot } from '../results.js';
import type { Turn } from '../turn.js';
import { toViewLine } from '../view-lines.js';
import { count, defineAction, flag, target, words } from './define.js';
import { named, quoted, sentence } from './spelling.js';

const SNAPSHOT_BUDGET = 4000;
/** Of a long line that matches, this many characters are shown on each side of the match. */
const EXCERPT = 200;

const snapshotOptions = z.strictObject({
  full: flag('The whole page, with no token budget'),
  scope: target.optional().describe('Only this element'),
  find: words('Only the lines with this text, anywhere on the page'),
  outline: flag('Only headings, each with a ref to use as a scope'),
  diff: flag('Only what changed since the last look'),
  interactive: flag('Only controls'),
  images: flag('Give images refs too'),
  budget: count('Token budget (default 4000)'),
});
export type SnapshotOptions = z.infer<typeof snapshotOptions>;

async function captureScope(turn: Turn, target: string | undefined, options: ReadOptions): Promise<Capture> {
  if (target === undefined) return capture(turn, options);
  const { frameId, id } = await locate(turn, target);
  return capture(turn, { ...options, extent: 'whole', scope: id }, frameId);
}

function onlyElements(lines: Line[], headings: boolean): Line[] {
  return lines.flatMap((line) => {
    const marks: string[] = [];
    mapElements(line.text, ({ role }, marked) => String((role === 'heading') === headings && marks.push(marked)));
    const lead = headings ? (/^#+ /.exec(line.text)?.[0] ?? '') : '';
    return marks.length > 0 && line.place !== 'm' ? { ...line, text: lead + marks.join(' ') } : [];
  });
}

function excerpt(line: Line, wanted: string): Line {
  const at = line.text.toLowerCase().indexOf(wanted);
  if (at < 0 || line.text.length < EXCERPT * 4) return line;
  const outsideElement = (index: number, edge: 'start' | 'end'): number => {
    const open = line.text.lastIndexOf(OPEN, index);
    const close = line.text.indexOf(CLOSE, open);
    return open < 0 || close < index ? index : edge === 'start' ? open : close + 1;
  };
  const text = line.text.slice(
    outsideElement(Math.max(at - EXCERPT, 0), 'start'),
    outsideElement(at + wanted.length + EXCERPT, 'end'),
  );
  return { ...line, text: `…${text.toWellFormed()}…` };
}

/** The matching lines, each under its heading. A few words alone are often a caption, so the next line comes too. */
function matching(lines: Line[], text: string): Line[] {
  const wanted = text.trim().replace(/\s+/g, ' ').toLowerCase();
  const chosen = new Set<Line>();
  let heading: Line | undefined;
  lines.forEach((line, index) => {
    if (line.text.startsWith('#')) heading = line;
    const words = mapElements(line.text, ({ name, states }) => `${name}${states && ` ${states}`}`);
    if (!words.toLowerCase().includes(wanted)) return;
    const isCaption =
      words.length < 80 && !line.text.includes(OPEN) && !LIST_MARK.test(line.text) && !line.text.includes(' | ');
    for (const each of [heading, line, isCaption ? lines[index + 1] : undefined]) if (each) chosen.add(each);
  });
  return [...chosen].map((line) => excerpt(line, wanted));
}

function extentFor(
  { full, find, outline, interactive, diff }: SnapshotOptions,
  budget: number,
  before: Capture | undefined,
): ReadOptions {
  if (diff && before) return { extent: isPartial(before) ? 'same' : 'whole' };
  return full || find || outline || interactive ? { extent: 'whole' } : readingFor(budget);
}

async function view(turn: Turn, options: SnapshotOptions): Promise<[Capture, View]> {
  const { page, pages } = turn;
  const { full, scope, find, outline, diff, interactive, images } = options;
  const budget = full ? Number.POSITIVE_INFINITY : (options.budget ?? SNAPSHOT_BUDGET);
  const before = page.baseline;
  const captured = await captureScope(turn, scope, {
    ...extentFor(options, budget, before),
    headings: outline,
    images,
  });
  const plain = (text: string): [Capture, View] => [captured, { text, truncated: false, lines: [] }];
  if (!scope && !outline && !images) page.baseline = captured;
  if (diff && !scope && before?.documentId === captured.documentId) {
    return plain(renderDifference(compare(before, captured), pages.refs, budget) || '(Nothing has changed.)');
  }
  let { lines } = captured;
  if (find) lines = matching(lines, find);
  if (outline || interactive) lines = onlyElements(lines, Boolean(outline));
  if (lines.length === 0 && find) return plain(`(No text matches ${JSON.stringify(find)}.)`);
  if (lines.length === 0 && (outline || interactive))
    return plain(`(The page has no ${outline ? 'headings' : 'controls'}.)`);
  return [
    captured,
    find || outline || scope
      ? renderInOrder(lines, pages.refs, budget)
      : renderView({ ...captured, lines }, pages.refs, budget),
  ];
}

export const snapshot = defineAction({
  description: "Show the page's text and controls",
  schema: snapshotOptions,
  model: { fields: ['find', 'scope'], hint: 'See the page again; find searches all of it' },
  mcp: {
    fields: ['find', 'scope', 'outline', 'interactive', 'diff', 'full'],
    hint: 'A target is a ref (e12), CSS or text=Sign in. find searches it all',
  },
  phrases: ['snapshot(?: <scope>)??(?: matching <"find">)?'],
  write: ({ scope, find }) => sentence('snapshot', scope && named(scope), find && `matching ${quoted(find)}`),
  examples: [{}, { full: true }, { find: 'Order total' }, { scope: 'e12' }, { outline: true }, { diff: true }],
}).handle<Snapshot>(async (turn, options) => {
  const [{ title }, { text, truncated, lines, linesAbove }] = await view(turn, options);
  const { url } = turn.page;
  const message = `${headerOf({ title, url })}\n${text}`;
  const asData = turn.options.lines && { lines: lines.map((line) => toViewLine(line, turn.pages.refs)), linesAbove };
  return { message, data: { title, url, text: message, truncated, ...asData } };
});

export function partOfText(
  whole: string,
  { limit, offset = 0 }: { limit?: number; offset?: number },
): { message: string; data: { text: string; length: number } } {
  const end = limit === undefined ? whole.length : offset + limit;
  const text = whole.slice(offset, end).toWellFormed();
  const rest = end < whole.length ? `\n(Cut at character ${end} of ${whole.length}.)` : '';
  return { message: text + rest, data: { text, length: whole.length } };
}

export const content = defineAction({
  description: "Read the page's text",
  schema: z.strictObject({
    target: target.optional().describe('Only this element'),
    pdf: flag('Read the PDF that this tab last downloaded instead'),
    limit: count('At most this many characters (default: all)'),
    offset: z.int().nonnegative().optional().describe('Skip this many characters'),
  }),
  model: { fields: ['offset', 'pdf'], hint: "Read the page's whole text, or the last PDF's" },
  mcp: { fields: ['target', 'offset'], moreFields: { reading: ['pdf'] } },
  phrases: ['read(?: the page|(?<pdf> the PDF)| element <target>)'],
  write: ({ target, pdf }) => (target ? `read element ${named(target)}` : `read the ${pdf ? 'PDF' : 'page'}`),
}).handle(async (turn, { target, ...part }) => {
  const { lines, isPdf } = await captureScope(turn, target, { extent: 'whole' });
  const whole = lines
    .map((line) => defuse(plainText(line.text, { ticks: true })))
    .filter((line) => line.trim() !== '')
    .join('\n');
  const { message, data } = partOfText(whole, part);
  return { message, data: { ...data, ...(isPdf && { isPdf }) } };
});
