// A snapshot as lines, and the elements in them.

import { ignoring } from '../../errors.js';
import { headerOf } from '../../page/render.js';
import type { ElementInfo, ViewLine } from '../../page/results.js';
import type { SnapshotOptions } from '../../page/tab.js';
import { textOf } from '../../page/view-lines.js';
import type { RunState } from '../loop/run-state.js';

const MAX_PIECE_LENGTH = 800;

export interface PageText {
  /** `title | url` */
  header: string;
  lines: ViewLine[];
  linesAbove?: number;
}

export async function readText(run: RunState, options: SnapshotOptions): Promise<PageText> {
  const { data } = await run.perform({ action: 'snapshot', ...options }, { patienceMs: 0, lines: true });
  const { lines = [], linesAbove } = data;
  return { header: headerOf(data), lines, linesAbove };
}

/** Long text in pieces, cut after a sentence or else at a space. */
function cutUp(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > MAX_PIECE_LENGTH) {
    const head = text.slice(start, start + MAX_PIECE_LENGTH);
    const cuts = [head.lastIndexOf('. ') + 1, head.lastIndexOf(' ')];
    const length = cuts.find((at) => at > MAX_PIECE_LENGTH / 2) ?? head.replace(/[\ud800-\udbff]$/, '').length;
    pieces.push(head.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

/** A long line as several short ones. No element is cut. */
export function piecesOf(line: ViewLine): ViewLine[] {
  const pieces: ViewLine[] = [{ ...line, parts: [] }];
  let length = 0;
  for (const part of line.parts.flatMap<ViewLine['parts'][number]>((it) => (typeof it === 'string' ? cutUp(it) : it))) {
    const size = textOf({ prefix: '', parts: [part] }).length;
    if (length > 0 && length + size > MAX_PIECE_LENGTH) {
      pieces.push({ prefix: '', parts: [] });
      length = 0;
    }
    pieces.at(-1)?.parts.push(part);
    length += size;
  }
  return pieces;
}

/** Those of the elements that are still on the page. */
export async function describeRefs(run: RunState, refs: string[]): Promise<ElementInfo[]> {
  if (refs.length === 0) return [];
  const result = await run.perform({ action: 'elements', refs }).catch(ignoring('STALE_REF'));
  if (result || refs.length === 1) return result?.data ?? [];
  const middle = refs.length >> 1;
  return [...(await describeRefs(run, refs.slice(0, middle))), ...(await describeRefs(run, refs.slice(middle)))];
}

/** The one element that a target means just now, if there is one. */
export async function lookUp(run: RunState, target: string): Promise<ElementInfo | undefined> {
  const orNothing = ignoring('NO_MATCH', 'AMBIGUOUS_TARGET', 'NOT_OPERABLE', 'STALE_REF', 'INVALID_INPUT');
  return (await run.perform({ action: 'inspect', target }, { patienceMs: 0 }).catch(orNothing))?.data;
}
