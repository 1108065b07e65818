import { Args, Flags } from '@oclif/core';
import { type ActOptions, act, namesFit, namesIn, planAct } from '../../agent/act/act.js';
import { fileCache } from '../../agent/act/cache-files.js';
import { preloadModelClient } from '../../agent/model/client.js';
import { AiCommand, aiFlags, onPage } from '../../cli/ai-command.js';
import { personAtTerminal } from '../../cli/ask.js';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import type { PageFlags } from '../../cli/page-command.js';
import { readPermissions } from '../../cli/permissions.js';
import { saveScreenshot, withScreenshot } from '../../cli/screenshots.js';
import { renderResult } from '../../page/results.js';
import { resolveUpload } from '../../system/files.js';

const repeatable = { multiple: true, multipleNonGreedy: true } as const;

export default class Act extends AiCommand {
  static override summary = 'Do one thing on the page, described in plain words';
  static override description =
    'A literal instruction needs no model. Any other is put to the model, and what it chose is cached.';
  static override examples = examplesOf(
    '"Click the login button"',
    '"Add the cheapest mug to the cart"',
    '"Fill Password with {{SHOP_PASSWORD}}" --secret SHOP_PASSWORD --site shop.example',
  );
  static override args = { instruction: Args.string({ description: 'What to do', required: true }) };
  static override flags = {
    ...aiFlags,
    site: Flags.string({
      description: 'Another site that private text may go to, and where secrets may be typed',
      helpValue: 'URL',
      ...repeatable,
    }),
    file: Flags.string({ description: 'A file that the model may upload', helpValue: 'FILE', ...repeatable }),
    confirm: Flags.boolean({ description: 'Ask before each action that changes the page' }),
    cache: Flags.boolean({ description: 'Reuse and keep what the model chose', allowNo: true, default: true }),
  };

  protected override async mayAsk(): Promise<boolean> {
    const { instruction, options, flags } = await this.request();
    const { model, steps } = planAct(instruction, options);
    const [first, ...later] = steps;
    // Only the caller's process can ask at the terminal.
    if (flags.confirm) return true;
    if (!model) return false;
    // What a later step names cannot be looked for yet.
    if (!first || later.some((step) => namesIn(step).length > 0)) return true;
    return this.withPage(flags, async ({ tab, call }) => {
      return !(await namesFit(first, (inspect) => tab.perform(inspect, { ...call, patienceMs: 0 })));
    });
  }

  override async check(): Promise<void> {
    const { instruction, options } = await this.request();
    planAct(instruction, options);
  }

  override async run(): Promise<Reply> {
    const { instruction, options, flags } = await this.request();
    if (planAct(instruction, options).steps.length === 0) preloadModelClient(options.model);
    return this.withPage(flags, async (page) => {
      const result = await act(page.tab, instruction, { ...options, ...onPage(page) });
      const { effects, url, usage } = result;
      const message = `Successfully performed action: ${result.instruction}`;
      // The last step's effects are given once, beside the message.
      const steps = result.steps.map((step, index, all) => ({
        ...step,
        effects: index < all.length - 1 ? step.effects : undefined,
      }));
      const text = result.steps.map(renderResult).join('\n');
      const reply = { text, json: { message, steps, ...effects, url, usage } };
      if (!result.showsSecret || this.caller.bin !== 'browser')
        return withScreenshot(this.caller, page, reply, message);
      const screenshotError = 'The page shows a password or secret.';
      return { text: `${text}\nNo screenshot: ${screenshotError}`, json: { ...reply.json, screenshotError } };
    });
  }

  private async request(): Promise<{
    instruction: string;
    options: ActOptions;
    flags: PageFlags & { confirm?: boolean };
  }> {
    const { args, flags } = await this.parse(Act);
    const resolveFile = (path: string): string => resolveUpload(path, this.caller.cwd);
    const options: ActOptions = {
      ...this.aiOptions(flags),
      sites: flags.site,
      confirm: flags.confirm,
      person: this.caller.stdin.isTTY && !this.inDaemon ? personAtTerminal(this.caller) : undefined,
      files: readPermissions(flags, this.caller).files,
      resolveFile,
      cache: flags.cache ? fileCache(this.settings.home, (text) => this.warn(text)) : undefined,
      saveScreenshot: (image) => saveScreenshot(this.caller, image),
    };
    return { instruction: args.instruction, options, flags };
  }
}
