import { BrowserError, refuseInput } from '../../errors.js';
import { option } from '../../options.js';
import type { Tab } from '../../page/tab.js';
import { keyOf, textOf } from '../../page/view-lines.js';
import { counted, isRecord } from '../../text.js';
import { checkWords } from '../loop/plan.js';
import type { RunState } from '../loop/run-state.js';
import type { JsonSchema } from '../model/model.js';
import { askEach, Sheet } from '../questions/chunks.js';
import { lookUp } from '../questions/page-text.js';
import { type AiOptions, type AiResult, inSession, requireModel } from '../questions/session.js';
import * as values from './data.js';
import { type Gathered, gather } from './gather.js';
import { addedLines, turnPage } from './paging.js';
import { askAboutChunk, askForFields, askToChoose, askToReconcile, type Finding, fieldsOf } from './questions.js';
import { isZod, type Shape, shapeOf } from './schema.js';
import { parseWithZod } from './typed.js';

const EXTRACT_TIMEOUT_MS = 60_000;
export const DEFAULT_MAX_PAGES = 20;

export interface ExtractOptions extends AiOptions {
  /** Fields and their types, a JSON Schema, or a zod schema. Without one, the model names the fields. */
  schema?: unknown;
  /** Give a list of what the schema describes, whatever the instruction says. A zod schema decides that itself. */
  list?: boolean;
  /** Read only inside this target. */
  scope?: string;
  /** The most pages to read, and the most times that one page may grow as it is scrolled. */
  maxPages?: number;
}

export interface ExtractResult<Data = unknown> extends AiResult {
  data: Data;
  /** False if there may be more than `data` holds; `stoppedEarly` then says why. */
  complete: boolean;
  stoppedEarly?: string;
  pages: number;
}

/** Throws what can be known to be wrong before a browser starts. */
export function planExtract(instruction: string, options: ExtractOptions): Shape {
  checkWords(instruction, 'instruction', 'Extract the product information');
  const { schema, list = false, maxPages = DEFAULT_MAX_PAGES } = options;
  if (!Number.isInteger(maxPages) || maxPages < 1) refuseInput(`maxPages is ${maxPages}. Give a whole number from 1.`);
  const shape = shapeOf(schema, list && !isZod(schema));
  requireModel(options, 'extract');
  return shape;
}

class Extraction {
  private readonly findings: Finding[] = [];
  private readonly urls = new Map<string, string>();
  /** Each page that was read, with the address that it had. */
  private readonly pages: (Gathered & { url: string })[] = [];
  private stoppedEarly?: string;

  constructor(
    private readonly run: RunState,
    private readonly shape: Shape,
    private readonly options: ExtractOptions & { timeoutMs: number },
  ) {}

  async result(): Promise<Omit<ExtractResult, keyof AiResult>> {
    const lastStop = await this.readPages();
    const stoppedEarly = this.run.redactor.redact([this.stoppedEarly, lastStop].filter(Boolean).join(' ')) || undefined;
    return { data: await this.data(), complete: !stoppedEarly, stoppedEarly, pages: this.pages.length };
  }

  /** Gives the reason for stopping before the last page. */
  private async readPages(): Promise<string | undefined> {
    const { run, urls, pages } = this;
    const { scope, timeoutMs, maxPages = DEFAULT_MAX_PAGES } = this.options;
    const endsAt = run.startedAt + timeoutMs;
    const seen = new Set<string>();
    for (;;) {
      const startedAt = Date.now();
      const page = await gather(run, { scope, urls, maxLoads: maxPages, stopAt: (startedAt + endsAt) / 2 });
      const text = page.lines.map(keyOf).join('\n');
      if (seen.has(text)) return 'The control for the next page led to a page that had been read already.';
      seen.add(text);
      this.stoppedEarly ??= page.shortfall;
      const found = await this.findIn(page);
      this.findings.push(...found);
      pages.push({ ...page, url: run.url });

      const ref = /e\d+/.exec(found.findLast(({ next }) => next)?.next ?? '')?.[0];
      const control = ref && this.hasList ? await lookUp(run, ref) : undefined;
      // On the last page it is gone or disabled.
      if (!control?.enabled) return undefined;
      if (pages.length >= maxPages)
        return `There is more after ${counted(maxPages, 'page')}. Allow more with ${option('maxPages')}.`;
      // What has been read would be lost if the time ran out on the next page.
      if (endsAt - Date.now() < 1.5 * (Date.now() - startedAt)) {
        return `There is more after ${counted(pages.length, 'page')}, but no time for it. Give it longer with ${option('timeoutMs')}.`;
      }
      const refusal = await turnPage(run, control);
      if (refusal) return refusal;
    }
  }

  private async findIn(page: Gathered): Promise<Finding[]> {
    const { run, shape, findings } = this;
    const sheet = new Sheet(page.header, page.lines);
    const previous = this.pages.at(-1);
    const added = previous && addedLines(previous.lines, page.lines);
    const ranges = added?.flatMap((part) => sheet.chunks(part)) ?? sheet.chunks();
    let fields = shape.free ? fieldsOf(findings) : [];
    if (shape.free && fields.length === 0 && ranges.length > 1) fields = await askForFields(run, shape, page);
    const earlier = values.countItems(values.combine(this.parts, () => {}));
    const notes = [
      ...(fields.length > 0 ? [`Use these field names: ${JSON.stringify(fields)}`] : []),
      ...(previous ? [`Earlier pages gave ${counted(earlier, 'item')}.`] : []),
    ];
    return askEach(ranges, (range) => askAboutChunk(run, shape, { sheet, range, notes }));
  }

  private get parts(): unknown[] {
    return this.findings.map(({ data }) => data).filter((data) => !values.isEmpty(data));
  }

  /** Whether the result is a list. Where the instruction decides, several records from one chunk make it one. */
  private get isList(): boolean {
    if (!this.shape.either) return this.shape.schema.type === 'array';
    const filled = this.findings.filter(({ data }) => !values.isEmpty(data));
    return (filled.length > 0 ? filled : this.findings).some(({ list, data }) => list || values.countItems(data) > 1);
  }

  private get hasList(): boolean {
    return this.isList || (!this.shape.either && this.parts.some((part) => values.countItems(part) > 0));
  }

  private async list(): Promise<unknown[]> {
    const items = this.parts.flat();
    const limit = Math.max(...this.findings.map((finding) => finding.limit ?? 0));
    return limit > 0 && items.length > limit && this.parts.length > 1 ? askToChoose(this.run, items, limit) : items;
  }

  private async record(schema: JsonSchema): Promise<unknown> {
    const parts = this.shape.either ? this.parts.flat() : this.parts;
    if (parts.length === 0) {
      const message = 'the data was not found on the page. Check the page, or describe the data another way.';
      throw new BrowserError('NOT_FOUND', [message, this.stoppedEarly].filter(Boolean).join(' '));
    }
    let disagree = false;
    const combined = values.combine(parts, () => {
      disagree = true;
    });
    if (!disagree) return combined;
    const agreed = await askToReconcile(this.run, schema, parts.map(values.withoutLists));
    return values.combine([values.onlyLists(combined), values.withoutLists(agreed)], () => {});
  }

  private sources(): values.Sources {
    const { urls, pages } = this;
    const addresses = new Set([...urls.values(), ...pages.map(({ url }) => url)]);
    const text = pages.flatMap(({ lines }) => lines.map(textOf)).join('\n');
    return { urls, has: (address) => addresses.has(address) || text.includes(address) };
  }

  private async data(): Promise<unknown> {
    const { shape, isList } = this;
    const { items, $defs } = shape.schema;
    const schema = shape.either && !isList && isRecord(items) ? { ...items, $defs } : shape.schema;
    const found = isList ? await this.list() : await this.record(schema);
    const data = this.run.redactor.redactData(values.complete(found, schema, this.sources()));
    const given = this.options.schema;
    if (isZod(given)) return parseWithZod(given, schema, data);
    values.checkAgainst(schema, data);
    return data;
  }
}

/** Data from the whole of the page, and from the pages after it if it is a list. */
export async function extract(tab: Tab, instruction: string, options: ExtractOptions = {}): Promise<ExtractResult> {
  const shape = planExtract(instruction, options);
  const job = { ...options, instruction, timeoutMs: options.timeoutMs ?? EXTRACT_TIMEOUT_MS };
  return inSession(tab, job, 'Error extracting data', (run) => new Extraction(run, shape, job).result());
}
