// Messages that two snapshots cannot show: one that came and went between them, or came again with the same words.
import { onChange } from '../dom/changes.js';
import { lineage } from '../dom/tree.js';
import { hasInk, isCamouflaged, isSeen, oneLine } from '../dom/visibility.js';

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const CONTROLS = 'a, button, input, select, textarea, [contenteditable], [role]';
const MAX_LENGTH = 300;
const MAX_WRITTEN = 300;
/** Past this many, the page has been drawn anew, and only its live regions are looked at. */
const MAX_SAMPLED = 30;
const FEW = 3;
const SAMPLE_MS = 120;
const MAX_SAMPLES = 100;
/** What goes sooner is a loading note that nobody is meant to read. */
const READABLE_MS = { prominent: 300, plain: 1000 };

// Taken before the activity hook wraps it, for drivers that have no isolated world.
const startTimer = setTimeout.bind(window);

export interface Messages {
  /** Shown during the action, and gone now. */
  passed: string[];
  /** Written during the action, and still shown. `prominent` ones are in a live region or float over the page. */
  written: { text: string; prominent: boolean }[];
}

interface Sighting {
  text: string;
  prominent: boolean;
  from: number;
  until: number;
}

let written: Set<Element> | undefined;
let sightings = new Map<Element, Sighting>();

/** Only what a person can read: hidden text must not reach a model this way. */
function shownText(element: Element): string {
  if (!element.isConnected || element.textContent.length > MAX_LENGTH * 4) return '';
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const parts: string[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement as Element;
    if (!node.nodeValue?.trim() || parent.localName === 'textarea' || !isSeen(parent)) continue;
    const style = getComputedStyle(parent);
    if (hasInk(style) && !isCamouflaged(parent, style.color)) parts.push(node.nodeValue);
  }
  const text = oneLine(parts.join(' '));
  return text.length <= MAX_LENGTH ? text : '';
}

const isLive = (element: Element): boolean => Boolean(element.closest(LIVE) ?? element.querySelector(LIVE));

function isProminent(element: Element): boolean {
  const floating = (): Element | undefined => lineage(element).find((it) => getComputedStyle(it).position === 'fixed');
  return isLive(element) || (floating()?.textContent.trim().length ?? Number.POSITIVE_INFINITY) <= MAX_LENGTH;
}

function sample(elements: Set<Element>): void {
  const now = performance.now();
  const all = [...elements].filter(({ isConnected }) => isConnected);
  for (const element of all.length > MAX_SAMPLED ? all.filter(isLive).slice(-MAX_SAMPLED) : all) {
    const text = shownText(element);
    const known = sightings.get(element);
    if (known?.text === text) known.until = now;
    else if (text) sightings.set(element, { text, prominent: isProminent(element), from: now, until: now });
  }
}

/** An action that is over before the first sample pays nothing for it. */
function keepSampling(elements: Set<Element>, left: number): void {
  startTimer(() => {
    if (written !== elements || left === 0) return;
    sample(elements);
    keepSampling(elements, left - 1);
  }, SAMPLE_MS);
}

onChange((records) => {
  if (!written || written.size >= MAX_WRITTEN) return;
  const wasEmpty = written.size === 0;
  for (const { type, target, addedNodes } of records.slice(0, MAX_WRITTEN)) {
    if (type === 'attributes' && !(target as Element).matches(LIVE)) continue;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element && written.size < MAX_WRITTEN) written.add(element);
    }
  }
  if (wasEmpty && written.size > 0) keepSampling(written, MAX_SAMPLES);
});

export function watchMessages(isOn: boolean): void {
  written = isOn ? new Set() : undefined;
  sightings = new Map();
}

export function messages(): Messages {
  const result: Messages = { passed: [], written: [] };
  if (!written) return result;
  const now = performance.now();
  sample(written);
  for (const [element, { text, prominent, from, until }] of sightings) {
    if (until >= now) {
      const isNote = written.size <= FEW && !element.closest(CONTROLS) && !element.querySelector(CONTROLS);
      if (prominent || isNote) result.written.push({ text, prominent });
    } else if (until - from >= READABLE_MS[prominent ? 'prominent' : 'plain']) result.passed.push(text);
  }
  return result;
}
