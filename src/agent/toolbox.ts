import { refuseInput } from '../errors.js';
import type { Permissions } from '../guard/permissions.js';
import type { ActionDefinition } from '../page/actions.js';
import { type Action, type ActionName, definitionOf, isActionName, listActions, parseAction } from '../page/actions.js';
import { estimateTokens } from '../page/render.js';
import { renderResult } from '../page/results.js';
import { clip } from '../text.js';
import { asPageData } from './loop/page-data.js';
import { isGranted, tidy, toolFor } from './loop/tools.js';
import type { ToolSpec } from './model/model.js';

const isBlank = (value: unknown): boolean => (Array.isArray(value) ? value.length === 0 : !value);

/** The actions as tools for a model that another program runs, such as an MCP client. */
export class Toolbox {
  /** `groups` are the optional groups of tools to offer too. */
  constructor(
    readonly permissions: Permissions,
    private readonly groups: string[] = [],
  ) {
    const known = new Set(
      listActions().flatMap(([, { mcp }]) => [mcp?.group ?? [], Object.keys(mcp?.moreFields ?? {})].flat()),
    );
    const odd = groups.find((group) => !known.has(group));
    if (odd !== undefined)
      refuseInput(`There is no group of tools named ${clip(odd, 50)}. Use: ${[...known].join(', ')}.`);
  }

  private offerOf(name: unknown): ActionDefinition['mcp'] {
    const offer = isActionName(name) ? definitionOf(name).mcp : undefined;
    if (!offer || (offer.group && !this.groups.includes(offer.group))) return undefined;
    return { ...offer, fields: [...offer.fields, ...this.groups.flatMap((group) => offer.moreFields?.[group] ?? [])] };
  }

  /** The tools that the permissions allow. */
  list(): (ToolSpec & { readOnly: boolean })[] {
    const [paths, names] = [Object.keys(this.permissions.files ?? {}), Object.keys(this.permissions.secrets ?? {})];
    const granted: Partial<Record<ActionName, string | false>> = {
      upload: paths.length > 0 && `Allowed: ${paths.join(', ')}`,
      type: names.length > 0 && `Secrets, filled in as you type them: ${names.map((name) => `{{${name}}}`).join(', ')}`,
    };
    return listActions().flatMap(([name, action]) => {
      const { schema, description, changesPage } = action;
      const mcp = this.offerOf(name);
      if (!mcp || !isGranted(action, this.permissions)) return [];
      const hint = [description, mcp.hint, granted[name]].filter(Boolean).join('. ');
      return { ...toolFor(name, schema, { fields: mcp.fields, hint }), readOnly: !changesPage };
    });
  }

  /** The action that a call asks for. Throws what the model should be told. */
  read(name: unknown, given: Record<string, unknown>): Action {
    const fields = this.offerOf(name)?.fields;
    if (!fields) refuseInput(`There is no action named ${clip(String(name), 50)}.`);
    // A strict client fills in every field that a batch lists, including those of the other tools.
    const meant = Object.entries(given).filter(([field, value]) => fields.includes(field) || !isBlank(value));
    const args = tidy(Object.fromEntries(meant), definitionOf(name as ActionName).schema);
    const extra = Object.keys(args).find((field) => !fields.includes(field));
    if (extra) refuseInput(`${name} has no argument ${clip(extra, 50)}. It takes: ${fields.join(', ') || 'none'}.`);
    return parseAction({ ...args, action: name });
  }

  /** A result in the words that the model reads. */
  static readonly render = renderResult;
  /** Marks text as coming from a page, and so as no instruction. */
  static readonly quote = asPageData;
  static readonly countTokens = estimateTokens;
}
