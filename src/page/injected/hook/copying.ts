// Reports what a page copies. The clipboard itself is never read: it may hold anything of the user's.
import { isDriven } from './driven.js';
import { notify, prototypeOf, type StartWork, startTimer, wrap } from './tools.js';

function report(text: string | undefined): void {
  if (isDriven()) notify({ kind: 'copied', text });
}

function selectedText(event: Event): string {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return String(getSelection() ?? '');
  // The browser copies nothing from a password field, and gives no selection range for an email or number field.
  if (field.type === 'password') return '';
  return field.selectionStart === null
    ? String(getSelection() ?? '')
    : field.value.slice(field.selectionStart, field.selectionEnd ?? undefined);
}

async function plainTextIn([item]: ClipboardItem[]): Promise<string | undefined> {
  return item?.types.includes('text/plain') ? (await item.getType('text/plain')).text() : undefined;
}

export function reportCopying(start: StartWork): void {
  const clipboard = prototypeOf('Clipboard');
  wrap(clipboard, 'writeText', (call, args) =>
    (call(...args) as Promise<void>).then(() => report(String(args[0]))).finally(start('the clipboard').resume),
  );
  wrap(clipboard, 'write', (call, args) =>
    (call(...args) as Promise<void>)
      .then(() => plainTextIn(args[0] as ClipboardItem[]).then(report, () => report(undefined)))
      .finally(start('the clipboard').resume),
  );

  // A handler may stop the event before it bubbles back, and its data cannot be read afterwards.
  let copy: { event: ClipboardEvent; selected: string; isSet?: boolean; text?: string } | undefined;
  wrap(DataTransfer.prototype, 'setData', (call, args, self: DataTransfer) => {
    call(...args);
    if (self === copy?.event.clipboardData)
      Object.assign(copy, { isSet: true, text: self.getData('text/plain') || undefined });
  });
  const begin = (event: ClipboardEvent): void => {
    if (!event.isTrusted) return;
    const own: typeof copy = { event, selected: selectedText(event) };
    copy = own;
    const work = start('the clipboard');
    startTimer(() => {
      if (event.defaultPrevented ? own.isSet : own.selected) report(event.defaultPrevented ? own.text : own.selected);
      work.resume();
    });
  };
  addEventListener('copy', begin, true);
  addEventListener('cut', begin, true);
}
