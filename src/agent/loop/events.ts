import type { ErrorData } from '../../errors.js';
import type { SiteRecord } from '../../guard/readings.js';
import type { Action } from '../../page/actions.js';
import type { Effects, ElementInfo, Point } from '../../page/results.js';
import type { Tab } from '../../page/tab.js';
import type { Image, TokenUsage } from '../model/model.js';

/** What a literal step can say: a page action, a check, or a turn for the person. */
export type LiteralStep =
  | Action
  | { action: 'expect'; text?: string; url?: string; gone?: boolean; effect?: 'change' | 'download' }
  | { action: 'handover'; reason: string };

export type Done = { action: 'done'; success: boolean; answer: string; data?: unknown };

/** `tool` is a call of `note`, `rows`, `extract`, `read` or a custom tool, with what it was about. */
export type StepAction = LiteralStep | Done | { action: 'tool'; name: string; subject: string };

/** `stopped`: a limit or a person ended it. `cancelled`: it was interrupted, or its tab was closed. */
export const FINAL_STATUSES = ['completed', 'failed', 'stopped', 'cancelled'] as const;
export type FinalStatus = (typeof FINAL_STATUSES)[number];

export interface RunStart {
  sessionId: string;
  goal: string;
  /** The model's name, if there is one. */
  model?: string;
  /** Whether the goal is literal steps, which need no model unless one of them fails. */
  literal: boolean;
  /** Unix milliseconds. */
  startedAt: number;
  tab: Tab;
  /** Hides the run's secrets, and the passwords, cards, codes and keys that it has met so far. */
  redact(text: string): string;
  /** Whether the page now shows any of those. */
  showsSecret(): Promise<boolean>;
}

export interface PendingStep {
  /** From 1. */
  number: number;
  /** `start` is the opening of the start URL. */
  source: 'start' | 'literal' | 'model';
  /** As it was asked for, so it may hold refs. */
  action: StepAction;
  /** The elements that it meant, by the action's field: `target`, `from` or `to`. */
  elements: Record<string, ElementInfo>;
  /** The action as a literal step that names its elements by role, name and context. */
  description: string;
  /** What the model said of it. */
  reason?: string;
  /** Unix milliseconds. */
  startedAt: number;
}

export interface Step extends PendingStep {
  success: boolean;
  /** What happened, or the error's message. */
  message: string;
  error?: ErrorData;
  effects: Effects;
  /** The lines that came and went, as data. */
  lines?: Effects['lines'];
  /** The tab's URL afterwards. */
  url: string;
  /** Where a click landed, in viewport pixels. */
  point?: Point;
  /** How many fallbacks were tried for its target. */
  retries: number;
  /** Says which fallback stood in for its selector. The message of a step that succeeded begins with this. */
  fallback?: string;
  durationMs: number;
  screenshot?: Image;
  screenshotPath?: string;
}

export interface RunUsage extends Required<TokenUsage> {
  modelCalls: number;
  modelMs: number;
  browserMs: number;
  totalMs: number;
}

/** Files that a run left, by kind, such as `video`. */
export type Artifacts = Record<string, string>;

export interface RunOutcome {
  sessionId: string;
  goal: string;
  status: FinalStatus;
  success: boolean;
  answer: string;
  /** With a schema and no output file: what was found. Only a run that completed has checked it as a whole. */
  data?: unknown;
  /** How many rows the data or the output file has. */
  rows?: number;
  /** The run did not complete, and the answer, data or rows are what it had found by then. */
  partial?: boolean;
  /** What in the answer the run could not bear out. */
  doubts?: string[];
  /** What the model kept with `note`. */
  notes?: string[];
  /** Why it did not complete. */
  error?: ErrorData;
  /** The place, from 0, of the literal step whose failure is the error. */
  failedAt?: number;
  /**
   * If it did not complete: a request for a change that followed input in its tab and was not refused, as in
   * `POST to example.com`. It is `unknown` if the tab could not be asked.
   */
  submitted?: string;
  /** The tab's last known URL. */
  url: string;
  /** Without their screenshots' pixels. */
  steps: Step[];
  /** The sites that were named and the private ones that were read, for a goal that follows this one. */
  sites?: SiteRecord;
  usage: RunUsage;
  artifacts: Artifacts;
}

type Awaitable<Value> = Value | Promise<Value>;

/**
 * Follows a run. Subscribers are called in order, and all that they get is redacted: a secret reads `{{NAME}}`,
 * and a typed password `{{PASSWORD}}`. The loop waits for each call, and one that throws fails the run.
 */
export interface RunSubscriber {
  /** Before anything is sent to the tab. */
  onStart?(run: RunStart): Awaitable<void>;
  /** The model is being asked. `turn` counts from 1 to the run's `maxSteps`. */
  onThinking?(turn: number): Awaitable<void>;
  onAction?(step: PendingStep): Awaitable<void>;
  onStep?(step: Step): Awaitable<void>;
  /** The goal shows a password, card, code or key, or one is about to be typed. Whoever kept text from this run passes it through `redact` now. */
  onPassword?(redact: (text: string) => string): Awaitable<void>;
  /** Something that the user should know, such as a retry. Not waited for. */
  onNotice?(message: string): void;
  /** Called however the run ends, while the tab is still open. Later subscribers see the artifacts it returns. */
  onEnd?(outcome: RunOutcome): Awaitable<Artifacts | undefined> | Awaitable<void>;
}
