// The model's tools that are no page actions: memory, data, files and the user's own.
import { refuseInput } from '../../errors.js';
import { proxyTab } from '../../page/proxy.js';
import type { Tab } from '../../page/tab.js';
import { clip, counted, mapStrings } from '../../text.js';
import { z } from '../../zod.js';
import type { Sources } from '../extract/data.js';
import { isZod } from '../extract/schema.js';
import type { JsonSchema, Model, ToolSpec } from '../model/model.js';
import { describeFaults } from '../questions/schema-faults.js';
import type { Conversation } from './conversation.js';
import type { Evidence } from './evidence.js';
import type { Findings } from './findings.js';
import type { CustomTool } from './options.js';
import type { RunState } from './run-state.js';
import { readArguments, terse, toolFor } from './tools.js';

const MAX_EXTRACT_MS = 600_000;
/** `extract` stops by itself before its time is up. The rest is for the model to go on. */
const EXTRACT_SHARE_OF_TIME = 0.8;

export interface ToolContext {
  run: RunState;
  model: Model;
  findings: Findings;
  evidence: Evidence;
  conversation: Conversation;
}

export interface ToolResult {
  told: string;
  /** What came from outside, and so is marked as untrusted. */
  data?: string;
}

export interface OwnTool extends ToolSpec {
  /** It only keeps what the model already knows, so `done` may follow it in the same reply. */
  onlyKeeps?: boolean;
  /** Checks the arguments. `subject` describes the call in the run's steps. */
  prepare(args: Record<string, unknown>): { subject: string; run(): Promise<ToolResult> };
}

function define<Schema extends z.ZodObject>(
  name: string,
  hint: string,
  schema: Schema,
  prepare: (args: z.infer<Schema>) => ReturnType<OwnTool['prepare']>,
): OwnTool {
  return { ...toolFor(name, schema, { hint }), prepare: (args) => prepare(readArguments(name, args, schema)) };
}

/** One page of a long text. */
export function partOf(text: string, offset: number, length: number): Required<ToolResult> {
  const end = offset + length;
  const told = end < text.length ? `This is part of ${text.length} characters. Go on with offset ${end}.` : '';
  return { told, data: text.slice(offset, end).toWellFormed() || '(No text.)' };
}

/** The addresses of the refs in a model's data. A view shows no link's address, so the model gives its ref. */
export async function sourcesFor(data: unknown, { run, evidence }: ToolContext): Promise<Sources> {
  const refs = new Set<string>();
  mapStrings(data, (text) => String(refs.add(/^ref:(e\d+)$/.exec(text)?.[1] ?? '')));
  refs.delete('');
  const urls = new Map<string, string>();
  for (const ref of refs) {
    const { url } = (await run.perform({ action: 'inspect', target: ref }, { patienceMs: 0 })).data;
    urls.set(ref, url ?? refuseInput(`${ref} has no address.`));
    evidence.add(url ?? '');
  }
  return { urls, has: (address) => evidence.has(address) };
}

/** Checks rows and saves them. Rows that cannot be written end the run, since the model can do nothing about it. */
export async function saveRows(rows: unknown[], sources: Sources, { run, findings }: ToolContext): Promise<string> {
  const checked = (await findings.shape?.checkRows(rows, sources)) ?? [];
  return findings
    .save(run.redactor.redactData(checked), run.redactor.redact(run.url))
    .catch((error) => run.fail(error));
}

function noteTool({ findings, evidence }: ToolContext): OwnTool {
  const tool = define(
    'note',
    'Keep a fact for the whole run',
    z.object({ text: z.string().trim().min(1) }),
    ({ text }) => ({
      subject: text,
      async run() {
        findings.note(text);
        evidence.addDerived(text);
        return { told: 'Noted.' };
      },
    }),
  );
  return { ...tool, onlyKeeps: true };
}

function rowsTool(context: ToolContext, row: JsonSchema): OwnTool {
  let wasSentBack = false;
  const tool = define(
    'rows',
    'Save rows of the data as you find them',
    z.object({ rows: z.array(z.unknown()) }),
    ({ rows }) => ({
      subject: counted(rows.length, 'row'),
      async run() {
        const sources = await sourcesFor(rows, context);
        const unseen = wasSentBack ? [] : context.evidence.unseenIn('', rows);
        wasSentBack ||= unseen.length > 0;
        if (unseen.length > 0)
          refuseInput(`Not saved: no page showed ${unseen.join(', ')}. Check the rows, and send them again.`);
        return { told: await saveRows(rows, sources, context) };
      },
    }),
  );
  const parameters = { ...tool.parameters, properties: { rows: { type: 'array', items: terse(row) } } };
  return { ...tool, parameters, onlyKeeps: true };
}

/** The run's own tab and model, so that its permissions, its confirmations and its tallies hold for `extract` too. */
function lentBy({ run, model }: ToolContext): { tab: Tab; model: Model } {
  const perform: Tab['perform'] = (action, call) =>
    // Scrolling is not worth a question, but the click that turns the page is.
    run.perform(action, { ...call, confirmed: action.action !== 'click' });
  return {
    tab: proxyTab(run.tab, { perform }),
    model: { name: model.name, complete: (request) => run.complete(model, request) },
  };
}

function extractTool(context: ToolContext): OwnTool {
  const { run, findings, evidence } = context;
  const row = findings.shape?.row;
  const hint = `Get data from the whole page, and from the next pages of a list${row ? ', and save it as rows' : ''}`;
  const schema = z.object({ what: z.string().trim().min(1), pages: z.int().positive().optional() });
  return define('extract', hint, schema, ({ what, pages: maxPages }) => ({
    subject: what,
    async run() {
      const { extract } = await import('../extract/extract.js');
      const { tab, model } = lentBy(context);
      const timeoutMs = Math.min(MAX_EXTRACT_MS, run.leftMs * EXTRACT_SHARE_OF_TIME);
      const shape = row && { schema: { type: 'array', items: { ...row, $defs: undefined }, $defs: row.$defs } };
      const { data, pages, stoppedEarly } = await extract(tab, what, {
        ...shape,
        model,
        maxPages,
        timeoutMs,
        signal: run.signal,
      });
      const read = `Read ${counted(pages, 'page')}.${stoppedEarly ? ' There may be more.' : ''}`;
      evidence.add(JSON.stringify(data));
      if (!row) return { told: read, data: clip(JSON.stringify(data), context.conversation.readCharacters) };
      const rows = data as unknown[];
      const saved = await saveRows(rows, { urls: new Map(), has: () => true }, context);
      return {
        told: `${read} ${saved}`,
        data: clip(`First and last: ${JSON.stringify([rows[0], rows.at(-1)])}`, 1000),
      };
    },
  }));
}

function readTool(context: ToolContext, readFile: (path: string) => Promise<string>): OwnTool {
  const { run } = context;
  const schema = z.object({ file: z.string().min(1), offset: z.int().nonnegative().optional() });
  return define('read', 'Read a downloaded text file', schema, ({ file, offset = 0 }) => ({
    subject: file,
    async run() {
      const downloads = run.steps.flatMap(({ effects }) => effects.downloads ?? []);
      const path = downloads.findLast((each) => each === file || each.split(/[\\/]/).at(-1) === file);
      if (!path)
        refuseInput(`Only a file that this run downloaded can be read: ${downloads.join(', ') || 'none yet'}.`);
      return partOf(run.redactor.hideSecrets(await readFile(path)), offset, context.conversation.readCharacters);
    },
  }));
}

function customTool(context: ToolContext, tool: CustomTool): OwnTool {
  const { name, description, parameters = { type: 'object', properties: {} } } = tool;
  const { $schema: _, ...offered } = isZod(parameters) ? z.toJSONSchema(parameters, { io: 'input' }) : parameters;
  const schema = isZod(parameters) ? parameters : z.fromJSONSchema(offered);
  const prepare: OwnTool['prepare'] = (args) => {
    const { data, error } = schema.safeParse(args);
    if (error) refuseInput(`The arguments of ${name} are wrong.\n${describeFaults(error)}`);
    return {
      subject: JSON.stringify(args),
      async run() {
        const result = await tool.execute(data as never, { signal: context.run.signal });
        const text = typeof result === 'string' ? result : JSON.stringify(result);
        return {
          told: text ? '' : 'Done.',
          data: text && clip(context.run.redactor.hideSecrets(text), context.conversation.readCharacters),
        };
      },
    };
  };
  return { name, description, parameters: { properties: {}, ...offered }, prepare };
}

/** `isSmall` is for a model whose window has no room for the tools that long jobs need. */
export function ownTools(context: ToolContext, isSmall: boolean): OwnTool[] {
  const { readDownload, tools = [] } = context.run.options;
  const row = context.findings.shape?.row;
  return [
    noteTool(context),
    row && rowsTool(context, row),
    !isSmall && extractTool(context),
    !isSmall && readDownload && readTool(context, readDownload),
    ...tools.map((tool) => customTool(context, tool)),
  ].filter((tool) => typeof tool === 'object');
}
