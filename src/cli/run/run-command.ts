import type { RunOutcome } from '../../agent/loop/events.js';
import type { BrowserRequest } from '../../browser/engine.js';
import { BrowserError, type ExitCode, hasCode } from '../../errors.js';
import { runResultOf } from '../../runs/runner/result.js';
import type { Runner, RunnerSetup, RunRequest } from '../../runs/runner/runner.js';
import { DEFAULT_PAGE_ENGINE, DEFAULT_RUN_ENGINE } from '../../system/settings.js';
import { plainJson } from '../../system/terminal-text.js';
import { counted } from '../../text.js';
import type { Reply } from '../base-command.js';
import { BrowserCommand } from '../browser-command.js';
import type { Caller } from '../caller.js';
import { withFlagNames } from '../flag-names.js';
import { readLoginState } from '../login-state.js';
import { reportError } from '../output.js';
import { readPermissions } from '../permissions.js';
import { describeUsage, type Printer, RunDisplay } from './display.js';
import { type RunFlags, settingsOf } from './flags.js';

/** A command that runs goals. It never runs in the daemon, so keys and secrets stay in the caller's process. */
export abstract class RunCommand extends BrowserCommand {
  private pressedCtrlC = false;
  private cancelledWhileStarting = false;

  override async execute(caller: Caller): Promise<0 | ExitCode> {
    const exitCode = await super.execute(caller);
    return this.cancelledWhileStarting ? 0 : exitCode;
  }

  protected get printer(): Printer {
    return { caller: this.caller, print: (styled) => this.logStyled(styled), warn: (text) => this.warn(text) };
  }

  private async prepare(
    flags: RunFlags,
    setup: Pick<RunnerSetup, 'goal' | 'browser' | 'many' | 'loginState'>,
  ): Promise<Runner> {
    const permissions = readPermissions(flags, this.caller);
    // Every command loads this class with the plugin API, and most run no goal.
    const { Runner } = await import('../../runs/runner/runner.js');
    return Runner.prepare({
      ...this.printer,
      ...setup,
      settings: settingsOf(flags),
      permissions,
      reword: withFlagNames,
    });
  }

  /** For one run. `browser` replaces the one that the flags choose. */
  protected async runnerFor(flags: RunFlags, goal: string, browser?: BrowserRequest): Promise<Runner> {
    browser ??= await this.browserRequest(flags, DEFAULT_RUN_ENGINE);
    return this.prepare(flags, { goal, browser });
  }

  /** For many runs, each in an isolated context. `what` names them for plugins. */
  protected async runnerForMany(flags: RunFlags & { state?: string }, what: string): Promise<Runner> {
    const browser = await this.browserRequest(flags, DEFAULT_PAGE_ENGINE);
    const loginState = flags.state ? await readLoginState(flags.state, this.caller.cwd) : undefined;
    return this.prepare(flags, { goal: what, browser, many: true, loginState });
  }

  /** Runs one goal in view of the user, who is asked if the run needs a person. */
  protected async watch(runner: Runner, flags: RunFlags, request: RunRequest): Promise<RunOutcome> {
    await runner.checkWithEngine(request);
    const noteCtrlC = (): void => {
      this.pressedCtrlC = true;
    };
    process.once('SIGINT', noteCtrlC);
    const display = new RunDisplay(this.printer, flags, runner.urlIsContext);
    try {
      return await runner.run({
        person: this.caller.stdin.isTTY ? display : undefined,
        notify: (text) => display.onNotice(text),
        ...request,
        subscribers: [display, ...(request.subscribers ?? [])],
      });
    } catch (error) {
      this.cancelledWhileStarting = this.pressedCtrlC && hasCode(error, 'CANCELLED');
      throw error;
    } finally {
      display.stop();
      process.off('SIGINT', noteCtrlC);
    }
  }

  /** The end of a run: its answer or its error, what it took, and the exit code. Ctrl+C exits with 0. */
  protected replyFor(outcome: RunOutcome, { record = true }: RunFlags): Reply {
    const {
      success,
      status,
      answer,
      data,
      rows,
      partial,
      doubts = [],
      error,
      sessionId,
      steps,
      usage,
      artifacts,
    } = outcome;
    const failure = error && BrowserError.fromJSON(error);
    const stoppedByUser = this.pressedCtrlC && failure?.code === 'CANCELLED';
    const { dim, green, red, yellow } = this.colors;
    const title = (success ? green : stoppedByUser ? yellow : red)(status.charAt(0).toUpperCase() + status.slice(1));
    this.logStyled(`\n${title} ${dim(`· ${describeUsage(steps.length, usage)}`)}`);
    if (record) this.logStyled(dim(`Session ${sessionId}`));
    for (const [kind, path] of Object.entries(artifacts)) this.log(`The ${kind} is at ${path}`);
    if (rows !== undefined) this.logStyled(dim(counted(rows, 'row')));
    for (const doubt of doubts) this.warn(`Not borne out: ${doubt}`);
    if (failure && !stoppedByUser && !this.jsonEnabled()) reportError(this.caller, this.argv, failure);
    const found = [partial && 'Partial result:', answer, data !== undefined && plainJson(data, 2)].filter(Boolean);
    return {
      text: (success || partial) && found.length > 0 ? `\n${found.join('\n')}` : undefined,
      json: runResultOf(outcome),
      exitCode: stoppedByUser ? 0 : failure?.exitCode,
    };
  }

  /** The whole of `run`, for a command that has nothing to add. */
  protected async runGoal(flags: RunFlags, request: RunRequest, browser?: BrowserRequest): Promise<Reply> {
    const runner = await this.runnerFor(flags, request.goal, browser);
    return this.replyFor(await this.watch(runner, flags, request), flags);
  }
}
