import { Deadline } from '../../deadline.js';
import type { BrowserError } from '../../errors.js';
import type { Permissions } from '../../guard/permissions.js';
import type { SiteRecord } from '../../guard/readings.js';
import { option } from '../../options.js';
import type { CallOptions, Tab } from '../../page/tab.js';
import type { z } from '../../zod.js';
import type { Image, JsonSchema, Model } from '../model/model.js';
import type { LiteralStep, RunSubscriber } from './events.js';
import type { RowSink } from './findings.js';
import type { Plan } from './plan.js';

export const RUN_DEFAULTS = { maxSteps: 20, maxRetries: 3, timeoutSeconds: 120 } as const;

/** Whoever watches the run: in a terminal, or in the side panel. The timeout pauses while they are asked. */
export interface Person {
  /** Asks them to do something in the browser. Gives their reply, which may be empty, or `undefined` if they give up. */
  handOver(reason: string, signal: AbortSignal): Promise<string | undefined>;
  /** Asks whether this action may run. No stops the run. */
  confirm(description: string, signal: AbortSignal): Promise<boolean>;
}

/** A finished goal that a later one may refer to. */
export interface Exchange {
  goal: string;
  answer: string;
  /** From its outcome. Without it, the answer counts as private text that no site may be sent. */
  sites?: SiteRecord;
}

/** A function of yours that the model may call. What it returns, or throws, is shown to the model as untrusted text. */
export interface CustomTool<Input = never> {
  name: string;
  description: string;
  /** A JSON Schema or a zod schema of an object. The arguments are checked against it first. */
  parameters?: JsonSchema | z.ZodType;
  execute(input: Input, call: { signal: AbortSignal }): unknown;
}

export interface AgentOptions extends Permissions {
  goal: string;
  tab: Tab;
  /** Options for every call on the tab. */
  call?: CallOptions;
  /** Without one, only literal steps can run. An error in its place says why there is none. */
  model?: Model | BrowserError;
  /** Literal steps to run in place of parsing the goal, which then only names the run. */
  steps?: LiteralStep[];
  /** A failed check among the literal steps also hands over to the model. */
  heal?: boolean;
  /** A URL that the user gave. It is opened first, and secrets may be typed there. */
  startUrl?: string;
  /** Work on the page that is open, and open `startUrl` or `defaultUrl` only if that page is blank. */
  keepsOpenPage?: boolean;
  /** Opened when there is no `startUrl` and no leading `go to`. With neither, the tab's own page is the user's choice. */
  defaultUrl?: string;
  /** The plan for these options, if the caller has made it already. */
  plan?: Plan;
  sessionId?: string;
  earlier?: Exchange[];
  /** The unfinished runs of this same goal. What they read still counts. */
  earlierTries?: Exchange[];
  /** What an earlier run did that this one goes on from, as untrusted text. */
  resumes?: string;
  /** What earlier runs found. */
  found?: { notes?: string[]; rows?: unknown[] };
  /** What the user knows of the site or the job. It is added to the system prompt. */
  instructions?: string;
  tools?: CustomTool[];
  /** The data to give: fields and their types, a JSON Schema, or a zod schema. With `output`, of one row or all. */
  schema?: unknown;
  output?: RowSink;
  /** Gives the text of a file that the run downloaded. */
  readDownload?: (path: string) => Promise<string>;
  /** The most replies to ask of the model. A reply may hold several actions. */
  maxSteps?: number;
  /** The most fallbacks to try for a selector that matches nothing. */
  maxRetries?: number;
  /** Absent: no limit. */
  timeoutMs?: number;
  /** In place of `timeoutMs`, for a run whose time began before its tab was open. Aborting it ends the run. */
  deadline?: Deadline;
  /** Show the model a labelled screenshot with each request. */
  vision?: boolean;
  /** Take a screenshot after each step that changes the page. */
  screenshots?: boolean;
  /** Keeps a step's screenshot, and gives its path. */
  saveScreenshot?: (image: Image, stepNumber: number) => Promise<string>;
  person?: Person;
  subscribers?: RunSubscriber[];
  /** Puts the options that an error names into the words of this way in, before the error is shown or stored. */
  reword?: (message: string) => string;
  /** Aborting cancels the run. With a `RunStopped` or another `BrowserError` as the reason, it ends with that. */
  signal?: AbortSignal;
}

export function runDeadline(limitMs = Number.POSITIVE_INFINITY): Deadline {
  return new Deadline(limitMs, {
    explain: () => `Timeout after ${limitMs / 1000}s. Give it longer with ${option('timeoutMs')}.`,
  });
}
