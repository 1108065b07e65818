import { PAGE_SCRIPTS, type PageScript } from 'praisonai-browser/plugin';

/** What a document has set in motion. Playwright hears of it only later, from the browser process. */
export interface Intents {
  /** When it last began to leave, in Unix milliseconds. */
  leftAt?: number;
  /** When it last asked for a new tab. */
  popupAt?: number;
}

/** The object through which the driver reaches each document. */
export interface Companion {
  script: PageScript;
  /** Takes `[method, args]` and gives `{ value, intents }` or `{ fault }`, as JSON: Playwright's own serializer is far slower. */
  call(request: string): Promise<string>;
  focused(): Element | null;
  insertText(text: string): void;
}

declare global {
  var __praisonaiCompanion: Companion;
}

/** Runs in the page, before the page's own scripts, so it can use nothing from this module. */
function installCompanion(scriptName: string): void {
  const script = Reflect.get(globalThis, scriptName) as PageScript;
  const { parse, stringify } = JSON;
  const { apply } = Reflect;
  const { now } = Date;
  const roots = new WeakMap<Element, ShadowRoot>();
  let intents: Intents = {};

  // Playwright runs all code through the page's `eval`, which some sites replace to switch it off.
  const realEval = Reflect.get(globalThis, 'eval');
  Object.defineProperty(globalThis, 'eval', { get: () => realEval, set: () => {}, configurable: true });

  function spy<Self, Result>(
    owner: object,
    name: string,
    after: (self: Self, args: unknown[], result: Result) => void,
  ): void {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    const slot = property?.set ? 'set' : 'value';
    if (!property?.[slot]) return;
    const watched = new Proxy(property[slot], {
      apply(original: () => Result, self: Self, args: unknown[]): Result {
        const result = apply(original, self, args);
        after(self, args, result);
        return result;
      },
    });
    Object.defineProperty(owner, name, { ...property, [slot]: watched });
  }

  function noteListener(target: unknown, type: string): void {
    if (target instanceof Element) script.noteListeners(target, [type]);
  }

  function noteTarget(name: string, time: number = now()): void {
    const target = name || document.querySelector('base')?.target || '_self';
    if (/^_(self|parent|top)$/i.test(target) || target === window.name) return;
    if (!document.querySelector(`iframe[name="${CSS.escape(target)}"], frame[name="${CSS.escape(target)}"]`)) {
      intents.popupAt = time;
    }
  }

  spy<Element, ShadowRoot>(Element.prototype, 'attachShadow', (host, _, root) => {
    roots.set(host, root);
    if (root.mode === 'closed') script.noteShadowRoot(root);
  });
  spy(EventTarget.prototype, 'addEventListener', (target, [type]) => noteListener(target, String(type)));
  for (const type of ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'wheel']) {
    spy(HTMLElement.prototype, `on${type}`, (target, [handler]) => handler && noteListener(target, type));
  }
  // Noted beforehand: Firefox runs other tasks, our calls among them, while it opens the window.
  window.open = new Proxy(window.open, {
    apply(open: typeof window.open, self: unknown, args: unknown[]): unknown {
      noteTarget(String(args[1] || '_blank'));
      return apply(open, self, args);
    },
  });
  spy<HTMLFormElement, void>(HTMLFormElement.prototype, 'submit', (form) =>
    noteTarget(form.getAttribute('target') ?? ''),
  );

  // Whether the page cancels an event is known only once it has been dispatched, so these are judged at the next call.
  const unjudged = new Map<string, () => unknown>();
  function unlessCancelled<Kind extends Event>(
    source: EventTarget | undefined,
    type: string,
    consequenceOf: (event: Kind, time: number) => (() => unknown) | undefined,
  ): void {
    source?.addEventListener(
      type,
      (event) => {
        const consequence = consequenceOf(event as Kind, now());
        if (consequence) unjudged.set(type, () => event.defaultPrevented || consequence());
      },
      true,
    );
  }
  unlessCancelled<MouseEvent>(window, 'click', (event, time) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link || !/^(https?|blob|file|about):$/.test(link.protocol) || link.hasAttribute('download')) return;
    const forced = event.isTrusted && (event.ctrlKey || event.metaKey || event.shiftKey);
    return () => noteTarget(forced ? '_blank' : link.target, time);
  });
  unlessCancelled<SubmitEvent>(window, 'submit', ({ submitter, target }, time) => {
    const name = submitter?.getAttribute('formtarget') ?? (target as Element).getAttribute('target');
    return () => noteTarget(name ?? '', time);
  });
  unlessCancelled<Event & { destination: { sameDocument: boolean } }>(
    Reflect.get(window, 'navigation'),
    'navigate',
    ({ destination }, time) => (destination.sameDocument ? undefined : () => Object.assign(intents, { leftAt: time })),
  );

  const companion: Companion = {
    script,
    async call(request: string): Promise<string> {
      let value: unknown;
      try {
        const [method, args] = parse(request) as [keyof PageScript, unknown[]];
        value = await apply(script[method], script, args);
      } catch (error) {
        return stringify({ fault: `${error}` });
      }
      for (const judge of unjudged.values()) judge();
      unjudged.clear();
      const reply = stringify({ value, intents });
      intents = {};
      return reply;
    },
    focused(): Element | null {
      let element = document.activeElement;
      for (;;) {
        const inner = element && (element.shadowRoot ?? roots.get(element))?.activeElement;
        if (!inner) return element;
        element = inner;
      }
    },
    insertText(text: string): void {
      // An edit command sends no `beforeinput`, which is all that some rich editors listen to.
      const init = { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true };
      const field = companion.focused();
      if (!field?.dispatchEvent(new InputEvent('beforeinput', init))) return;
      // In a rich editor, Firefox would turn a line break into a <br>, where Chromium starts a paragraph.
      const lines = (field as HTMLElement).isContentEditable ? text.split('\n') : [text];
      for (const [index, line] of lines.entries()) {
        if (index > 0) document.execCommand('insertParagraph');
        if (line || lines.length === 1) document.execCommand('insertText', false, line);
      }
    },
  };
  Object.defineProperty(globalThis, '__praisonaiCompanion', { value: companion });
}

/** Playwright offers no isolated world, so all three scripts share the page's. The hook wraps the rest, so it is last. */
export const INIT_SCRIPT: string = `if (!globalThis.__praisonaiCompanion) {
${PAGE_SCRIPTS.main};
(${installCompanion})(${JSON.stringify(PAGE_SCRIPTS.globalName)});
${PAGE_SCRIPTS.activityHook};
}`;
