// What a run takes over from the session that it continues.
import type { Exchange } from '../../agent/loop/options.js';
import { refuseInput } from '../../errors.js';
import { shorten } from '../../text.js';
import { withStore } from '../store/open.js';
import type { StoredJob, StoredSession, StoredStep } from '../store/records.js';
import type { RunRequest } from './runner.js';

const MAX_SESSIONS = 20;
const MAX_RECALLED_STEPS = 30;

type Earlier = StoredSession & { steps: StoredStep[] };

/** The session and those that it continued, the oldest first. */
function readChain(home: string, id: string): Promise<Earlier[]> {
  return withStore(home, async (store) => {
    const chain: Earlier[] = [];
    let session: StoredSession | undefined = await store.find(id);
    while (session && chain.length < MAX_SESSIONS) {
      chain.unshift({ ...session, steps: await store.steps(session.session_id) });
      const before: string | undefined = session.metadata.job?.continues;
      // An older session may have been cleared since.
      session = before ? await store.find(before).catch(() => undefined) : undefined;
    }
    return chain;
  });
}

function exchangeOf({ goal, error, metadata, steps }: Earlier): Exchange {
  // A run that was killed left no record of what was private, so every site that it visited counts.
  const visited = [
    ...new Set(steps.flatMap(({ observation }) => observation.url?.match(/^https?:\/\/[^/]+|^file:/) ?? [])),
  ];
  return { goal, answer: metadata.answer || error || '', sites: metadata.sites ?? { named: [], read: visited } };
}

function describeSteps(sessions: Earlier[]): string {
  const actions = sessions.flatMap(({ steps }) => steps).filter(({ action }) => action.name !== 'note');
  const lines = actions.slice(-MAX_RECALLED_STEPS).map(({ success, action_result: { description = '' } }) => {
    return `${shorten(description, 160)}${success ? '' : ' (failed, or its outcome is unknown)'}`;
  });
  return `The last ${lines.length} of its ${actions.length} steps:\n${lines.join('\n')}`;
}

/** A stored address may have a placeholder where its token was, and would not open like that. */
function withoutHiddenParts(url: string): string {
  return url.replace(/\/\/[^/]*@/, '//').replace(/[^/?&#]*\{\{.*/, '');
}

/** With a goal, a follow-up that knows the earlier goals and answers. With none, the rest of the session's own goal. */
export async function followUp(
  home: string,
  id: string,
  goal: string | undefined,
): Promise<{ request: RunRequest; job: StoredJob }> {
  const chain = await readChain(home, id);
  const last = chain.at(-1) as Earlier;
  const { session_id, status, current_url: url, metadata } = last;
  if (status === 'running') refuseInput(`Session ${session_id} is still running. Wait for it to end.`);
  if (!goal && status === 'completed')
    refuseInput(`Session ${session_id} reached its goal. Give a new goal to follow it up.`);
  // The tries at the same goal, which the last of them speaks for.
  const tries = chain.slice(
    chain.findLastIndex((each) => each.goal !== last.goal || (each !== last && each.status === 'completed')) + 1,
  );
  const earlier = (goal ? chain : chain.slice(0, -tries.length)).map(exchangeOf);
  const notes = chain
    .flatMap(({ steps }) => steps)
    .flatMap(({ action, success }) => (success && action.name === 'note' && action.subject) || []);
  const { allowedDomains, sites, secretSites, instructions } = metadata.job ?? {};
  return {
    job: { ...(goal ? { allowedDomains, sites, secretSites, instructions } : metadata.job), continues: session_id },
    request: {
      goal: goal || last.goal,
      earlier,
      earlierTries: goal ? undefined : tries.map(exchangeOf),
      found: { notes: [...new Set(notes)], rows: !goal && Array.isArray(metadata.data) ? metadata.data : undefined },
      resumes: goal ? undefined : describeSteps(tries),
      defaultUrl: url && /^https?:/.test(url) ? withoutHiddenParts(url) : 'about:blank',
    },
  };
}
