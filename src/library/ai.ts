import { resolve } from 'node:path';
import type { z } from 'zod';
import { type ActResult, act as actOn } from '../agent/act/act.js';
import { fileCache } from '../agent/act/cache-files.js';
import { type ExtractResult, extract as extractFrom } from '../agent/extract/extract.js';
import type { AgentOptions } from '../agent/loop/options.js';
import { findModel } from '../agent/model/client.js';
import type { Effort, Model } from '../agent/model/model.js';
import { type ObserveResult, observe as observeIn } from '../agent/observe/observe.js';
import type { AiOptions } from '../agent/questions/session.js';
import type { Tab } from '../page/tab.js';
import { resolveInputFiles, resolveUpload } from '../system/files.js';
import { readSettings } from '../system/settings.js';

export type { ActResult, ActStep } from '../agent/act/act.js';
export type { ExtractResult } from '../agent/extract/extract.js';
export type { ObservedElement, ObserveResult } from '../agent/observe/observe.js';

export interface AskOptions
  extends Pick<AiOptions, 'secrets' | 'allowedDomains' | 'signal' | 'timeoutMs' | 'onNotice'> {
  /** A model's name, or a model of your own. The default follows the environment, as on the command line. */
  model?: string | Model;
  /** How hard a named model thinks. */
  effort?: Effort;
}

export interface ActOptions extends AskOptions, Pick<AgentOptions, 'confirm' | 'person'> {
  /** Sites besides the open one that private text and secrets may go to. */
  sites?: string[];
  /** The files that the model may upload. */
  files?: string[];
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** The state folder, which holds the cache. */
  home?: string;
}

export interface ObserveOptions extends AskOptions {
  /** Only inside this target. */
  scope?: string;
}

export interface ExtractOptions<Schema = unknown> extends ObserveOptions {
  /** A zod schema, fields and their types, or a JSON Schema. Without one, the model names the fields. */
  schema?: Schema;
  /** Give a list of records, whatever the instruction says. A zod schema decides that itself. */
  list?: boolean;
  maxPages?: number;
}

function withModel<Options extends AskOptions>(options: Options): Omit<Options, 'model' | 'effort'> & AiOptions {
  const { model, effort, ...rest } = options;
  return { ...rest, model: typeof model === 'object' ? model : findModel(model, process.env, effort) };
}

/** Does one thing on the page. A literal instruction needs no model. */
export async function act(tab: Tab, instruction: string, options: ActOptions = {}): Promise<ActResult> {
  const { files = [], cache = true, home = readSettings(process.env, process.cwd()).home, onNotice } = options;
  const resolveFile = (path: string): string => resolveUpload(path, process.cwd());
  return actOn(tab, instruction, {
    ...withModel(options),
    files: resolveInputFiles(files, process.cwd()),
    resolveFile,
    cache: cache ? fileCache(resolve(home), onNotice) : undefined,
  });
}

/** Gets data from the page. With a zod schema, `data` has the type that it infers. */
export function extract<Schema = undefined>(
  tab: Tab,
  instruction: string,
  options: ExtractOptions<Schema> = {},
): Promise<ExtractResult<Schema extends z.ZodType ? z.output<Schema> : unknown>> {
  return extractFrom(tab, instruction, withModel(options)) as Promise<ExtractResult<never>>;
}

/** Lists the elements that fit a description. */
export function observe(tab: Tab, query: string, options: ObserveOptions = {}): Promise<ObserveResult> {
  return observeIn(tab, query, withModel(options));
}
