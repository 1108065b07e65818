import { Flags, type Interfaces } from '@oclif/core';
import { BaseCommand, Bridge, type CheckResult, examplesOf, LocalBrowser, type Reply } from 'praisonai-browser/plugin';
import type { DoctorCheck } from './check.js';

const port = { helpValue: 'PORT', min: 1, max: 65_535 };

const serverPort = {
  description: `The bridge's port (default: the one that it last had, else ${Bridge.defaultPort})`,
  ...port,
};

/** Where the bridge's is the only port, `--port` and `-p` mean it too. */
export const bridgePortFlag = Flags.integer({ ...serverPort, char: 'p', aliases: ['port'] });

export const doctorFlags = {
  port: Flags.integer({
    char: 'p',
    description: `Chrome's debug port (default ${LocalBrowser.defaultDebugPort})`,
    ...port,
  }),
  'server-port': Flags.integer(serverPort),
  model: Flags.string({ char: 'm', description: 'The model to check', helpValue: 'NAME' }),
};

const MARKS: Record<CheckResult['status'], string> = { pass: '✅', fail: '❌', warn: '⚠️', skip: 'ℹ️' };
/** Checks whose failure explains later failures come first. Other plugins' groups come last. */
const GROUP_ORDER = ['env', 'chrome', 'db', 'api-keys', 'server', 'bridge', 'extension'];

type NamedResult = CheckResult & { name: string };

const rankOf = ({ group }: DoctorCheck): number => GROUP_ORDER.indexOf(group) + 1 || GROUP_ORDER.length + 1;

/** A check that throws has failed, and its error names the fix. */
async function resultOf({ name, run }: DoctorCheck, explain: (error: unknown) => Error): Promise<NamedResult> {
  try {
    const { status, message, details = {} } = await run();
    return { name, status, message, details };
  } catch (error) {
    return { name, status: 'fail', message: explain(error).message, details: {} };
  }
}

class DoctorCommand extends BaseCommand {
  static override examples = examplesOf('', '--json');

  protected readonly group?: string;

  async run(): Promise<Reply> {
    const { flags } = await this.parse();
    const checks = await this.host.doctorChecks({ ...flags, group: this.group });
    const chosen = checks.filter(({ group, costly }) => (this.group ? group === this.group : !costly));
    const pending = chosen
      .sort((a, b) => rankOf(a) - rankOf(b))
      .map((check) => resultOf(check, (error) => this.explain(error)));
    const results: NamedResult[] = [];
    for (const coming of pending) {
      const result = await coming;
      this.print(result, results);
      results.push(result);
    }
    const count = (status: CheckResult['status']): number => results.filter((each) => each.status === status).length;
    const [passed, failed, warned, skipped] = [count('pass'), count('fail'), count('warn'), count('skip')];
    return {
      text: `\n${passed} passed, ${failed} failed, ${warned} with a warning, ${skipped} skipped`,
      json: { results, summary: { total: results.length, passed, failed, warned, skipped, all_pass: failed === 0 } },
      exitCode: failed === 0 ? 0 : 1,
    };
  }

  private print({ name, status, message }: NamedResult, earlier: NamedResult[]): void {
    const twin = status === 'fail' ? earlier.find((each) => each.message === message) : undefined;
    const [headline = '', ...advice] = (twin ? `${name}: see ${twin.name}, above` : message).split('\n');
    this.log(`${MARKS[status]} ${headline}`, status === 'fail' ? 'red' : undefined);
    for (const line of advice) this.log(line && `   ${line}`);
  }
}

/** The command that runs one group of checks or, with no group, every check that costs nothing. */
export function doctorCommand({
  group,
  ...help
}: {
  group?: string;
  summary: string;
  description?: string;
  flags?: Interfaces.FlagInput;
}): typeof BaseCommand {
  return Object.assign(
    class extends DoctorCommand {
      protected override readonly group = group;
    },
    help,
  );
}
