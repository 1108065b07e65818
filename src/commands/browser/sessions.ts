import { Flags } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { formatColumns, oneLine } from '../../cli/columns.js';
import { durationOf, formatTime } from '../../runs/store/describe.js';
import { SESSION_STATUSES } from '../../runs/store/records.js';
import { formatDuration } from '../../text.js';

const SHORT_ID_LENGTH = 8;
const MAX_GOAL_LENGTH = 60;

export default class Sessions extends BaseCommand {
  static override description = 'List the sessions, newest first';
  static override examples = examplesOf('', '--status failed --limit 5');
  static override flags = {
    status: Flags.string({ char: 's', description: 'Only those with this status', options: SESSION_STATUSES }),
    limit: Flags.integer({ char: 'l', description: 'At most this many', helpValue: 'N', min: 1, default: 20 }),
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Sessions);
    const sessions = await this.host.withHistory((store) => store.list(flags));
    const rows = sessions.map((session) => {
      const { session_id, status, started_at, steps, goal } = session;
      const ms = durationOf(session);
      const id = /^[\da-f-]{36}$/.test(session_id) ? session_id.slice(0, SHORT_ID_LENGTH) : session_id;
      const took = ms === undefined ? '' : formatDuration(ms);
      return [id, status, formatTime(started_at), took, String(steps), oneLine(goal, MAX_GOAL_LENGTH)];
    });
    const headings = ['Session', 'Status', 'Started', 'Took', 'Steps', 'Goal'];
    return { text: rows.length > 0 ? formatColumns([headings, ...rows]) : 'No sessions found.', json: { sessions } };
  }
}
