// What the guard needs to know about a document and its forms. None of it is shown to a model.
import type { FormFacts, FrameFacts, Point } from '../../results.js';
import { register } from '../dom/registry.js';
import { frameIdOf } from '../dom/revealed.js';
import { elementAt, focusedElement, queryAll } from '../dom/tree.js';

const CARD_FIELD =
  'input:is([autocomplete~=cc-number], [name*=cardnum i], [name*=card_num i], [name*=card-num i], [id*=card-num i])';
const LOGIN_FIELD = 'input:is([type=password], [autocomplete~=username], [autocomplete~=one-time-code])';
const NEW_PASSWORD = '[autocomplete~=new-password]';
const SUBMITTER = 'button:not([type=button], [type=reset]), input:is([type=submit], [type=image])';
/** How Rails, Turbo and htmx mark a control that asks first or that deletes. */
const MARKED =
  '[data-confirm], [data-turbo-confirm], [hx-confirm], [hx-delete], [data-method=delete i], [data-turbo-method=delete i]';
const CONTROL = 'a[href], button, input, [role=button], [role=link], [role=menuitem]';
const LOGIN_KEY = /token|auth|jwt|login|credential/i;

// biome-ignore lint/performance/useDomNodeTextContent: text that is hidden was never shown.
const shownText = (): string => document.body?.innerText ?? '';

/** Whether local storage looks like a login, as it does on sites that use no cookie for that. */
function storesLogin(): boolean {
  try {
    return Object.entries(localStorage).some(([key, value]) => LOGIN_KEY.test(key) || /\beyJ[\w-]+\.eyJ/.test(value));
  } catch {
    // A sandboxed frame has no storage.
    return false;
  }
}

export function survey(withContent: boolean): FrameFacts {
  const shown = (selector: string): Element[] => queryAll(selector).filter((field) => field.checkVisibility());
  const asksLogin = shown(LOGIN_FIELD).length > 0 && shown(NEW_PASSWORD).length === 0;
  return {
    asksLoginOrCard: asksLogin || shown(CARD_FIELD).length > 0,
    storesLogin: storesLogin(),
    isEmpty: !document.body?.querySelector(':not(script, style, img, iframe)') && !shownText().trim(),
    ...(withContent && {
      text: shownText(),
      links: queryAll('a[href]').map((link) => String((link as HTMLAnchorElement).href)),
    }),
  };
}

/** The control at a point, or else the focused element; or the child frame in which to look for it. */
export function findReceiver(point?: Point): { id: number } | { frameId: string; point?: Point } {
  const element = (point ? elementAt(point.x, point.y) : focusedElement()) ?? document.documentElement;
  const frameId = frameIdOf(element);
  if (!frameId) return { id: register(element.closest(CONTROL) ?? element) };
  const { left, top } = element.getBoundingClientRect();
  return { frameId, point: point && { x: point.x - left - element.clientLeft, y: point.y - top - element.clientTop } };
}

export function formFactsOf(element: Element): FormFacts {
  const control = element.closest(CONTROL) ?? element;
  const form = (control as HTMLInputElement).form;
  const fields = [...(form?.elements ?? [])] as HTMLInputElement[];
  const submitter = fields.find((field) => field.matches(SUBMITTER));
  return {
    isMarked: control.matches(MARKED) || Boolean(form?.matches(MARKED) && control.matches(SUBMITTER)),
    isInForm: Boolean(form),
    submitter: submitter && (submitter.ariaLabel || submitter.textContent || submitter.value).trim().slice(0, 200),
    holdsCard: fields.some((field) => field.matches(CARD_FIELD) && field.value !== ''),
  };
}
