// A slip in a file's name must not cost the user what is in that file.
import { readFileSync, statSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { refuseInput } from '../errors.js';
import { option } from '../options.js';
import { counted, isRecord, parseJson } from '../text.js';

const MAX_COMPARED_BYTES = 100_000_000;

/** The kinds of file that we write and that their first bytes tell apart, read as Latin-1. */
const OPENINGS: Record<string, RegExp> = {
  'an image': /^(?:\x89PNG|\xff\xd8\xff)/,
  'a PDF': /^%PDF-/,
  "a session's report": /^<!doctype html>.*?"Content-Security-Policy" content="default-src 'none'/s,
  'a test report': /^<\?xml[^>]*>\s*<testsuite/,
  'a snapshot': /^(?!\{")[^\n]* \| (?:\w+:\/\/|about:|data:)[^\n]*\n/,
};

interface Contents {
  /** Absent if it is nothing that we write. */
  kind?: string;
  /** The names of its records' fields. */
  fields: string[];
  /** How many records, or for a login, cookies and sites. */
  count: number;
}

function recordsIn(text: string, file: string): unknown[] | undefined {
  const json = parseJson(text);
  if (json !== undefined) return Array.isArray(json) ? json : [json];
  try {
    if (text.startsWith('{'))
      return text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    const rows: unknown[] = parse(text, { columns: true, bom: true });
    return /\.csv$/i.test(file) || (rows.length > 0 && /^[^\n]*,/.test(text)) ? rows : undefined;
  } catch {
    return undefined;
  }
}

function contentsOf(bytes: Buffer, file: string): Contents {
  const start = bytes.toString('latin1', 0, 4096);
  const known = Object.keys(OPENINGS).find((kind) => OPENINGS[kind]?.test(start));
  const records = known ? undefined : recordsIn(bytes.toString(), file);
  if (!records) return { kind: known, fields: [], count: 1 };
  const [first] = records;
  if (isRecord(first) && Array.isArray(first.cookies) && Array.isArray(first.origins)) {
    return { kind: 'a login', fields: [], count: first.cookies.length + first.origins.length };
  }
  const fields = isRecord(first) ? Object.keys(first) : [];
  const isResults = ['row', 'status', 'success'].every((field) => fields.includes(field));
  return { kind: isResults ? 'results' : 'data', fields: isResults ? [] : fields, count: records.length };
}

function lossFrom(old: Contents, next: Contents): string | undefined {
  if (old.kind === 'results' && next.count < old.count && (next.kind === old.kind || next.count === 0)) {
    return `holds ${counted(old.count, 'result')}, and would be left with ${next.count}`;
  }
  if (old.kind === 'data' && old.count === 0) return undefined;
  if (!old.kind || old.kind !== next.kind) return `holds ${old.kind ?? 'something else'}`;
  if (next.count === 0 && old.count > 0) return `holds ${old.kind}, and the new content is empty`;
  const kept = old.fields.filter((field) => next.fields.includes(field));
  return kept.length < old.fields.length / 2 ? 'holds data with other fields' : undefined;
}

export function refuseToReplace(file: string, cause: string): never {
  refuseInput(`${file} ${cause}, so it was left as it is. Name another file, or add ${option('force')} to replace it.`);
}

/** Throws unless the file is missing, empty, or an earlier output of the same kind that the new one can stand for. */
export function checkReplaceable(file: string, content: Uint8Array | string): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (!size) return;
  if (size > MAX_COMPARED_BYTES) refuseToReplace(file, 'is too large to compare');
  const [old, next] = [readFileSync(file), Buffer.from(content)];
  if (old.equals(next) || !old.toString('latin1').trim()) return;
  const loss = lossFrom(contentsOf(old, file), contentsOf(next, file));
  if (loss) refuseToReplace(file, loss);
}
