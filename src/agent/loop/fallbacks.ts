import type { ElementInfo } from '../../page/results.js';

const ROLES_BY_TAG: Record<string, string[]> = {
  a: ['link'],
  button: ['button'],
  select: ['combobox', 'listbox'],
  textarea: ['textbox'],
};
const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton'];
const ROLES_BY_ACTION: Record<string, string[]> = {
  type: FIELD_ROLES,
  select: ['combobox', 'listbox'],
  check: ['checkbox', 'radio', 'switch'],
  uncheck: ['checkbox', 'switch'],
};
/** Words in an id that say what kind of thing it is, not which. */
const KIND_WORDS = /\b(?:btn|button|link|input|field|box|checkbox|select)\b/gi;
/** One element's selector. With ancestors in it, the intent includes a place that no fallback could check. */
const COMPOUND = /^([a-z]*)((?:[#.][\w-]+|\[[^\]]+\]|:(?:has-text|text|contains)\([^)]+\))+)$/i;

export interface Fallback {
  /** How it was found, for the result. */
  strategy: string;
  element: ElementInfo;
  /** Open the link's address instead of clicking it. */
  navigate?: boolean;
}

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');

function attributeIn(selector: string, names: string): string | undefined {
  return new RegExp(String.raw`\[(?:${names})=["']?([^"'\]]+)`, 'i').exec(selector)?.[1];
}

/**
 * Looks among a page's controls for the one that a selector with no match was meant for: by the text in it, by the
 * name that its id spells, and by a link's address. Each must single out one element of the intended role.
 */
export function findFallback(
  miss: { selector: string; action: string; pageUrl: string },
  controls: ElementInfo[],
  maxRetries: number,
): { fallback?: Fallback; retries: number } {
  const [, tag = '', rest] = COMPOUND.exec(miss.selector) ?? [];
  if (!rest) return { retries: 0 };
  const text =
    /:(?:has-text|text|contains)\(["']?([^"')]+)/.exec(rest)?.[1] ??
    attributeIn(rest, 'aria-label|title|placeholder|value|alt');
  const id = /^#([\w-]+)/.exec(rest)?.[1] ?? attributeIn(rest, 'id|name|data-test(?:-?id)?|data-cy');
  const idWords = id
    ?.replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .replace(KIND_WORDS, '');
  const href = miss.action === 'click' ? attributeIn(rest, 'href') : undefined;
  const address = href && URL.parse(href, miss.pageUrl)?.href;
  const named = (name: string | undefined) => (control: ElementInfo) =>
    Boolean(name && plain(name)) && plain(control.name) === plain(name ?? '');
  const strategies = [
    { strategy: 'text match', fits: named(text) },
    { strategy: 'equivalent selector', fits: named(text ? undefined : idWords) },
    { strategy: 'link address', fits: ({ url }: ElementInfo) => Boolean(address) && url === address, navigate: true },
  ].slice(0, maxRetries);
  const roles = ROLES_BY_ACTION[miss.action] ?? ROLES_BY_TAG[tag.toLowerCase()];
  const candidates = controls.filter(
    (control) => control.visible && (roles ? roles.includes(control.role) : !tag || control.tag === tag.toLowerCase()),
  );
  for (const [index, { fits, ...how }] of strategies.entries()) {
    const [element, another] = candidates.filter(fits);
    if (!element) continue;
    return { fallback: another || !element.enabled ? undefined : { ...how, element }, retries: index + 1 };
  }
  return { retries: strategies.length };
}
