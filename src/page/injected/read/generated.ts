// Words that a style sheet puts before or after an element. Asking each element would take longer than all the rest of a reading.
import type { Root } from '../dom/tree.js';
import { hasInk, printable } from '../dom/visibility.js';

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

/** What may have such words by this sheet's rules. Absent if it is another origin's, and so cannot be read. */
function selectorOf(sheet: CSSStyleSheet): string | undefined {
  try {
    const { cssRules } = sheet;
    if (scanned.get(sheet)?.length !== cssRules.length)
      scanned.set(sheet, { length: cssRules.length, selector: selectorsIn(cssRules).join() });
    return scanned.get(sheet)?.selector;
  } catch {
    return undefined;
  }
}

export function generatedWords(element: Element, pseudo: '::before' | '::after'): string {
  const style = getComputedStyle(element, pseudo);
  // What follows a slash is for screen readers. Firefox leaves `attr()` as it was written.
  const parts = style.content.matchAll(/url\(".*?"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|\/.*/g);
  const words = [...parts]
    .map(
      ([, text, name]) => text?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') ?? (name && element.getAttribute(name)),
    )
    .join('');
  const isShown = style.display !== 'none' && style.opacity !== '0' && !/^matrix\(0,/.test(style.transform);
  return WORDS.test(words) && isShown && hasInk(style) ? printable(words) : '';
}

export class GeneratedText {
  private readonly hosts = new Set<Element>();
  /** With a sheet that cannot be read, the first element with each set of classes answers for the others. */
  private byClass: Map<string, boolean> | undefined;

  include(root: Root): void {
    const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].map(selectorOf);
    if (selectors.includes(undefined)) this.byClass ??= new Map();
    const known = selectors.filter(Boolean).join();
    if (known) for (const host of root.querySelectorAll(`:is(${known})`)) this.hosts.add(host);
  }

  mayBeOn(element: Element): boolean {
    if (this.hosts.has(element)) return true;
    const classes = this.byClass && element.getAttribute('class');
    if (!classes) return false;
    if (!this.byClass?.has(classes))
      this.byClass?.set(classes, Boolean(generatedWords(element, '::before') || generatedWords(element, '::after')));
    return this.byClass?.get(classes) === true;
  }
}
