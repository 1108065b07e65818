/** The text, or its start with a mark that says how much is missing. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit).toWellFormed()}… [${text.length - limit} more characters]`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A copy of plain data with each string changed. An action keeps its name. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    key === 'action' && typeof item === 'string' ? item : mapStrings(item, change),
  ]);
  return Object.fromEntries(entries);
}

/** Marks text as coming from a page, in a way that the page cannot undo. */
export function asPageData(text: string): string {
  return `<page>\n${text.replace(/<(?=\s*\/?\s*page\b)/gi, '‹')}\n</page>`;
}
