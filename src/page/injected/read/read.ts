// One look at a document, or at a part of it.

import { shorten } from '../../../text.js';
import { observe } from '../dom/changes.js';
import { documentId, elementOf } from '../dom/registry.js';
import { hasSuspectedHosts } from '../dom/revealed.js';
import { headingLevel } from '../dom/roles.js';
import { oneLine } from '../dom/visibility.js';
import { MAX_PAGE_CHARACTERS, Reader, SECTION } from './reader.js';
import { type Extent, isLargePage, openWindow } from './window.js';

export interface ReadOptions {
  extent: Extent;
  /** On a large page, reading below the screen stops after about this many characters. */
  enough?: number;
  /** The id of the one element to read. */
  scope?: number;
  /** Give refs to headings, or to images, too. */
  headings?: boolean;
  images?: boolean;
}

export interface Reading {
  documentId: string;
  title: string;
  url: string;
  /** One line for each, led by its place. */
  lines: string;
  /** Of such a page, an action watches only a part. */
  large: boolean;
  skippedAbove: boolean;
  skippedBelow: boolean;
  /** The page has more than `MAX_PAGE_CHARACTERS`. */
  cut: boolean;
  /** Some element may hide a closed shadow root. */
  suspicious: boolean;
  isPdf: boolean;
}

/** From the marked heading to the next one that is not below it. Markup seldom says where a section ends. */
function sectionOf(lines: string[], level: number): string[] {
  const start = lines.findIndex((line) => line.includes(SECTION));
  const isPeer = new RegExp(`^.#{1,${level}} `);
  const end = lines.findIndex((line, index) => index > start && isPeer.test(line));
  return start < 0 ? [] : lines.slice(start, end < 0 ? undefined : end).map((line) => line.replace(SECTION, ''));
}

export function read(options: ReadOptions): Reading {
  observe(document);
  const scope = options.scope === undefined ? undefined : elementOf(options.scope);
  const window = scope ? undefined : openWindow(options.extent);
  const heading = scope && headingLevel(scope) ? scope : undefined;
  const reader = new Reader(options, window, heading);
  const start = scope && !heading ? scope : document.documentElement;
  if (start) reader.start(start);
  return {
    documentId,
    title: shorten(oneLine(document.title), 200),
    url: location.href,
    lines: (heading ? sectionOf(reader.lines.done, headingLevel(heading)) : reader.lines.done)
      .join('\n')
      .toWellFormed(),
    large: isLargePage(),
    skippedAbove: window?.skippedAbove ?? false,
    skippedBelow: window?.skippedBelow ?? false,
    cut: reader.characters > MAX_PAGE_CHARACTERS,
    suspicious: hasSuspectedHosts(),
    isPdf: document.contentType === 'application/pdf',
  };
}
