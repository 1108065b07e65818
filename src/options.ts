/** Environment variables. In the daemon they are the caller's, never `process.env`. */
export type Env = Record<string, string | undefined>;

/**
 * Names an option in a message, as the library spells it: `options.maxSteps`. The other ways in reword that with
 * `rewordOptions`, so that a user of the command line reads its flag.
 */
export function option(name: string, value?: string | false): string {
  return `\`options.${name}${value === undefined ? '' : `: ${value}`}\``;
}

/** For errors and warnings only: a page's own text may look like an option, and must stay as it is. */
export function rewordOptions(message: string, word: (name: string, value?: string) => string): string {
  return message.replace(/`options\.(\w+)(?:: ([^`\n]*))?`/g, (_, name, value) => word(name, value));
}
