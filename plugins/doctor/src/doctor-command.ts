import type { Interfaces } from '@oclif/core';
import { BaseCommand, type CheckResult, examplesOf, type PluginContext, type Reply } from 'praisonai-browser/plugin';

const MARKS: Record<CheckResult['status'], string> = { pass: '✅', fail: '❌', warn: '⚠️', skip: 'ℹ️' };
/** Checks whose failure explains later failures come first. Other plugins' groups come last. */
const GROUP_ORDER = ['env', 'chrome', 'db', 'api-keys', 'server', 'bridge', 'extension'];

type DoctorCheck = Awaited<ReturnType<PluginContext['doctorChecks']>>[number];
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
export function doctorCommand(
  group: string | undefined,
  summary: string,
  flags: Interfaces.FlagInput = {},
): typeof BaseCommand {
  return class Doctor extends DoctorCommand {
    static override summary = summary;
    static override description = group ? undefined : 'Runs every check that costs nothing. It exits 1 if one fails.';
    static override flags = flags;
    protected override readonly group = group;
  } as typeof BaseCommand;
}
