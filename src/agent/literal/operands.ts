import { looksLikeUrl } from '../../guard/urls.js';
import { formatTarget, parseTarget } from '../../page/target.js';
import { type MaskedStep, QUOTED } from './quoting.js';

const MAX_BARE_WORDS = 6;
const VERB = 'go|open|click|fill|type|select|check|uncheck|hover|press|scroll|drag|upload|wait|expect|submit|read';
const ANOTHER_STEP = new RegExp(String.raw`\bthen\b|(?:\band|[,.]) (?:${VERB})\b`, 'i');
const STRAY_QUOTE = /["“”\u{E000}\u{E001}]|(?:^|\s)['‘]/u;
/** `my email` and `a random name` describe a value instead of giving it. */
const DESCRIBED =
  /^(?:an?|the|my|our|your|its|their|some|any|random|today's) |^(?:something|anything|whatever)\b| and /i;
const ROLE_WORD = 'button|link|checkbox|radio|tab|field|input|box|dropdown|menu|icon';
const KEPT_ROLES = ['button', 'link', 'checkbox', 'radio', 'tab'];
const QUOTED_TARGET = new RegExp(
  `^(?:the )?(?:([a-z]+) )?(${QUOTED})(?: (${ROLE_WORD}))?(?: in (${QUOTED}))?(?: #([1-9]\\d{0,8}))?$`,
  'iu',
);
const NAMED_KEYS =
  'Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight';
const KEY = new RegExp(
  String.raw`^(?:(?:ctrl|control|alt|shift|meta|cmd)\+)*(?:${NAMED_KEYS.replaceAll(' ', '|')}|Esc|Return|F\d\d?|[a-z\d])$`,
  'i',
);

/** Thrown when part of a step could mean more than one thing. */
export class NotLiteral extends Error {}

function must<Value>(value: Value | undefined | false): Value {
  if (value === undefined || value === false) throw new NotLiteral();
  return value;
}

/** Reads the parts of one step. Quoted text is taken as it is; bare text only where it cannot be misread. */
export class Operands {
  constructor(private readonly step: MaskedStep) {}

  private quoted(part: string): string {
    return must(this.step.unquote(part));
  }

  value(part: string): string {
    return this.step.unquote(part) ?? must(!DESCRIBED.test(part) && this.bare(part));
  }

  values(part: string): string[] {
    const items = part.split(/, */);
    return items.length > 1 ? items.map((item) => this.quoted(item)) : [this.value(part)];
  }

  url(part: string): string {
    return this.step.unquote(part) ?? must(looksLikeUrl(part) && !/\s/.test(part) && this.bare(part));
  }

  key(part: string): string {
    return this.step.unquote(part) ?? must(KEY.test(part) && part);
  }

  target(part: string): string {
    const [, role, name, roleWord, context, position] = QUOTED_TARGET.exec(part) ?? [];
    if (name === undefined) return this.bareTarget(this.bare(part));
    if (role?.toLowerCase() === 'selector') return must(!roleWord && !context && !position && this.quoted(name));
    return formatTarget({
      role: role?.toLowerCase() ?? KEPT_ROLES.find((kept) => kept === roleWord?.toLowerCase()),
      name: this.quoted(name),
      context: context && this.quoted(context),
      position: position ? Number(position) : undefined,
    });
  }

  private bareTarget(text: string): string {
    if (/^[#.[]\S+$/.test(text) || parseTarget(text).kind !== 'css') return text;
    must(text.split(' ').length <= MAX_BARE_WORDS && !/^(?:if|whether|that|for|what|how)\b/i.test(text));
    return formatTarget({ name: text });
  }

  private bare(part: string): string {
    return must(!STRAY_QUOTE.test(part) && !ANOTHER_STEP.test(part) && part);
  }
}
