// A snapshot as lines of text, and the elements marked in them.

import { hasCode } from '../../errors.js';
import type { ElementInfo } from '../../page/results.js';
import type { SnapshotOptions } from '../../page/tab.js';
import type { RunState } from '../loop/run-state.js';

const MARK = /\[(e\d+) ([\w-]+)/g;
const MAX_PIECE_LENGTH = 800;

export interface PageText {
  /** `title | url` */
  header: string;
  lines: string[];
  truncated: boolean;
}

export interface Mark {
  ref: string;
  role: string;
}

/** Secrets are hidden before the text is cut up, since half of one would not be recognised. */
export async function readText(run: RunState, options: SnapshotOptions): Promise<PageText> {
  const { data } = await run.perform({ action: 'snapshot', ...options }, { patienceMs: 0 });
  const [header = '', ...lines] = run.redactor.hideSecrets(data.text).split('\n');
  return { header, lines, truncated: data.truncated };
}

export function marksIn(text: string): Mark[] {
  return [...text.matchAll(MARK)].map(([, ref = '', role = '']) => ({ ref, role }));
}

/** The text as it would read on another visit. */
export function withoutRefs(text: string): string {
  return text.replace(MARK, '[$2');
}

/** A long line in pieces, cut before an element or else at a space. */
export function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (line.length - start > MAX_PIECE_LENGTH) {
    const head = line.slice(start, start + MAX_PIECE_LENGTH);
    const cuts = [head.lastIndexOf(' [e'), head.lastIndexOf('. ') + 1, head.lastIndexOf(' ')];
    const length = cuts.find((at) => at > MAX_PIECE_LENGTH / 2) ?? head.replace(/[\ud800-\udbff]$/, '').length;
    pieces.push(head.slice(0, length));
    start += length;
  }
  return [...pieces, line.slice(start)];
}

/** Those of the elements that are still on the page. */
export async function describeRefs(run: RunState, refs: string[]): Promise<ElementInfo[]> {
  if (refs.length === 0) return [];
  try {
    return (await run.perform({ action: 'elements', refs })).data;
  } catch (error) {
    if (!hasCode(error, 'STALE_REF')) throw error;
    if (refs.length === 1) return [];
    const middle = refs.length >> 1;
    return [...(await describeRefs(run, refs.slice(0, middle))), ...(await describeRefs(run, refs.slice(middle)))];
  }
}

/** The one element that a target means just now, if there is one. */
export async function lookUp(run: RunState, target: string): Promise<ElementInfo | undefined> {
  try {
    return (await run.perform({ action: 'inspect', target }, { patienceMs: 0 })).data;
  } catch (error) {
    if (hasCode(error, 'NO_MATCH', 'AMBIGUOUS_TARGET', 'NOT_OPERABLE', 'STALE_REF', 'INVALID_INPUT')) return undefined;
    throw error;
  }
}
