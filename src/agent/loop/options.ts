import { Deadline } from '../../deadline.js';
import { BrowserError } from '../../errors.js';
import type { Tab } from '../../page/tab.js';
import type { Image, Model } from '../model/model.js';
import type { LiteralStep, RunSubscriber } from './events.js';

export const RUN_DEFAULTS = { maxSteps: 20, maxRetries: 3, timeoutSeconds: 120 } as const;

/** Whoever watches the run: in a terminal, or in the side panel. The timeout pauses while they are asked. */
export interface Person {
  /** Asks them to do something in the browser. Gives their reply, which may be empty, or `undefined` if they give up. */
  handOver(reason: string, signal: AbortSignal): Promise<string | undefined>;
  /** Asks whether this action may run. No stops the run. */
  confirm(description: string, signal: AbortSignal): Promise<boolean>;
}

/** What a run may do beyond the defaults: no scripts, no uploads, only web URLs. */
export interface Permissions {
  /** Values by name. Goals say `{{NAME}}`, and the model sees only that. */
  secrets?: Record<string, string>;
  /** Domain patterns. Secrets may be typed on them, and a URL outside them is refused. The tab blocks the rest. */
  allowedDomains?: string[];
  /** Files that may be uploaded: absolute paths, by the name that the user gave. */
  files?: Record<string, string>;
  allowScripts?: boolean;
  /** Another model wrote the goal, so its literal steps get no more rights than a model's actions. */
  untrustedGoal?: boolean;
}

/** A finished goal that a later one may refer to. */
export interface Exchange {
  goal: string;
  answer: string;
}

export interface AgentOptions extends Permissions {
  goal: string;
  tab: Tab;
  /** Without one, only literal steps can run. An error in its place says why there is none. */
  model?: Model | BrowserError;
  /** Literal steps to run in place of parsing the goal, which then only names the run. */
  steps?: LiteralStep[];
  /** A failed check among the literal steps also hands over to the model. */
  heal?: boolean;
  /** A URL that the user gave. It is opened first, and secrets may be typed there. */
  startUrl?: string;
  /** A URL that the user gave for a tab that is already open. It is not opened, but secrets may be typed there. */
  contextUrl?: string;
  /** Opened when there is no `startUrl` and no leading `go to`. With neither, the tab's own page is the user's choice. */
  defaultUrl?: string;
  sessionId?: string;
  earlier?: Exchange[];
  /** The most replies to ask of the model. A reply may hold several actions. */
  maxSteps?: number;
  /** The most fallbacks to try for a selector that matches nothing. */
  maxRetries?: number;
  /** Absent: no limit. */
  timeoutMs?: number;
  /** When the timeout began, in Unix milliseconds (default: now). */
  startedAt?: number;
  /** Show the model a labelled screenshot with each request. */
  vision?: boolean;
  /** Take a screenshot after each step that changes the page. */
  screenshots?: boolean;
  /** Keeps a step's screenshot, and gives its path. */
  saveScreenshot?: (image: Image, stepNumber: number) => Promise<string>;
  person?: Person;
  /** Ask the person before each action that changes the page. */
  confirm?: boolean;
  subscribers?: RunSubscriber[];
  /** Aborting cancels the run. With a `RunStopped` or another `BrowserError` as the reason, it ends with that. */
  signal?: AbortSignal;
}

/** Ends a run as `stopped`. */
export class RunStopped extends BrowserError {
  constructor(message: string) {
    super('FAILED', message);
  }
}

/** A run's time limit, counted from `startedAt`. */
export function runDeadline(limitMs: number | undefined, startedAt: number): Deadline {
  const limit = limitMs ?? Number.POSITIVE_INFINITY;
  const explain = (): string => `Timeout after ${limit / 1000}s. Give it longer with --timeout.`;
  return new Deadline(limit, { explain, spentMs: Date.now() - startedAt });
}
