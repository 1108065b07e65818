import { BrowserError } from '../errors.js';
import type { Backlog } from './backlog.js';
import type { Emulation } from './devices.js';
import type { PageScript } from './injected/index.js';
import type { RequestRules } from './request-rules.js';
import type { ConsoleEntry, DialogInfo, PageInfo, Point } from './results.js';
import type { Cookie } from './storage-state.js';
import type { ScreenFrame } from './tab.js';

export type Unsubscribe = () => void;
export type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift';

export interface FrameInfo {
  id: string;
  parentId?: string;
  url: string;
  /** Where it is going, if a navigation began before anyone listened, as a popup's first one does. */
  navigatingTo?: string;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface ClickInput extends Point {
  button: 'left' | 'right';
  count: 1 | 2;
  modifiers: Modifier[];
}

export interface KeyInput {
  /** As in `KeyboardEvent.key`. */
  key: string;
  modifiers: Modifier[];
}

export interface RequestInfo {
  id: string;
  frameId?: string;
  method: string;
  url: string;
  /** In lower case: document, script, stylesheet, fetch, xhr, image and so on. */
  type: string;
}

export type PageEvent =
  /** A frame began to go to another document. It ends with `committed` or `navigationEnded`. */
  | { type: 'navigationStarted'; frameId: string; url: string }
  /** No new document came: a download, a 204, a cancellation, or the frame was removed. */
  | { type: 'navigationEnded'; frameId: string }
  | { type: 'committed'; frameId: string; url: string; status?: number; mimeType?: string; failure?: string }
  | { type: 'request'; request: RequestInfo }
  | { type: 'response'; id: string; status: number }
  | { type: 'requestEnded'; id: string; failure?: string }
  /** A request was stopped because its domain is not allowed, or else for this fault in its certificate. */
  | { type: 'blocked'; url: string; certificateFault?: string }
  | { type: 'console'; entry: ConsoleEntry }
  | { type: 'scriptError'; text: string }
  | { type: 'dialog'; dialog: DialogInfo }
  | { type: 'dialogClosed' }
  /** The page asked for a new tab. It follows as `popup`. */
  | { type: 'popupRequested' }
  | { type: 'popup'; pageId: string }
  /** A navigation turned out to be a file. It follows as `download`. */
  | { type: 'downloadRequested' }
  /** `save` waits for the file, moves it into the folder where the engine can, and gives its path. */
  | { type: 'download'; name: string; save(folder: string | undefined): Promise<string> }
  /** The page is gone for good. `error` is what each later call reports. */
  | { type: 'closed'; error: Error };

/** For an action that needs a member which the driver lacks. */
export function unsupported(what: string): never {
  throw new BrowserError('UNSUPPORTED', `This engine cannot ${what} in this browser. Use the cdp engine.`);
}

/** Thrown by `PageDriver.call` when the frame's document went away before it answered. */
export class DocumentGone extends Error {}

/**
 * One page of a browser: frames, input, events and pixels. It holds no policy and no deadlines; the page layer does.
 * Every document gets `PAGE_SCRIPT` (in an isolated world where there is one) and then, in the main world,
 * `ACTIVITY_HOOK`. Points are CSS pixels in the main frame's viewport. A driver leaves out the optional members that it
 * cannot provide, and the page layer refuses what needs them.
 */
export interface PageDriver {
  readonly id: string;
  /** Gets every event, for the page layer to catch up on when it begins to listen. */
  readonly backlog?: Backlog;
  /** The main frame comes first, and a parent before its children. */
  frames(): FrameInfo[];
  on(listener: (event: PageEvent) => void): Unsubscribe;

  /** Calls `globalThis[PAGE_SCRIPT_GLOBAL][method]` in a frame and awaits its JSON result. */
  call<Method extends keyof PageScript>(
    frameId: string,
    method: Method,
    ...args: Parameters<PageScript[Method]>
  ): Promise<Awaited<ReturnType<PageScript[Method]>>>;
  /** Tells a frame's script what it cannot see for itself, through `noteFrame` and `noteListeners`. */
  reveal(frameId: string): Promise<void>;
  /** Looks for closed shadow roots on `takeSuspectedHosts()`, passes each to `noteShadowRoot`, and says if any was found. */
  openShadowRoots?(frameId: string): Promise<boolean>;
  /** Runs the user's code in the main frame's main world, whatever the page's policy. Throws `SCRIPT_ERROR`. */
  evaluate(code: string): Promise<unknown>;

  /** Runs the source in each new document, before the page's own scripts, until the returned function is called. */
  addStartScript(source: string): Promise<() => Promise<unknown>>;

  /** These resolve once the navigation has committed or ended; `navigate` throws `NAVIGATION_FAILED`. */
  navigate(url: string): Promise<void>;
  reload(): Promise<void>;
  /** False when the history has no such entry. */
  traverse(delta: 1 | -1): Promise<boolean>;

  hover(point: Point): Promise<void>;
  /** Turns the wheel over a point, by so many pixels. */
  wheel(point: Point, by: Point): Promise<void>;
  click(input: ClickInput): Promise<void>;
  /** Presses or releases a button where the mouse is. `hover` then moves with it held. */
  holdButton(button: ClickInput['button'], isDown: boolean): Promise<void>;
  /** Presses or releases a modifier or `Space`. The mouse's events carry the modifiers that are held. */
  holdKey(key: string, isDown: boolean): Promise<void>;
  /** One step of dragging files in from outside the browser. */
  dragFiles(step: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel', point: Point, paths: string[]): Promise<void>;
  press(keys: KeyInput[]): Promise<void>;
  /** A key-up alone, for pages that wait for one after text was inserted. */
  releaseKey(key: string): Promise<void>;
  insertText(text: string): Promise<void>;
  /** Sets the files of the input that the script's `element(id)` returns. */
  setFiles(frameId: string, elementId: number, paths: string[]): Promise<void>;
  /** Until stopped, keeps the system's file chooser shut and reports the input that asked for it. It is on by the time that the next `call` ends. */
  interceptFileChooser(onOpen: (frameId: string, elementId: number) => void): Unsubscribe;
  answerDialog(accept: boolean, text?: string): Promise<void>;

  /** Base64. `clip` is in page pixels, and the image has `scale` pixels for each CSS pixel. */
  screenshot(options: {
    format: 'png' | 'jpeg';
    clip: Box;
    scale: number;
    beyondViewport: boolean;
    isViewport: boolean;
    pixelRatio: number;
  }): Promise<string>;
  screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>>;
  pdf?(options: { landscape: boolean }): Promise<string>;
  /** Whether `emulate` can do more than set the size. */
  readonly emulatesDevices?: boolean;
  emulate(emulation: Emulation): Promise<void>;
  responseBody(requestId: string): Promise<string>;

  /** Gives up a navigation that has not committed. */
  stopLoading(): Promise<void>;
  /** Stops a script that does not return, where the engine can. */
  interrupt(): Promise<void>;
  bringToFront(): Promise<void>;
  /** Lets go of the page and leaves it open. */
  detach(): Promise<void>;
}

/** The pages that one `Tab` may use, and the cookies and storage that they share. */
export interface ContextDriver {
  /** The rules that its pages follow, if it can intercept requests. */
  readonly requests?: RequestRules;
  /** Whether they follow a rule's `trustedHost` too. */
  readonly canTrustCertificates?: boolean;
  /** Throws if this page could get past a rule that limits its domains. */
  checkCanLimit?(pageId: string): Promise<void>;
  list(): Promise<PageInfo[]>;
  /** Opens a blank page and gives its id. */
  open(): Promise<string>;
  /** Called when a page is first needed, and again after its `closed` event if it is still listed. */
  attach(pageId: string): Promise<PageDriver>;
  closePage(pageId: string): Promise<void>;
  cookies(): Promise<Cookie[]>;
  setCookies(cookies: Cookie[]): Promise<void>;
  deleteCookies(cookies: Cookie[]): Promise<void>;
  /** Evaluates each expression, a promise of a string, in a blank page of its origin, without asking the site for one. */
  evaluateAt(visits: { origin: string; expression: string }[]): Promise<string[]>;
  /** Closes the pages that were opened for it, and lets go of the others. */
  close(): Promise<void>;
}
