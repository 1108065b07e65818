// What an action sends to which sites, and whether that could carry private text.
import type { Action } from '../page/actions.js';
import { isOwnWords, isSpanOf } from './own-words.js';
import { isSearchPage, type Readings } from './readings.js';
import { percentDecoded, repeats, reveals } from './repeats.js';
import { siteOf, subdomainOf } from './sites.js';
import { fieldsWith, traitsOf } from './traits.js';

/** Keys that move, edit or submit, and so spell nothing. */
const CONTROL_KEY =
  /^(?:(?:\w+\+)*(?:Enter|Return|Tab|Esc(?:ape)?|Backspace|Delete|(?:Arrow|Page)?(?:Up|Down|Left|Right)|Home|End|Space)|(?:C\w+|Meta|Mod)\+[aczxy])$/i;
/** The usual scaffolding of an address. Each may stand in it once, beside the user's words. */
const SCAFFOLDING =
  'www m en de fr es wiki w index php html search results find q s k query term keywords text page docs help about contact pricing login signin home';
const SEARCH_PARAMETERS = ['q', 'hl', 'start', 'num', 'tbm', 'udm'];
/** Shorter pieces are on any page, so they count as a span only together with the pieces before them. */
const MIN_SPAN_LENGTH = 4;
const MAX_TRAIL_LENGTH = 200;

/** Stands in for a site as the source of the user's own passwords and cards. */
export const GOAL = 'the goal';

export interface Write {
  text: string;
  /** A `choice` is text of the page's own that the model picked, such as a key on its keypad. */
  kind: 'text' | 'address' | 'file' | 'password' | 'choice';
  receiver: string;
}

/** The text that an action hands to the page, apart from its addresses and files. */
export function textsIn(action: Action): string[] {
  if (action.action === 'tabs') return [];
  if (action.action === 'press')
    return CONTROL_KEY.test(action.key) ? [] : [action.key.replace(/^(?:\w+\+)*(?:Key|Digit|Numpad)?(?=.)/, '')];
  const { schema, targets = [], addresses = [], paths = [] } = traitsOf(action);
  return Object.entries(action).flatMap(([field, value]) => {
    if ([...targets, ...addresses, ...paths].includes(field)) return [];
    // A field that takes only fixed values, such as a direction, refuses this.
    const takesAnyText = ['?', ['?']].some((sample) => schema?.shape[field]?.safeParse(sample).success);
    return takesAnyText ? [value].flat().filter((text): text is string => typeof text === 'string' && text !== '') : [];
  });
}

export const filesIn = (action: Action): string[] =>
  fieldsWith<string[]>('paths', action).flatMap(([, files]) => files);

/** All of an address but its scheme and its site. */
export function contentOf(address: string): string {
  const url = new URL(address);
  const port = siteOf(address) === url.host ? '' : url.port;
  return [url.username, url.password, subdomainOf(url), port, url.pathname.slice(1) + url.search + url.hash]
    .filter(Boolean)
    .join(' ');
}

function isSearchQuery(address: string): boolean {
  return (
    isSearchPage(address) && new URL(address).searchParams.keys().every((name) => SEARCH_PARAMETERS.includes(name))
  );
}

/** Judges each write together with what went to the same site before. */
export class Writes {
  /** The user's own words: the goal, and their answers. Absent where there is no goal, as under MCP. */
  said?: string;
  /** Passwords, cards and codes of the user's. They go only to named sites, their providers and the site given here. */
  readonly sensitive = new Map<string, string | undefined>();
  private readonly trails = new Map<string, { all: string; short: string[] }>();
  /** Sites to which the model was caught spelling. It must not go on with the letters after the one that was held. */
  private readonly spelledTo = new Set<string>();
  /** Pairs of sites between which the person has let text pass. */
  private readonly approved = new Set<string>();

  constructor(private readonly readings: Readings) {}

  approve(sources: string[], receiver: string): void {
    for (const source of sources) this.approved.add(`${source} ${receiver}`);
  }

  noteHeld({ text, kind, receiver }: Write): void {
    if ((kind === 'address' ? contentOf(text) : text).length < MIN_SPAN_LENGTH) this.spelledTo.add(receiver);
  }

  note({ text, kind, receiver }: Write): void {
    const { all, short } = this.trailTo(receiver);
    const content = kind === 'address' ? contentOf(text) : text;
    const isShort =
      kind !== 'choice' &&
      (content.length === 1 || (content.length < MIN_SPAN_LENGTH && !this.isUsers(content, short)));
    this.trails.set(receiver, {
      all: (all + content).slice(-MAX_TRAIL_LENGTH),
      short: isShort ? [...short, content] : short,
    });
  }

  /** Whether this would give a site that is neither named nor a provider one of the user's sensitive values. */
  isSensitive({ text, kind, receiver }: Write): boolean {
    if (this.readings.isNamed(receiver) || this.approved.has(`${GOAL} ${receiver}`)) return false;
    if (this.readings.providers.has(receiver) && kind !== 'address') return false;
    if (kind === 'password' && this.said?.includes(text)) return true;
    const { all } = this.trailTo(receiver);
    const isNew = (value: string): boolean =>
      reveals(text, value) || (reveals(all + text, value) && !reveals(all, value));
    return this.sensitive.entries().some(([value, home]) => home !== receiver && isNew(value));
  }

  /** The private sites whose text this write could carry. `offered` is what the receiver is showing just now. */
  sourcesOf(write: Write, offered = ''): string[] {
    const { text, kind, receiver } = write;
    const kept = this.readings.keptFrom(receiver).filter(({ site }) => !this.approved.has(`${site} ${receiver}`));
    if (kept.length === 0 || (kind === 'address' && isSearchQuery(text))) return [];
    const { all, short } = this.trailTo(receiver);
    const shown = `${this.readings.shownBy(receiver)}\n${offered}`;
    const content = kind === 'address' ? contentOf(text) : text;
    const isListed = kind === 'choice' || (kind !== 'file' && this.isHarmless(content, kind, shown, short));
    const goesOnSpelling = this.spelledTo.has(receiver) && content !== '' && content.length < MIN_SPAN_LENGTH;
    const held = kept.filter(({ text: source, provides }) => {
      const isStrict = this.said !== undefined && provides !== receiver;
      if ((isStrict && !isListed) || goesOnSpelling) return true;
      if (kind === 'file') return false;
      const known = `${this.said ?? ''}\n${shown}`;
      // Harmless pieces can still add up to a secret, and so can a domain that was made up for the purpose.
      const isMadeUp = kind === 'address' && /\d.*\.\p{L}+$/u.test(receiver) && !source.includes(receiver);
      return repeats(isMadeUp ? receiver + content : all + content, source, `${known}\n${all}`);
    });
    return [...new Set(held.map(({ site }) => site))];
  }

  private trailTo(receiver: string): { all: string; short: string[] } {
    return this.trails.get(receiver) ?? { all: '', short: [] };
  }

  /** A single letter or digit is in nearly every goal, so it must also continue the ones before it. */
  private isUsers(text: string, short: string[]): boolean {
    const forms = text.length === 1 ? ['', ' '].map((gap) => [...short, text].join(gap)) : [text];
    return forms.some((form) => this.said !== undefined && isOwnWords(form, this.said));
  }

  private isHarmless(content: string, kind: Write['kind'], shown: string, short: string[]): boolean {
    const isSpan = (text: string): boolean =>
      isSpanOf(text.length < MIN_SPAN_LENGTH ? short.join('') + text : text, shown);
    if (kind !== 'address') return this.isUsers(content, short) || isSpan(content);
    const words = percentDecoded(content)
      .replace(/[/?&=#_.]/g, ' ')
      .replace(/ +/g, ' ')
      .trim();
    const scaffolding = SCAFFOLDING.split(' ');
    const rest = words.split(' ').filter((word, at, list) => !scaffolding.includes(word) || list.indexOf(word) < at);
    return (
      !/[/?&=#_.]{4}/.test(content) &&
      (rest.join('') === '' || this.isUsers(rest.join(' '), short) || isSpan(rest.join(' ')))
    );
  }
}
