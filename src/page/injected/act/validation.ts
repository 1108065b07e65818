// The browser stops an invalid form with a bubble that is not in the DOM, or with no sign at all if the field is hidden.
import { nameOf } from '../dom/names.js';
import { roleOf } from '../dom/roles.js';
import { isRendered } from '../dom/visibility.js';

/** The last try at sending a form, until the form is sent, with the first field that was found invalid. */
let attempt: { event: Event; form: HTMLFormElement; field?: HTMLInputElement } | undefined;

function noteAttempt(event: Event): void {
  const control = event.target instanceof Element ? event.target.closest<HTMLInputElement>('button, input') : null;
  if (!control?.form) return;
  const sends = event instanceof KeyboardEvent ? event.key === 'Enter' : /^(submit|image)$/.test(control.type);
  if (sends) attempt = { event, form: control.form };
}

function noteInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  // While the event is still on its way, it is the page that is checking.
  if (attempt?.form === field.form && attempt.event.eventPhase === Event.NONE) attempt.field ??= field;
}

function forgetAttempt(): void {
  attempt = undefined;
}

export function watchForms(): void {
  forgetAttempt();
  for (const type of ['click', 'keypress']) addEventListener(type, noteAttempt, true);
  addEventListener('invalid', noteInvalid, true);
  addEventListener('submit', forgetAttempt, true);
}

/** Why the browser did not send a form since `watchForms`. */
export function whyNotSent(): string | undefined {
  const field = attempt?.field;
  if (!field || attempt?.event.defaultPrevented || field.validity.valid) return undefined;
  const name = JSON.stringify(nameOf(field, roleOf(field)) || field.name);
  // The browser's words for a mismatch quote the value, which may be a secret.
  const why = field.validity.typeMismatch ? `It is not a valid ${field.type}.` : field.validationMessage;
  return `The form was not sent, because of the ${isRendered(field) ? '' : 'hidden '}field ${name}: ${why}`;
}
