import type { ActionData, ActionName } from './actions.js';

export interface PageInfo {
  id: string;
  title: string;
  url: string;
  current?: boolean;
}

export interface ShownElement {
  ref: string;
  role: string;
  name: string;
  states: string;
  /** For a pane that scrolls, the sides on which it has more: `above`, `below`. */
  more?: string[];
}

export interface ViewLine {
  /** Its heading or list mark. */
  prefix: string;
  parts: (string | ShownElement)[];
  /** An `unread` line stands for content that could not be read, and says why. */
  kind?: 'heading' | 'row' | 'unread';
}

export interface Snapshot {
  url: string;
  title: string;
  /** Begins with the line `title | url`. */
  text: string;
  /** Whether the budget left something out. */
  truncated: boolean;
  /** With the call option `lines`: what is shown, as data. */
  lines?: ViewLine[];
  /** With the same option: how many lines above those were left out. A very large page does not count them. */
  linesAbove?: number;
}

export interface ElementInfo {
  ref: string;
  role: string;
  name: string;
  /** What identifies its row or card. */
  context?: string;
  /** Means this element by role, name and context, so it outlives refs, ids and classes. */
  target: string;
  /** A CSS selector that matches only this element in its own document or shadow root. */
  selector: string;
  tag: string;
  text: string;
  visible: boolean;
  enabled: boolean;
  /** A link's or an image's absolute address. */
  url?: string;
  password: boolean;
  /** Given if the field says that it takes a card's number or code, or a one-time code. */
  autocomplete?: string;
  /** Whether clicking it submits a form. */
  submits: boolean;
  /** The origin of the frame that holds it. */
  origin: string;
  /** Given when one element is described by itself. */
  form?: FormFacts;
}

export interface FormFacts {
  /** The page marks the element as one that asks first, or that deletes. */
  isMarked: boolean;
  isInForm: boolean;
  /** The label of the button that Enter presses in its form. */
  submitter?: string;
  holdsCard: boolean;
}

export interface FrameFacts {
  asksLoginOrCard: boolean;
  storesLogin: boolean;
  isEmpty: boolean;
  text?: string;
  links?: string[];
}

export interface DialogInfo {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
}

export interface ConsoleEntry {
  level: string;
  text: string;
  /** Unix milliseconds. */
  time: number;
}

export interface RequestEntry {
  number: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  failure?: string;
}

export interface DomNode {
  name: string;
  attributes?: Record<string, string>;
  text?: string;
  children?: DomNode[];
  /** How many children lie below the depth asked for. */
  omitted?: number;
}

export interface Point {
  x: number;
  y: number;
}

/** What followed from an action. An absent field means that nothing of that kind happened. */
export interface Effects {
  /** The new URL, when it changed or loaded again. */
  url?: string;
  status?: number;
  /** A view of the new document or tab. Earlier views and their refs are outdated. */
  page?: string;
  /** Lines that came (`+`) and went (`-`) on the same document. */
  changes?: string;
  /** With the call option `lines`: `page` or `changes` as data. */
  lines?: { added: ViewLine[]; removed: ViewLine[] };
  /** Alerts that were dismissed. */
  alerts?: string[];
  /** A dialog that waits for an answer. */
  dialog?: DialogInfo;
  /** A tab that opened and is now the current one. */
  newTab?: PageInfo;
  /** The tab closed, and this one is now current. */
  returnedTo?: PageInfo;
  /** Paths of finished downloads. */
  downloads?: string[];
  /** The opener, which became the current tab because the dialog is there. */
  askingTab?: PageInfo;
  /** What no snapshot shows: the browser's own prompts, a copy to the clipboard, a message that came and went. */
  notices?: string[];
  /** Script errors, requests that failed or were blocked, and forms that the browser did not send. */
  errors?: string[];
  /** Why what was read may not be all of it. */
  partial?: string;
  /** What was still going on when the wait ended. */
  pending?: string[];
}

export interface ActionResult<Name extends ActionName = ActionName> {
  /** What happened; for an action that only reads, what was read. */
  message: string;
  effects: Effects;
  data: ActionData<Name>;
  /** The current tab's URL afterwards. */
  url: string;
  /** The URLs of its child frames. Absent if the action ended in another tab, or took no turn on a page. */
  frames?: string[];
}

/** A result as people and models read it. */
export function renderResult({ message, effects }: Pick<ActionResult, 'message' | 'effects'>): string {
  const { url, status, page, changes, alerts, dialog, newTab, returnedTo, askingTab, downloads, errors, pending } =
    effects;
  const http = status === undefined ? '' : ` (HTTP ${status})`;
  const lines = [
    message,
    newTab && `Opened and switched to tab ${newTab.id}: ${newTab.url}`,
    returnedTo && `The tab closed. Now in tab ${returnedTo.id}: ${returnedTo.url}`,
    askingTab && `Switched to tab ${askingTab.id}, which opened this one and has a dialog: ${askingTab.url}`,
    // The page view's first line repeats the URL, so it is spelled out only when there is more to say.
    url && !message.includes(url + http) && (!page || (status ?? 0) >= 300) && `Now at ${url}${http}`,
    ...(alerts ?? []).map((text) => `Alert (dismissed): ${JSON.stringify(text)}`),
    dialog && describeDialog(dialog),
    ...(downloads ?? []).map((path) => `Downloaded ${path}`),
    ...(effects.notices ?? []),
    ...(errors ?? []),
    effects.partial && `Partial: ${effects.partial}`,
    pending && `Still pending: ${pending.join(', ')}. Use wait to give it longer.`,
    changes,
    page,
  ];
  return lines.filter(Boolean).join('\n');
}

export function describeDialog({ type, message }: DialogInfo): string {
  const question =
    type === 'beforeunload'
      ? 'The page asks whether to leave with unsaved changes'
      : `A ${type} dialog asks ${JSON.stringify(message)}`;
  return `${question}. Answer with dialog accept or dialog dismiss.`;
}
