// Recognises actions that pay, send or delete, and goals that ask for them. Words are a net, not a boundary.
import type { Action } from '../page/actions.js';
import type { DialogInfo, ElementInfo } from '../page/results.js';
import { squash } from './repeats.js';

export type Kind = 'pay' | 'send' | 'delete';

export interface Consequence {
  /** Absent if the page only marks the action, or asks to confirm it, in words that are not known here. */
  kind?: Kind;
  /** The page's words for it. */
  label: string;
}

interface Words {
  /** English verbs on a control. */
  control: string;
  /** Further English verbs with which a goal asks for it. */
  goal: string;
  /** Stems in other languages, which may stand anywhere in a label or a goal. */
  stems: string;
}

const WORDS: Record<Kind, Words> = {
  pay: {
    control:
      'pay|buy|purchase|donate|transfer|withdraw|(?:order|book)(?= now|$)|(?:place|confirm|submit|complete|make)(?: \\w+){0,2} (?:order|payment|purchase|booking|transfer)',
    goal: 'order|reorder|book|check ?out|settle|renew|subscribe|upgrade|rent|top up|wire|get me|send',
    stems:
      'bezahl|zahlen|zahlungspflichtig|kaufe|bestelle|überweis|payer|payez|paie|achet|achèt|commande[rz]|paga|pague|compra[r ]|compre|acquist|betaal|betalen|kopen|afrekenen|zapła|kupuj|оплат|купи|öde|satın al|支付|付款|购买|購買|購入|支払|注文を確定|注文する|결제|구매|ادفع|شراء|भुगतान',
  },
  send: {
    control: 'send|post|publish|tweet|submit (?:post|comment|review|message)',
    goal: 'e-?mail|message|reply|respond|answer|write|tell(?! (?:me|us)\\b)|ask|forward|share|comment|invite|submit|contact|request|leave|give(?! (?:me|us)\\b)|let \\w+ know|reset|thank',
    stems:
      'senden|sende|schick|veröffentlich|envoy|envoie|publier|publie|envia|envía|publica|invia|pubblica|verzend|verstu|wyślij|opublikuj|отправ|опублик|gönder|yayınla|发送|發送|发布|送信|投稿|公開する|보내|전송|게시|إرسال|भेज',
  },
  delete: {
    control:
      'delete|remove|erase|destroy|wipe|purge|empty (?:the )?(?:trash|bin)|(?:close|deactivate|terminate) (?:\\w+ )?account',
    goal: 'get rid of|take .+ (?:out|off)|clear|clean|empty|discard|drop|trash|cancel',
    stems:
      'lösch|entfern|supprim|efface|elimin|borra|exclui|apaga|cancella|rimuov|verwijder|usuń|удал|删除|刪除|削除|삭제|حذف|हटा',
  },
};
const KINDS = Object.keys(WORDS) as Kind[];
/** A longer label is a headline or a sentence, as in "How to delete your account". */
const MAX_LABEL_WORDS = 6;
const OPENING = '(?:(?:yes|ok|confirm|permanently|review|agree|save|accept|i understand)\\W+(?:and )?)*';
/** Where an order begins in an English sentence. */
const COMMAND = String.raw`(?:^|[,:;]|\b(?:and|then|please|to|you|also|now|just|click|press|tap|hit)(?: (?:on|the|button|link))*) *["“']?`;
const QUESTION =
  /^\W*(?:what|which|when|where|why|who|how|is|are|was|were|do(?! not)|does|did|has|have i|should|can i)\b/;
const REST_IS_NO_ORDER =
  /\b(?:not|never|don['’]?t|without|before|how|whether|where|what|which|when)\b(?:(?!\b(?:but|then)\b|, and\b).)*/g;
const NEGATION_OR_QUESTION =
  /[?？¿]|\b(?:nicht|kein\w*|pas|sans|no|não|sin|sem|non|senza|niet|nie)\b|(?:^| )не |不要|别|ないで|마세요/;
/** A goal that deletes one thing does not cover a control that deletes these. */
const GRAVE =
  /\b(?:account|profile|all|everything|repository|project|workspace|organi[sz]ation|database|konto|compte|cuenta|conta)\b/g;
const CONSEQUENTIAL_PATH =
  /[/=](delete|destroy|remove|pay|buy|purchase|transfer|send|publish)(?:[-_](?:account|all|now))?(?:[/?&]|$)/i;

function kindOf(text: string, { isSentence = false } = {}): Kind | undefined {
  const label = text.toLowerCase().replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
  const isShort = isSentence || label.split(/\s+/).length <= MAX_LABEL_WORDS;
  return KINDS.find((kind) => {
    const { control, stems } = WORDS[kind];
    const stem = new RegExp(String.raw`(?<![a-z])(?:${stems})\p{L}{0,3}(?![a-z])`, 'u');
    return (
      new RegExp(`${isSentence ? '\\b' : `^${OPENING}`}(?:${control})\\b`).test(label) ||
      (isShort && stem.test(`${label} `))
    );
  });
}

export interface Situation {
  /** The element that the action reaches. */
  element?: Omit<ElementInfo, 'ref'>;
  dialog?: DialogInfo;
  /** A card number has been typed on this page, perhaps in another frame than the button's. */
  typedCard: boolean;
}

/** What the action would set off, if that may be a payment, a message or a deletion. */
export function consequenceOf(action: Action, { element, dialog, typedCard }: Situation): Consequence | undefined {
  if (action.action === 'dialog') {
    if (action.response !== 'accept' || !dialog || dialog.type === 'beforeunload') return undefined;
    const kind = kindOf(dialog.message, { isSentence: true });
    return kind || dialog.type === 'confirm' ? { kind, label: dialog.message } : undefined;
  }
  if (!element) return undefined;
  const { name, text, role, submits, form, url } = element;
  const key = action.action === 'press' ? action.key : 'submit' in action && action.submit ? 'Enter' : '';
  const isEnter = /(?:^|\+)(?:Numpad)?(?:Enter|Return)$/i.test(key);
  const isButton = /button|link|menuitem/.test(role);
  const activates = action.action === 'click' || (isButton && (isEnter || /^(?:Space| )$/i.test(key)));
  const sendsForm = activates ? submits : isEnter && Boolean(form?.isInForm);
  if (!sendsForm && !(activates && !/textbox|searchbox|combobox|checkbox|radio|option|tab/.test(role)))
    return undefined;
  const label = (activates ? name || text : form?.submitter) ?? '';
  if (sendsForm && (form?.holdsCard || typedCard)) return { kind: 'pay', label };
  const isHeadline = role === 'link' && url !== undefined && label.split(/\s+/).length > MAX_LABEL_WORDS;
  const kind = isHeadline ? undefined : (kindOf(label) ?? (activates ? kindOf(text) : undefined));
  return kind || form?.isMarked ? { kind, label } : undefined;
}

/** Some sites act on a plain request for an address such as /account/delete. */
export function consequenceAt(address: string): Consequence | undefined {
  const { pathname, search } = new URL(address);
  const verb = CONSEQUENTIAL_PATH.exec(pathname + search.replace(/\b(?:q|query)=[^&]*/g, ''))?.[1];
  return verb ? { kind: kindOf(verb), label: pathname.replace(/\W+/g, ' ') } : undefined;
}

/** Whether the user's own words order this. A question about it, or an order not to do it, is no order. */
export function isOrderedBy(said: string, { kind, label }: Consequence): boolean {
  const sentences = said.toLowerCase().split(/(?<=[.!?。？])\s+|[\n;]/);
  const orders = sentences
    .filter((sentence) => !QUESTION.test(sentence))
    .map((it) => it.replace(REST_IS_NO_ORDER, '').trim());
  if (!kind)
    return (
      squash(label) !== '' &&
      orders.some((order) => new RegExp(COMMAND + (label.toLowerCase().match(/\p{L}+/u)?.[0] ?? '$^'), 'u').test(order))
    );
  const { control, goal, stems } = WORDS[kind];
  const english = new RegExp(`${COMMAND}(?:${control}|${goal})\\b`);
  const foreign = new RegExp(`(?<![a-z])(?:${stems})`);
  // "Write a reply, but don't send it" holds a verb that would otherwise order this.
  if (new RegExp(`\\b(?:not|never|don['’]?t|without) (?:${control})`).test(said.toLowerCase())) return false;
  const objects = kind === 'delete' ? (label.toLowerCase().match(GRAVE) ?? []) : [];
  const ordersIt = (order: string): boolean =>
    english.test(order) || (foreign.test(order) && !NEGATION_OR_QUESTION.test(order));
  return orders.some((order) => ordersIt(order) && objects.every((object) => order.includes(object)));
}
