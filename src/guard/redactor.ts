import { mapStrings } from '../text.js';
import { currentCode, isCodeSource, keyIn } from './one-time-codes.js';

export const PLACEHOLDER = /\{\{([A-Za-z_]\w*)\}\}/g;
/** A shorter value is hidden only as a whole word, or ordinary text would be shredded. */
const MIN_INNER_MATCH = 4;
/** The start of a value that was cut short with an ellipsis is hidden from this length on. */
const MIN_CUT_LENGTH = 6;
/** Of a longer value, this much is matched in every spelling, and the rest as one run of characters. */
const MAX_SPELLED_LENGTH = 200;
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

/** Replaces values with their placeholders in one pass, the longest first, and leaves placeholders as they are. */
function replacerFor(names: Map<string, string>): (text: string) => string {
  const entries = [...names].filter(([value]) => value.trim()).sort(([a], [b]) => b.length - a.length);
  if (entries.length === 0) return (text) => text;
  const known = entries.map(([, name]) => String.raw`\{\{${name}\}\}`).join('|');
  const pattern = new RegExp(`${known}|${entries.map(([value]) => `(${patternFor(value)})`).join('|')}`, 'giu');
  return (text) =>
    text.replace(pattern, (match: string, ...groups: unknown[]) => {
      const name = entries.find((_, index) => groups[index] !== undefined)?.[1];
      return name ? `{{${name}}}` : match;
    });
}

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** Knows a run's secrets and the passwords that it typed, and takes them out of text. */
export class Redactor {
  private readonly secrets: Map<string, string>;
  /** Placeholder names by value, for secrets and passwords alike. */
  private readonly names: Map<string, string>;
  /** For text that goes to the model. It may see the passwords that it typed itself, but never a secret. */
  readonly hideSecrets = (text: string): string => this.hideNamed(text);
  hasPasswords = false;
  /** What one-time codes are made from, by name. These are hidden, and never filled in. */
  private readonly codeSources: Map<string, string>;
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
      this.hideAll = replacerFor(this.names.set(code, name));
      this.hideNamed = replacerFor(new Map([...this.names].filter(([, each]) => this.secrets.has(each))));
    }
  }

  /** Gives false if there is nothing new to hide. */
  addPassword(value: string): boolean {
    const onlyPlaceholders = !value.replace(PLACEHOLDER, (match, name) => (this.secrets.has(name) ? '' : match)).trim();
    if (onlyPlaceholders || this.names.has(value)) return false;
    const taken = new Set([...this.names.values(), ...this.secrets.keys()]);
    let name = 'PASSWORD';
    for (let number = 2; taken.has(name); number++) name = `PASSWORD_${number}`;
    this.hideAll = replacerFor(this.names.set(value, name));
    this.hasPasswords = true;
    return true;
  }

  /** Hides secrets and passwords, for all that is stored, logged or shown. */
  redact<Value>(value: Value): Value {
    return this.isEmpty ? value : mapStrings(value, this.hideAll);
  }

  /** For the caller's answer. A password that the model made up stays in it, since nobody else knows it. */
  redactKnownFrom(goal: string, answer: string): string {
    const known = [...this.names].filter(([value, name]) => this.secrets.has(name) || goal.includes(value));
    return replacerFor(new Map(known))(answer);
  }

  usesSecret(value: unknown): boolean {
    return placeholdersIn(JSON.stringify(value)).some((name) => this.secrets.has(name));
  }

  fillSecrets<Value>(value: Value): Value {
    return mapStrings(value, (text) => text.replace(PLACEHOLDER, (match, name) => this.secrets.get(name) ?? match));
  }
}
