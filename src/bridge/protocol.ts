import { FINAL_STATUSES, type FinalStatus } from '../agent/loop/events.js';
import { BrowserError, type ErrorCode, INTERRUPTIONS } from '../errors.js';
import type { ScreenFrame } from '../page/tab.js';
import { parseJson } from '../text.js';
import { z } from '../zod.js';

const MAX_GOAL_LENGTH = 100_000;

const name = z.string().min(1).max(200);
/** A session's id also names its screenshots' folder, so it must be safe in a path. */
const session_id = z.string().regex(/^[\w-]{1,64}$/);
const step_number = z.int().nonnegative();
const fields = z.record(z.string(), z.unknown());
const finalState = z.enum(FINAL_STATUSES);
const failure = z.object({ error: z.string(), code: z.string(), interruption: z.enum(INTERRUPTIONS).optional() });
const ending = z.object({ session_id: session_id.optional(), reason: z.string().optional(), code: name.optional() });
const nothing = z.object({});

/** A line of progress, as the side panel shows it. */
const step = z.object({
  number: step_number,
  label: z.string(),
  state: z.enum(['running', 'ok', 'failed', 'unknown']),
  /** It gives the page input, so it may have happened even if its end is never seen. */
  sends: z.boolean().optional(),
  thought: z.string().optional(),
  detail: z.string().optional(),
});

/** Every message that the bridge takes, by its `type`. */
const INCOMING = {
  register: z.object({
    client: z.unknown().optional(),
    challenge: name.optional(),
    proof: name.optional(),
    browser: name.optional(),
    version: name.optional(),
  }),
  start_session: z.object({
    goal: z.string().max(MAX_GOAL_LENGTH).nullish(),
    model: name.nullish(),
    max_steps: z.int().positive().nullish(),
    confirm: z.boolean().optional(),
    /** Who decides the actions. `commands` is a client with no goal, which gives way to any other session. */
    driver: z.enum(['bridge', 'client', 'commands']).default('bridge'),
    session_id: session_id.optional(),
    browser: name.optional(),
    tab_id: z.int().optional(),
    allowed_domains: z
      .array(name)
      .min(1, 'an empty list would allow no page; leave it out to allow all')
      .max(1000)
      .optional(),
  }),
  automation_started: z.object({ session_id, busy: z.boolean().optional(), failure: failure.optional() }),
  action: z.object({
    session_id,
    step_number,
    action: name,
    args: fields.default({}),
    options: fields.default({}),
    thought: z.string().optional(),
    done: z.boolean().default(false),
  }),
  abort: z.object({ session_id, step_number }),
  observation: z.object({
    session_id,
    step_number,
    url: z.string().optional(),
    title: z.string().optional(),
    result: z.unknown().optional(),
    /** The downloads that the result names: where Chrome put each, and what the page called it. */
    files: z.array(z.object({ path: z.string(), name: z.string() })).optional(),
    failure: failure.optional(),
  }),
  frame: z.object({ session_id, frame: z.custom<ScreenFrame>() }),
  /** `goal` replaces the session's goal once a password in it has been hidden. */
  progress: z.object({ session_id, step: step.optional(), goal: z.string().optional() }),
  answer: z.object({ session_id, yes: z.boolean(), reply: z.string().optional() }),
  finish_session: z.object({
    session_id,
    status: finalState,
    answer: z.string().optional(),
    error: z.string().optional(),
  }),
  stop_session: ending,
  cancel_session: ending,
  reload: z.object({ browser: name.optional() }),
  shutdown: nothing,
  ping: nothing,
  heartbeat: nothing,
} as const;

type IncomingType = keyof typeof INCOMING;
/** A message after the bridge has checked it. */
export type Incoming<Type extends IncomingType = IncomingType> = {
  [Each in Type]: { type: Each } & Omit<z.output<(typeof INCOMING)[Each]>, 'type'>;
}[Type];
/** A message as a client writes it. */
export type ToBridge = {
  [Each in IncomingType]: { type: Each } & (Each extends 'shutdown' | 'ping' | 'heartbeat'
    ? unknown
    : z.input<(typeof INCOMING)[Each]>);
}[IncomingType];

export type Role = 'extension' | 'cli';
export type DownloadedFile = NonNullable<Incoming<'observation'>['files']>[number];
export type Failure = z.infer<typeof failure>;
export type StepView = z.infer<typeof step>;
export type Progress = Pick<Incoming<'progress'>, 'step' | 'goal'>;
export type Answer = Pick<Incoming<'answer'>, 'yes' | 'reply'>;

export interface Outcome {
  status: FinalStatus;
  answer?: string;
  error?: string;
  /** The code of a `BrowserError`. */
  code?: string;
}

export interface Question {
  kind: 'confirm' | 'handover';
  text: string;
}

export type BridgeErrorCode =
  | 'PARSE_ERROR'
  | 'PROCESSING_ERROR'
  | 'UNKNOWN_TYPE'
  | 'MISSING_GOAL'
  | 'NO_EXTENSION'
  | 'EXTENSION_IN_USE'
  | 'START_AUTOMATION_FAILED'
  | 'NO_SESSION'
  | 'INVALID_ROLE'
  | 'UNAUTHORIZED';

export interface ConnectedExtension {
  browser?: string;
  version?: string;
}

export interface ErrorMessage {
  type: 'error';
  error: string;
  code: BridgeErrorCode;
  /** The type of the message that was refused. */
  request?: string;
  /** Why the extension did not start. */
  failure?: Failure;
}

export type FromBridge =
  | { type: 'status'; status: 'connected'; challenge: string }
  | { type: 'status'; status: 'registered'; role: Role; proof?: string; extensions: ConnectedExtension[] }
  /** `start_automation_sent` is null while the extension has not confirmed. */
  | { type: 'status'; status: 'running'; session_id: string; start_automation_sent: true | null }
  | { type: 'status'; status: 'reloading' | 'shutting_down' }
  | ({ type: 'status'; session_id: string } & Outcome)
  | { type: 'extensions'; extensions: ConnectedExtension[] }
  | ({ type: 'start_automation'; session_id: string; goal: string; from_panel: boolean } & Pick<
      Incoming<'start_session'>,
      'driver' | 'tab_id' | 'allowed_domains'
    >)
  | ({ type: 'question'; session_id: string } & Question)
  | Incoming<'action' | 'abort' | 'observation' | 'frame' | 'progress' | 'reload'>
  | { type: 'pong' | 'heartbeat_ack' }
  | ErrorMessage;

export interface Health {
  status: 'ok';
  connections: number;
  extension_connections: number;
  sessions: number;
  extension_busy: boolean;
  active_session_id: string | null;
}

export const EXTENSION_BUSY =
  'Extension already running a session. Stop the side panel agent or wait for it to complete before starting another.';

/** A message that the bridge will not act on. The sender gets it as an `error`. */
export class Refusal extends Error {
  constructor(
    readonly code: BridgeErrorCode,
    message: string,
    readonly failure?: Failure,
  ) {
    super(message);
  }

  replyTo(request: string | undefined): ErrorMessage {
    return { type: 'error', error: this.message, code: this.code, request, failure: this.failure };
  }
}

export function errorFrom({ code, error, interruption }: Failure): BrowserError {
  const claimed = new BrowserError(code as ErrorCode, error, { interruption });
  return typeof claimed.exitCode === 'number' ? claimed : new BrowserError('FAILED', error);
}

export function isOutcome(message: FromBridge): message is Extract<FromBridge, Outcome> {
  return message.type === 'status' && finalState.safeParse(message.status).success;
}

export function parseIncoming(text: string): Incoming {
  const value = parseJson(text);
  if (value === undefined) throw new Refusal('PARSE_ERROR', 'The message is not JSON.');
  const type = (value as { type?: unknown } | null)?.type;
  if (typeof type !== 'string' || !Object.hasOwn(INCOMING, type)) {
    throw new Refusal('UNKNOWN_TYPE', `Unknown message type. Use one of ${Object.keys(INCOMING).join(', ')}.`);
  }
  const parsed = INCOMING[type as IncomingType].safeParse(value);
  if (parsed.success) return { ...parsed.data, type } as Incoming;
  const [issue] = parsed.error.issues;
  throw new Refusal('PROCESSING_ERROR', `Bad ${type} message: ${issue?.path.join('.')}: ${issue?.message}.`);
}
