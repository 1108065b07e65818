import { Args, type Config, type Interfaces } from '@oclif/core';
import {
  type Action,
  type ActionDefinition,
  type ActionName,
  addActions,
  definitionOf,
  parseAction,
} from '../page/actions.js';
import { type ActionResult, renderResult } from '../page/results.js';
import { resolveActionPaths } from '../system/action-paths.js';
import { writeOutputFile } from '../system/files.js';
import { commandLineOf, type InputChoices, inputOf, valuesOf } from './action-input.js';
import { examplesOf, type Reply, type Values } from './base-command.js';
import { withFlagNames } from './flag-names.js';
import { PageCommand, type PageFlags, type SharedPage } from './page-command.js';

/** A command's parsed arguments and flags together. */
export type Given = PageFlags & Values;

export interface CommandChoices extends InputChoices {
  /** In place of the action's own. */
  description?: string;
  /** What follows the command's name in each example, in place of the action's own. */
  examples?: string[];
  /** Arguments before the action's own. */
  args?: Interfaces.ArgInput;
  /** Flags beside the action's own, or in their place. */
  flags?: Interfaces.FlagInput;
  /** The key under which `--json` gives the result's data. Without one, the data's own fields are given. */
  dataKey?: string;
}

/** Performs one action of the table on the shared tab. Make one with `actionCommand`. */
export class ActionCommand<Name extends ActionName> extends PageCommand {
  // oclif stops collecting inherited flags at a class with no static member of its own.
  static override baseFlags = PageCommand.baseFlags;

  protected readonly action!: Name;
  protected readonly choices!: CommandChoices;

  override async check(): Promise<void> {
    const given = await this.given();
    parseAction({ ...this.fields(given), action: this.action });
  }

  override async run(): Promise<Reply> {
    const given = await this.given();
    const action = resolveActionPaths(parseAction({ ...this.fields(given), action: this.action }), this.caller.cwd);
    // A `page` argument stands for `--tab`.
    return this.withPage(given.page ? { ...given, tab: String(given.page) } : given, async (page) => {
      const result = await page.tab.perform(action as Action<Name> & { action: Name }, page.call);
      return this.reply(result as ActionResult<Name>, given, page);
    });
  }

  /** The action's fields. */
  protected fields(given: Given): Values {
    return valuesOf(this.action, given, this.choices);
  }

  protected async reply(result: ActionResult<Name>, _given: Given, _page: SharedPage): Promise<Reply> {
    const { message, effects, url, data } = result;
    const { dataKey } = this.choices;
    effects.partial &&= withFlagNames(effects.partial);
    const { changesPage, givesValue } = definitionOf(this.action);
    // The message of an action that only reads repeats its data.
    const said = !givesValue && (data === undefined || changesPage) ? { message } : {};
    const details = dataKey ? { [dataKey]: data } : (data as object | undefined);
    const aside = givesValue && !this.jsonEnabled() && renderResult({ message: '', effects });
    if (aside) this.logToStderr(aside);
    return { text: givesValue ? message : renderResult(result), json: { ...said, ...details, ...effects, url } };
  }

  /** Writes the file that `--output` names, and gives its path. */
  protected writeOutput({ output, force }: Given, content: Uint8Array | string): Promise<string> {
    return writeOutputFile(String(output), this.caller.cwd, content, { force: Boolean(force) });
  }

  protected async given(): Promise<Given> {
    const { args, flags } = await this.parse();
    return { ...flags, ...args };
  }
}

export type ActionCommandClass<Name extends ActionName> = Omit<typeof ActionCommand, 'prototype'> &
  (new (
    argv: string[],
    config: Config,
  ) => ActionCommand<Name>);

/** The command for an action, with arguments, flags and help from its definition. A plugin gives `{ name: definition }`. */
export function actionCommand<Name extends ActionName>(
  given: Name | Record<string, ActionDefinition>,
  choices: CommandChoices = {},
): ActionCommandClass<Name> {
  const action = (typeof given === 'string' ? given : addActions(given)[0]) as Name;
  const { description, examples = [] } = definitionOf(action);
  const { args, flags } = inputOf(action, choices);
  return class extends ActionCommand<Name> {
    static override summary = choices.description ?? description;
    static override examples = examplesOf(...(choices.examples ?? examples.map((each) => commandLineOf(action, each))));
    static override args = { ...choices.args, ...args };
    static override flags = { ...flags, ...choices.flags };
    protected override readonly action = action;
    protected override readonly choices = choices;
  };
}

export const pageArg = {
  page: Args.string({ description: 'A page id, or a prefix of one (default: the current page)' }),
};
