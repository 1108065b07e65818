import { mapStrings } from '../text.js';
import { currentCode, isCodeSource, keyIn } from './one-time-codes.js';
import { hideByForm, type Sensitive } from './sensitive-forms.js';

export const PLACEHOLDER = /\{\{([A-Za-z_]\w*)\}\}/g;
/** A shorter value is hidden only as a whole word, or ordinary text would be shredded. */
const MIN_INNER_MATCH = 4;
/** The start of a value that was cut short with an ellipsis is hidden from this length on. */
const MIN_CUT_LENGTH = 6;
/** Of a longer value, this much is matched in every spelling, and the rest as one run of characters. */
const MAX_SPELLED_LENGTH = 200;
/** A code this short, such as a card's, also turns up by chance, as in a house number. */
const MAX_SHORT_CODE_LENGTH = 4;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** A pattern for one character in each way that HTML, URLs, JSON and snapshots escape it. */
function spellingsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const bytes = [...new TextEncoder().encode(character)];
  const encoded = bytes.map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`).join('');
  if (/\s/.test(character)) return String.raw`(?:\s|\+|\\[nrt]|${encoded})`;
  const entity = ENTITIES[character];
  return String.raw`(?:${entity ? `${entity}|` : ''}${encoded}|\\{0,3}${escapeRegExp(character)})`;
}

/** Pages group the digits of a card or a code as they like. Inside a longer number, they are another number. */
function digitsPattern(value: string): string {
  const digits = [...value.replace(/\D/g, '')];
  const gap = digits.length > MAX_SHORT_CODE_LENGTH ? String.raw`(?:[\s+-]|%20)?` : '';
  const edge = gap ? String.raw`\d` : String.raw`[\p{L}\d]`;
  return `(?:(?<!${edge})|(?<=%[0-9a-f]{2}))${digits.join(gap)}(?!${edge})`;
}

function patternFor(value: string): string {
  const characters = [...value.trim()];
  const spelled = characters.slice(0, MAX_SPELLED_LENGTH).map((character, index) => {
    if (!/\s/.test(character)) return spellingsOf(character);
    // Pages collapse a run of white space, so one pattern stands for the whole run.
    return /\s/.test(characters[index - 1] ?? '') ? '' : `${spellingsOf(character)}{1,8}`;
  });
  if (characters.length < MIN_INNER_MATCH) return String.raw`(?<![\p{L}\d])${spelled.join('')}(?![\p{L}\d])`;
  const rest = spelled.slice(MIN_CUT_LENGTH).map((each) => each && `(?:${each}|(?=…))`);
  const overflow = characters.length - MAX_SPELLED_LENGTH;
  return spelled.slice(0, MIN_CUT_LENGTH).join('') + rest.join('') + (overflow > 0 ? `[^]{0,${overflow}}` : '');
}

/** Replaces values with their placeholders in one pass, the longest first, and leaves placeholders and `kept` texts as they are. */
function replacerFor(names: Map<string, string>, kept: string[] = []): (text: string) => string {
  const entries = [...names].filter(([value]) => value.trim()).sort(([a], [b]) => b.length - a.length);
  if (entries.length === 0) return (text) => text;
  const known = [...entries.map(([, name]) => `{{${name}}}`), ...kept].map(escapeRegExp).join('|');
  const patternOf = ([value, name]: [string, string]): string =>
    /^(?:CARD_NUMBER|\w+_CODE)/.test(name) && /^\d[\d -]*$/.test(value) ? digitsPattern(value) : patternFor(value);
  const pattern = new RegExp(`${known}|${entries.map((entry) => `(${patternOf(entry)})`).join('|')}`, 'giu');
  return (text) =>
    text.replace(pattern, (match: string, ...groups: unknown[]) => {
      const name = entries.find((_, index) => groups[index] !== undefined)?.[1];
      return name ? `{{${name}}}` : match;
    });
}

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Knows a run's secrets and the passwords, cards, codes and keys that it was given or typed, and takes them out of text. */
export class Redactor {
  private readonly secrets: Map<string, string>;
  /** Placeholder names by value, for secrets and passwords alike. */
  private readonly names: Map<string, string>;
  /** For text that goes to the model. It may see the passwords that it typed itself, but never a secret. */
  readonly hideSecrets = (text: string): string => this.hideNamed(text);
  hasPasswords = false;
  /** What one-time codes are made from, by name. These are hidden, and never filled in. */
  private readonly codeSources: Map<string, string>;
  /** Values that the caller may not know: a password that the model made up, or a token that a page offered. */
  private readonly discovered = new Set<string>();
  /** Typed texts with a short number in them that are not sensitive, such as `123 Main St`. */
  private readonly ordinary = new Set<string>();
  private hideNamed: (text: string) => string;
  private hideAll: (text: string) => string;

  constructor(secrets: Record<string, string> = {}) {
    this.secrets = new Map(Object.entries(secrets));
    this.names = new Map([...this.secrets].map(([name, value]) => [value, name]));
    this.codeSources = new Map([...this.secrets].filter(([, value]) => isCodeSource(value)));
    for (const [name, source] of this.codeSources) {
      this.names.set(keyIn(source), name);
      this.secrets.set(name, '');
    }
    this.hideNamed = replacerFor(this.names);
    this.hideAll = this.hideNamed;
  }

  get isEmpty(): boolean {
    return this.names.size === 0;
  }

  get hasSecrets(): boolean {
    return this.secrets.size > 0;
  }

  /** Makes the one-time codes that this text names current, and hides them from now on. */
  async renewCodes(text: string): Promise<void> {
    for (const name of placeholdersIn(text)) {
      const source = this.codeSources.get(name);
      if (!source) continue;
      const code = await currentCode(name, source);
      this.secrets.set(name, code);
      this.names.set(code, name);
      this.rebuild();
      this.hideNamed = replacerFor(new Map([...this.names].filter(([, each]) => this.secrets.has(each))));
    }
  }

  /** Hides these from now on. Gives false if none is new. `byModel`: they are from a step that a model chose. */
  learn(found: Sensitive[], byModel = false): boolean {
    const { size } = this.names;
    for (const { kind, value } of found) {
      const onlyPlaceholders = !value
        .replace(PLACEHOLDER, (match, name) => (this.secrets.has(name) ? '' : match))
        .trim();
      if (onlyPlaceholders || this.knows({ kind, value })) continue;
      const taken = new Set([...this.names.values(), ...this.secrets.keys()]);
      let name: string = kind;
      for (let number = 2; taken.has(name); number++) name = `${kind}_${number}`;
      this.names.set(value, name);
      if (byModel && (kind === 'PASSWORD' || kind === 'URL_TOKEN')) this.discovered.add(value);
    }
    if (this.names.size === size) return false;
    this.hasPasswords = true;
    this.rebuild();
    return true;
  }

  /** This was typed into an ordinary field, so a number in it that equals a short code is not that code. */
  keepWhole(text: string): void {
    if (!/\b\d{3,4}\b/.test(text) || !/\p{L}/u.test(text)) return;
    this.ordinary.add(text);
    this.rebuild();
  }

  /** Hides all that is known or has a sensitive form, for what is stored, logged or shown. */
  redact<Value>(value: Value): Value {
    return mapStrings(value, (text) => hideByForm(this.hideAll(text)));
  }

  /** For data that the caller asked for, which loses only secrets and passwords. */
  redactData<Value>(value: Value): Value {
    if (this.isEmpty) return value;
    return mapStrings(
      value,
      this.replacerWhere((_, name) => this.secrets.has(name) || name.startsWith('PASSWORD')),
    );
  }

  /** For the caller's answer. What only the run knows stays in it, such as a password that the model made up. */
  redactKnownFrom(goal: string, answer: string): string {
    return this.replacerWhere((value) => !this.discovered.has(value) || goal.includes(value))(answer);
  }

  usesSecret(value: unknown): boolean {
    return placeholdersIn(JSON.stringify(value)).some((name) => this.secrets.has(name));
  }

  fillSecrets<Value>(value: Value): Value {
    return mapStrings(value, (text) => text.replace(PLACEHOLDER, (match, name) => this.secrets.get(name) ?? match));
  }

  /** A card or a code is the same one however its digits are grouped. */
  private knows({ kind, value }: Sensitive): boolean {
    const ungrouped = (text: string): string => text.replace(/[ -]/g, '');
    const isSame = ([known, name]: [string, string]): boolean =>
      name.startsWith(kind) && ungrouped(known) === ungrouped(value);
    return this.names.has(value) || (kind !== 'PASSWORD' && [...this.names].some(isSame));
  }

  private replacerWhere(isHidden: (value: string, name: string) => boolean): (text: string) => string {
    const entries = [...this.names].filter(([value, name]) => isHidden(value, name));
    const isShortCode = ([, name]: [string, string]): boolean => name.startsWith('SECURITY_CODE');
    const hideOthers = replacerFor(new Map(entries.filter((entry) => !isShortCode(entry))));
    const hideCodes = replacerFor(new Map(entries.filter(isShortCode)), [...this.ordinary]);
    return (text) => hideCodes(hideOthers(text));
  }

  private rebuild(): void {
    this.hideAll = this.replacerWhere(() => true);
  }
}
