/** The start of the text, without half a character at the cut. */
function startOf(text: string, length: number): string {
  return text
    .slice(0, length)
    .toWellFormed()
    .replace(/\uFFFD$/, '');
}

/** For content: the text, or its start with a mark that says how much is missing. */
export function clip(text: string, limit: number): string {
  return text.length > limit ? `${startOf(text, limit)}… [${text.length - limit} more characters]` : text;
}

/** For names and labels: the text in no more than this length, ellipsis included. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${startOf(text, length - 1).trimEnd()}…` : text;
}

/** Such as `1 cookie` or `2 cookies`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `record-video` gives `recordVideo`. */
export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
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

/** Gives nothing for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Such as `40 ms`, `1.5 s`, `2 min 5 s` or `1 h 10 min`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
