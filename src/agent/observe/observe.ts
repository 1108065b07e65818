import { hasCode, ignoring } from '../../errors.js';
import { option } from '../../options.js';
import type { ElementInfo } from '../../page/results.js';
import type { Tab } from '../../page/tab.js';
import { elementsOf } from '../../page/view-lines.js';
import { checkWords } from '../loop/plan.js';
import type { RunState } from '../loop/run-state.js';
import { ask } from '../questions/ask.js';
import { askEach, Sheet } from '../questions/chunks.js';
import { describeRefs, lookUp, type PageText, readText } from '../questions/page-text.js';
import { type AiOptions, type AiResult, inSession, requireModel } from '../questions/session.js';

const OBSERVE_TIMEOUT_MS = 60_000;

const SYSTEM = 'You find elements on a web page. Give the ref of every one that fits the query, or none if none does.';
const SCHEMA = {
  type: 'object',
  properties: { refs: { type: 'array', items: { type: 'string' } } },
  required: ['refs'],
};
const NAVIGATION = 'nav, [role=navigation]';
const FIELD_ROLES =
  /^(?:textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch|file|color|date|time|month|week|datetime)$/;
const QUERY =
  /^(?:(?:find|list|show|get) )?(?:all |every )?(?:the )?(?:clickable )?(?<kind>[a-z ]+?)(?: with (?:the )?text (?:"(?<double>[^"]+)"|'(?<single>[^']+)'))?(?: on (?:the|this) page|(?<nav> in the navigation))?\.?$/i;

/** The kinds of element that a query can name with no model: by role, and by what only the element can tell. */
const KINDS: { words: RegExp; roles: RegExp; only?(element: ElementInfo): boolean }[] = [
  { words: /^(?:elements|controls)$/i, roles: /^(?!img$|scrollable$)/ },
  { words: /^buttons$/i, roles: /^button$/ },
  { words: /^submit buttons$/i, roles: /^button$/, only: ({ submits, name }) => submits || /^submit\b/i.test(name) },
  { words: /^links$/i, roles: /^link$/ },
  { words: /^images$/i, roles: /^img$/ },
  { words: /^(?:form )?(?:inputs|(?:input )?fields)$/i, roles: FIELD_ROLES },
  { words: /^checkboxes$/i, roles: /^checkbox$/ },
  { words: /^dropdowns$/i, roles: /^combobox$/ },
];

export interface ObserveOptions extends AiOptions {
  /** Look only inside this target. */
  scope?: string;
}

export interface ObservedElement extends Pick<ElementInfo, 'ref' | 'text' | 'visible' | 'enabled' | 'context' | 'url'> {
  /** A target for this element alone: CSS, or its ref where CSS cannot tell it from one in another frame or root. */
  selector: string;
  /** Its role, such as `button`, `link` or `textbox`. */
  type: string;
}

export interface ObserveResult extends AiResult {
  data: ObservedElement[];
}

type LiteralQuery = (typeof KINDS)[number] & { text?: string; inNavigation: boolean };

function parseQuery(query: string): LiteralQuery | undefined {
  const { kind = '', double, single, nav } = (query.length < 500 && QUERY.exec(query.trim())?.groups) || {};
  const known = KINDS.find(({ words }) => words.test(kind));
  return known && { ...known, text: (double ?? single)?.toLowerCase(), inNavigation: Boolean(nav) };
}

export function mayNeedModel(query: string): boolean {
  return parseQuery(query)?.inNavigation ?? true;
}

/** Throws what can be known to be wrong before a browser starts. */
export function checkObserve(query: string, options: ObserveOptions): void {
  checkWords(query, 'instruction', 'Find all buttons');
  if (!parseQuery(query)) requireModel(options, 'A query other than one like "Find all buttons"');
}

async function findLiterally(run: RunState, { lines }: PageText, query: LiteralQuery): Promise<ElementInfo[]> {
  const { roles, only, text = '' } = query;
  const refs = elementsOf(lines).flatMap(({ ref, role }) => (roles.test(role) ? ref : []));
  return (await describeRefs(run, refs)).filter(
    (element) => (only?.(element) ?? true) && `${element.name}\n${element.text}`.toLowerCase().includes(text),
  );
}

async function findWithModel(run: RunState, { header, lines }: PageText, query: string): Promise<ElementInfo[]> {
  const sheet = new Sheet(header, lines);
  const ranges = sheet.chunks().filter(({ from, to }) => elementsOf(sheet.lines.slice(from, to)).length > 0);
  const answers = await askEach(ranges, (range) =>
    ask<{ refs: string[] }>(run, { system: SYSTEM, prompt: `Query: ${query}\n${sheet.show(range)}`, schema: SCHEMA }),
  );
  const named = new Set(answers.flatMap(({ refs }) => refs.map((ref) => /e\d+/.exec(ref)?.[0])));
  // Going by the page puts them in its order, and leaves out any ref that the model made up.
  const refs = elementsOf(lines).flatMap(({ ref }) => (named.has(ref) ? ref : []));
  return describeRefs(run, refs);
}

async function find(run: RunState, query: string, { scope }: ObserveOptions): Promise<ElementInfo[]> {
  const literal = parseQuery(query);
  const read = (within?: string): Promise<PageText> => readText(run, { full: true, images: true, scope: within });
  if (!literal) return findWithModel(run, await read(scope), query);
  if (!literal.inNavigation || scope) return findLiterally(run, await read(scope), literal);
  const navigation = await read(NAVIGATION).catch(ignoring('NO_MATCH', 'AMBIGUOUS_TARGET', 'NOT_OPERABLE'));
  if (navigation) return findLiterally(run, navigation, literal);
  const unmarked = `The page marks no one part as its navigation. Pick one with ${option('scope')}; otherwise this`;
  requireModel(run.options, unmarked);
  return findWithModel(run, await read(), query);
}

/** A selector is unique in its own document or shadow root, but targets are sought in all of them. */
async function hasOneRoot(run: RunState): Promise<boolean> {
  const count = (target: string): Promise<'one' | 'none' | 'many'> =>
    run.perform({ action: 'inspect', target }, { patienceMs: 0 }).then(
      () => 'one',
      (error: unknown) => (hasCode(error, 'NO_MATCH') ? 'none' : 'many'),
    );
  return (await count('html')) === 'one' && (await count(':host > *')) === 'none';
}

async function present(run: RunState, element: ElementInfo, inOnlyRoot: boolean): Promise<ObservedElement> {
  const { ref, text, role: type, visible, enabled, context, url } = element;
  const isExact = inOnlyRoot || (await lookUp(run, element.selector))?.ref === ref;
  return { selector: isExact ? element.selector : ref, text, type, visible, enabled, ref, context, url };
}

/** The elements that a query describes. It changes nothing on the page. */
export async function observe(tab: Tab, query: string, options: ObserveOptions = {}): Promise<ObserveResult> {
  checkObserve(query, options);
  const job = { ...options, instruction: query, timeoutMs: options.timeoutMs ?? OBSERVE_TIMEOUT_MS };
  return inSession(tab, job, 'Error observing page', async (run) => {
    const data: ObservedElement[] = [];
    const found = await find(run, query, options);
    const inOnlyRoot = found.length > 1 && (await hasOneRoot(run));
    for (const element of found) data.push(await present(run, element, inOnlyRoot));
    return { data: run.redactor.redactData(data) };
  });
}
