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

/** An error as it crosses a socket, and as the command line prints it in JSON. */
export interface ErrorData {
  error: string;
  code: ErrorCode;
}

/** A failure meant for users: the message gives the cause and the way out. */
export class BrowserError extends Error {
  override readonly name = 'BrowserError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  static from(error: unknown): BrowserError {
    if (error instanceof BrowserError) return error;
    const kind = error instanceof Error ? error.name : '';
    const code = kind === 'AbortError' ? 'CANCELLED' : kind === 'TimeoutError' ? 'TIMEOUT' : 'FAILED';
    return new BrowserError(code, messageOf(error), { cause: error });
  }

  get exitCode(): ExitCode {
    return EXIT_CODES[this.code];
  }

  /** Changes the message in place, so that the error keeps its class and its cause. */
  reworded(reword: (message: string) => string): this {
    this.message = reword(this.message);
    return this;
  }

  toJSON(): ErrorData {
    return { error: this.message, code: this.code };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is BrowserError {
  return error instanceof BrowserError && codes.includes(error.code);
}

/** Throws for input that the user has to correct. */
export function refuseInput(message: string): never {
  throw new BrowserError('INVALID_INPUT', message);
}
