/** 1: the task or action failed. 2: fix the environment or the command line. 3: timeout. */
export type ExitCode = 1 | 2 | 3;

const EXIT_CODES = {
  NO_MATCH: 1,
  AMBIGUOUS_TARGET: 1,
  STALE_REF: 1,
  NOT_OPERABLE: 1,
  NOT_APPLIED: 1,
  OUTCOME_UNKNOWN: 1,
  DIALOG_OPEN: 1,
  NAVIGATION_FAILED: 1,
  SCRIPT_ERROR: 1,
  TAB_CLOSED: 1,
  NOT_ALLOWED: 1,
  NOT_FOUND: 1,
  CANCELLED: 1,
  FAILED: 1,
  INVALID_INPUT: 2,
  ENVIRONMENT: 2,
  BROWSER_LOST: 2,
  UNSUPPORTED: 2,
  NO_MODEL: 2,
  MODEL_UNAVAILABLE: 2,
  TIMEOUT: 3,
} as const satisfies Record<string, ExitCode>;

export type ErrorCode = keyof typeof EXIT_CODES;

export const INTERRUPTIONS = ['TIMEOUT', 'CANCELLED', 'BROWSER_LOST', 'TAB_CLOSED'] as const;
export type Interruption = (typeof INTERRUPTIONS)[number];

/** An error as it crosses a socket, and as the command line prints it in JSON. */
export interface ErrorData {
  error: string;
  code: ErrorCode;
  /** With `OUTCOME_UNKNOWN`: what cut the action short, if anything did. */
  interruption?: Interruption;
}

/** A failure meant for users: the message gives the cause and the way out. */
export class BrowserError extends Error {
  /** A person or a limit ended the work, which for an action under way is a cancellation. */
  declare readonly isStop?: boolean;
  override readonly name = 'BrowserError';
  /** With `OUTCOME_UNKNOWN`: what cut the action short, if anything did. */
  readonly interruption?: Interruption;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & Pick<ErrorData, 'interruption'>,
  ) {
    super(message, options);
    if (options?.interruption) this.interruption = options.interruption;
  }

  static fromJSON({ code, error, interruption }: ErrorData): BrowserError {
    return new BrowserError(code, error, { interruption });
  }

  static from(error: unknown): BrowserError {
    if (error instanceof BrowserError) return error;
    const kind = error instanceof Error ? error.name : '';
    const code = kind === 'AbortError' ? 'CANCELLED' : kind === 'TimeoutError' ? 'TIMEOUT' : 'FAILED';
    return new BrowserError(code, messageOf(error), { cause: error });
  }

  get exitCode(): ExitCode {
    return EXIT_CODES[this.interruption === 'TIMEOUT' ? 'TIMEOUT' : this.code];
  }

  /** Changes the message in place, so that the error keeps its class and its cause. */
  reworded(reword: (message: string) => string): this {
    this.message = reword(this.message);
    return this;
  }

  toJSON(): ErrorData {
    return { error: this.message, code: this.code, ...(this.interruption && { interruption: this.interruption }) };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is BrowserError {
  return error instanceof BrowserError && codes.includes(error.code);
}

/** For `.catch`: gives nothing for an error with one of these codes, and throws any other. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => Promise<undefined> {
  return async (error) => (hasCode(error, ...codes) ? undefined : Promise.reject(error));
}

/** Throws for input that the user has to correct. */
export function refuseInput(message: string): never {
  throw new BrowserError('INVALID_INPUT', message);
}

/** As `hasCode`, but also true if one of these cut an action short after its input. */
export function endedBy(error: unknown, ...codes: Interruption[]): error is BrowserError {
  return error instanceof BrowserError && codes.some((code) => code === (error.interruption ?? error.code));
}

/** What the history and the side panel say of a step whose end nobody saw. */
export const SENT_UNSEEN = 'The run ended before it saw what came of this input. Check before you repeat it.';

/** Input went out, and what the page made of it cannot be told. Whoever gets this must not send it again unasked. */
export function outcomeUnknown(why: string, interruption?: Interruption): BrowserError {
  const message = `${why} The input may have taken effect (outcome unknown): look at the page before you repeat it.`;
  return new BrowserError('OUTCOME_UNKNOWN', message, { interruption });
}

/** What an error means once input may have gone out: a timeout, a cancel or a lost tab leaves the outcome unknown. */
export function afterInput(thrown: unknown): BrowserError {
  const error = BrowserError.from(thrown);
  const interruption = error.isStop ? 'CANCELLED' : INTERRUPTIONS.find((code) => code === error.code);
  return interruption ? outcomeUnknown(error.message, interruption) : error;
}

/** The error for work that `cause` stopped: that cause, unless the work had sent input whose outcome is unknown. */
export function withCause(error: unknown, cause: unknown): BrowserError {
  return hasCode(error, 'OUTCOME_UNKNOWN') ? afterInput(cause) : BrowserError.from(cause);
}
