import { Args, Flags } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { forceFlag } from '../../cli/force.js';
import { describeUsage, indented } from '../../cli/run/display.js';
import { refuseInput } from '../../errors.js';
import { renderReport } from '../../runs/report/report.js';
import { describeAction, describeOutcome, durationOf, formatTime, isUnknown } from '../../runs/store/describe.js';
import type { StoredSession, StoredStep } from '../../runs/store/records.js';
import { writeOutputFile } from '../../system/files.js';
import { formatDuration } from '../../text.js';

function describeStep(step: StoredStep): string {
  const { step_number, success, thought, screenshot_path } = step;
  const details = [thought && `Why: ${thought}`, describeOutcome(step), screenshot_path].filter(Boolean).join('\n');
  const [mark, note] = isUnknown(step) ? ['?', ' (sent, outcome unknown)'] : [success ? '✓' : '✗', ''];
  const head = `${mark} ${String(step_number).padStart(2)}. ${describeAction(step)}${note}`;
  return details ? `${head}\n${indented(details)}` : head;
}

function describeSession(session: StoredSession, steps: StoredStep[]): string {
  const { session_id, goal, status, engine, started_at, error, metadata } = session;
  const ms = durationOf(session);
  const facts = Object.entries({
    Session: session_id,
    Goal: goal,
    Status: status,
    Started: formatTime(started_at),
    Engine: engine,
    Model: metadata.model,
    Took: metadata.usage ? describeUsage(steps.length, metadata.usage) : ms !== undefined && formatDuration(ms),
    Answer: metadata.answer,
    Error: error,
    Video: metadata.artifacts?.video,
  });
  const head = facts.flatMap(([name, value]) => (value ? `${`${name}:`.padEnd(9)}${value}` : []));
  return [...head, '', ...(steps.length > 0 ? steps.map(describeStep) : ['No steps.'])].join('\n');
}

export default class History extends BaseCommand {
  static override description = 'Show a session step by step, or write it as a web page';
  static override examples = examplesOf('3f2a', '3f2a --html --output order.html');
  static override args = { id: Args.string({ description: "The session's id, or the start of it", required: true }) };
  static override flags = {
    html: Flags.boolean({ description: 'Write one HTML file, with the screenshots and the video' }),
    output: Flags.string({
      char: 'o',
      description: 'That file (default: session-ID.html)',
      helpValue: 'FILE',
      dependsOn: ['html'],
    }),
    ...forceFlag,
  };

  override async run(): Promise<Reply> {
    const { args, flags } = await this.parse(History);
    if (!args.id) refuseInput('The id is empty. The sessions command lists them.');
    const { session, steps } = await this.host.withHistory(async (store) => {
      const found = await store.find(args.id);
      return { session: found, steps: await store.steps(found.session_id) };
    });
    if (!flags.html) return { text: describeSession(session, steps), json: { session, steps } };
    const name = flags.output ?? `session-${session.session_id.replace(/[^\w-]/g, '_')}.html`;
    const path = await writeOutputFile(name, this.caller.cwd, await renderReport(session, steps), {
      secret: true,
      force: flags.force,
    });
    return { text: `Wrote ${path}`, json: { path } };
  }
}
