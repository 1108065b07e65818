// Words that a style sheet puts before or after an element. Asking each element would take longer than all the rest of a reading.
import type { Root } from '../dom/tree.js';
import { hasInk, printable } from '../dom/visibility.js';

/** Going through a longer sheet takes longer than asking the elements. */
const MAX_SCANNED_RULES = 1000;
const MAX_KINDS = 50_000;
const PSEUDO = /::?(before|after)\b/g;
/** A single letter or a sign is more often a glyph of an icon font, or a tick that is always drawn. */
const WORDS = /\p{L}{2}|[\p{Nd}\p{Sc}\p{Ideographic}]/u;

function selectorsIn(rules: CSSRuleList, outer = ''): string[] {
  const found: string[] = [];
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...selectorsIn(rule.styleSheet.cssRules));
    if (!(rule instanceof CSSStyleRule)) {
      if (rule instanceof CSSGroupingRule) found.push(...selectorsIn(rule.cssRules, outer));
      continue;
    }
    const selector = outer ? rule.selectorText.replaceAll('&', `:is(${outer})`) : rule.selectorText;
    if (!selector.includes(':before') && !selector.includes(':after')) {
      if (rule.cssRules.length > 0) found.push(...selectorsIn(rule.cssRules, selector));
      continue;
    }
    // Tailwind sets `content` to a variable, and the words in that variable.
    const content = rule.style.getPropertyValue('--tw-content') || rule.style.content;
    if (WORDS.test(content.replace(/^(none|normal|initial|unset|var\(--tw-content\))$|url\(.*\)|\\\w+/g, '')))
      found.push(selector.replace(/(^|[\s>+~,])(?=::?(before|after))/g, '$1*').replace(PSEUDO, ''));
  }
  return found;
}

const scanned = new WeakMap<CSSStyleSheet, { length: number; selector: string }>();

/** What may have such words by this sheet's rules. Absent if it is too long, or is another origin's and cannot be read. */
function selectorOf(sheet: CSSStyleSheet): string | undefined {
  try {
    const { cssRules } = sheet;
    if (cssRules.length > MAX_SCANNED_RULES) return undefined;
    if (scanned.get(sheet)?.length !== cssRules.length)
      scanned.set(sheet, { length: cssRules.length, selector: selectorsIn(cssRules).join() });
    return scanned.get(sheet)?.selector;
  } catch {
    return undefined;
  }
}

export function generatedWords(element: Element, pseudo: '::before' | '::after'): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === '""') return '';
  // What follows a slash is for screen readers. Firefox leaves `attr()` as it was written.
  const parts = content.matchAll(/url\(".*?"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|\/.*/g);
  const words = [...parts]
    .map(
      ([, text, name]) => text?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') ?? (name && element.getAttribute(name)),
    )
    .join('');
  const isShown = style.display !== 'none' && style.opacity !== '0' && !/^matrix\(0,/.test(style.transform);
  return WORDS.test(words) && isShown && hasInk(style) ? printable(words) : '';
}

/** Elements with the same tags and classes all the way up. The first of them answers for the others. */
interface Kind {
  hasWords?: boolean;
  inner?: Map<string, Kind>;
}

let known = { top: {} as Kind, count: 0, sheets: 0 };

export class GeneratedText {
  private readonly hosts = new Set<Element>();
  private readonly kinds = new Map<Element, Kind>();
  private hasUnreadSheet = false;

  constructor() {
    const sheets = document.styleSheets.length;
    if (known.sheets !== sheets || known.count > MAX_KINDS) known = { top: {}, count: 0, sheets };
  }

  include(root: Root): void {
    const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].map(selectorOf);
    this.hasUnreadSheet ||= selectors.includes(undefined);
    const all = selectors.filter(Boolean).join();
    if (all) for (const host of root.querySelectorAll(`:is(${all})`)) this.hosts.add(host);
  }

  mayBeOn(element: Element): boolean {
    if (this.hosts.has(element)) return true;
    if (!this.hasUnreadSheet) return false;
    const kind = this.kindOf(element);
    kind.hasWords ??= Boolean(generatedWords(element, '::before') || generatedWords(element, '::after'));
    return kind.hasWords;
  }

  private kindOf(element: Element): Kind {
    const parent = element.parentElement;
    const outer = parent ? (this.kinds.get(parent) ?? this.kindOf(parent)) : known.top;
    const key = `${element.localName} ${element.getAttribute('class')}`;
    outer.inner ??= new Map();
    const kind = outer.inner.get(key) ?? {};
    if (!outer.inner.has(key)) known.count++;
    outer.inner.set(key, kind);
    this.kinds.set(element, kind);
    return kind;
  }
}
