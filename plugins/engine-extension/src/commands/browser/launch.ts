import { resolve } from 'node:path';
import { Args, Flags, type Interfaces } from '@oclif/core';
import {
  Bridge,
  BrowserError,
  type BrowserRequest,
  examplesOf,
  type Reply,
  RunCommand,
  sharedFlags,
  type Tab,
} from 'praisonai-browser/plugin';
import { serverPortFlag } from '../../flags.js';
import { type BrowserHandle, Launch } from '../../launcher.js';
import { manualLoadSteps } from '../../manual-load.js';
import { inspectExtension } from '../../validate.js';

const BLANK = 'about:blank';

const runFlags = sharedFlags.run;
const launchFlags = {
  goal: Flags.string({ description: 'The goal, in place of the argument', helpValue: 'TEXT' }),
  engine: { ...RunCommand.baseFlags.engine, description: 'The engine (default auto: extension, else cdp)' },
  extension: { ...runFlags.extension, description: 'A build of the extension to load instead' },
  'server-port': serverPortFlag,
  'no-server': Flags.boolean({ description: 'Start no bridge' }),
  'temp-profile': Flags.boolean({ description: 'A fresh profile, deleted afterwards', exclusive: ['chrome-profile'] }),
  'chrome-profile': Flags.string({ description: 'Use this profile folder', helpValue: 'FOLDER' }),
};

type RunFlags = Parameters<RunCommand['runGoal']>[0];
type LaunchFlags = RunFlags & Partial<Omit<Interfaces.InferredFlags<typeof launchFlags>, 'json'>>;

interface GoalToRun {
  goal: string;
  flags: RunFlags;
  /** For the browser itself, where there is no extension to go through. */
  runner: Awaited<ReturnType<RunCommand['runnerFor']>>;
}

/** The model and the step limit go to the bridge, for the side panel. The rest of `run`'s flags would do nothing. */
function refuseRunFlags(flags: LaunchFlags, origins: Record<string, { setFromDefault?: boolean }>): void {
  const given = Object.keys(runFlags).filter((name) => flags[name] !== undefined && !origins[name]?.setFromDefault);
  const idle = given.find((name) => !['url', 'extension', 'model', 'max-steps'].includes(name));
  if (!idle) return;
  const typed = flags[idle] === false ? `--no-${idle}` : `--${idle}`;
  throw new BrowserError('INVALID_INPUT', `${typed} applies to a goal. Give one, or pass the flag to run later.`);
}

export default class LaunchCommand extends RunCommand {
  static override summary = 'Launch Chrome with the extension and the bridge, and optionally run a goal';
  static override description =
    'With a goal, it closes what it started. Without one, Chrome and the bridge stay until "close --all".';
  static override examples = examplesOf(
    '',
    '"Find my last order" --url shop.example',
    '--temp-profile --url example.com',
  );
  static override args = { goal: Args.string({ description: 'What to get done' }) };
  static override flags: Interfaces.FlagInput = { ...runFlags, ...launchFlags };

  async run(): Promise<Reply> {
    const parsed = await this.parse(LaunchCommand);
    const flags: LaunchFlags = parsed.flags;
    const { cwd } = this.caller;
    if (parsed.args.goal !== undefined && flags.goal !== undefined) {
      throw new BrowserError('INVALID_INPUT', 'Give the goal once: as an argument, or with --goal.');
    }
    const goal = parsed.args.goal ?? flags.goal;
    if (goal === undefined) refuseRunFlags(flags, parsed.metadata.flags);
    const url = flags.url && this.host.parseAddress(flags.url);

    const engine = flags.engine ?? this.settings.engine ?? 'auto';
    const withExtension = engine === 'auto' || engine === 'extension';
    const browser: BrowserRequest = {
      ...(await this.browserRequest({ ...flags, engine: withExtension ? 'cdp' : engine })),
      extensions: flags.extension && !withExtension ? [resolve(cwd, flags.extension)] : undefined,
      temporary: flags['temp-profile'],
      profileDir: flags['chrome-profile'] && resolve(cwd, flags['chrome-profile']),
    };
    // The launch itself uses --extension and --headless, so the extension engine must not warn that it ignores them.
    const rest = withExtension ? { ...flags, extension: undefined, headless: undefined } : flags;
    const run =
      goal === undefined ? undefined : { goal, flags: rest, runner: await this.runnerFor(rest, goal, browser) };
    run?.runner.check({ goal: run.goal });
    const launch = new Launch(browser, {
      withExtension,
      startsBridge: !flags['no-server'],
      stays: !run,
      source: withExtension && flags.extension ? inspectExtension(resolve(cwd, flags.extension)).path : undefined,
      port: flags['server-port'],
      model: flags.model,
      maxSteps: flags['max-steps'],
    });
    try {
      // A temporary browser is not shared, so a run on it starts its own.
      const handle = run && browser.temporary && !withExtension ? undefined : await launch.start(this.host);
      if (withExtension && !launch.connected) this.explainMissingExtension(launch, engine, Boolean(run));
      if (run) return await this.pursue(run, launch, handle);
      return await this.openPage(launch, handle as BrowserHandle, url || BLANK);
    } finally {
      await (run ? launch.close() : launch.release());
    }
  }

  /** Warns that the extension is not connected. Throws if --engine extension cannot work even after `start`. */
  private explainMissingExtension(launch: Launch, engine: string, hasGoal: boolean): void {
    const steps = manualLoadSteps(launch.pairing.placeExtension(), launch.bridgeAddress, !hasGoal);
    const cause = launch.refusal ?? 'No bridge is running, so the extension cannot connect yet.';
    const explanation = `${cause} To use the extension in your own Chrome:\n${steps}`;
    if (engine === 'extension' && (hasGoal || launch.refusal)) throw new BrowserError('ENVIRONMENT', explanation);
    this.warn(engine === 'auto' ? `${explanation}\nUsing the cdp engine.` : explanation);
  }

  private async pursue({ goal, flags, runner }: GoalToRun, launch: Launch, handle?: BrowserHandle): Promise<Reply> {
    if (launch.connected) {
      if (!handle?.started) await this.show(await this.extensionTab(launch), BLANK);
      return this.runGoal(flags, { goal }, launch.extensionRequest);
    }
    if (launch.request.temporary) await launch.close();
    return this.replyFor(await this.watch(runner, flags, { goal }), flags);
  }

  private async openPage(launch: Launch, handle: BrowserHandle, url: string): Promise<Reply> {
    const { downloadDir } = this.settings;
    if (url !== BLANK || !handle.started) {
      await this.show(
        await (launch.connected ? this.extensionTab(launch) : handle.openTab({ scope: 'shared', downloadDir })),
        url,
      );
    }
    const bridge = launch.bridgeAddress && Bridge.urlsOf(launch.bridgeAddress).socket;
    const { status, started } = handle;
    const lines = [
      `${started ? 'Launched' : 'Already running:'} ${status.version}${status.headless ? ' (headless)' : ''}, at ${url}`,
      bridge && `   Bridge: ${bridge}`,
      launch.connected && '   Extension: connected',
      `Next: ${this.invocation} run "goal"${launch.connected ? '' : ` --engine ${launch.request.engine}`}`,
      `To stop: ${this.invocation} close --all`,
    ];
    const engine = launch.connected ? 'extension' : launch.request.engine;
    return { text: lines.filter(Boolean).join('\n'), json: { engine, started, url, bridge, browser: status } };
  }

  private extensionTab(launch: Launch): Promise<Tab> {
    return this.host.openTab(launch.extensionRequest, { scope: 'own' });
  }

  /** A page that is open already is left as it is. */
  private async show(tab: Tab, url: string): Promise<void> {
    const call = { signal: this.caller.signal, timeoutMs: this.settings.timeoutMs };
    try {
      const isBlank = [BLANK, ''].includes((await tab.perform({ action: 'tabs' }, call)).url);
      if (!isBlank) await tab.perform({ action: 'tabs', new: url }, call);
      else if (url !== BLANK) await tab.perform({ action: 'navigate', url }, call);
    } finally {
      await tab.close();
    }
  }
}
