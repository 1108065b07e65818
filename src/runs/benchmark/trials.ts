import { isDeepStrictEqual } from 'node:util';
import type { RunOutcome } from '../../agent/loop/events.js';
import type { Tab } from '../../page/tab.js';
import { clip } from '../../text.js';
import { refuseLine } from '../bulk/table.js';
import { countIn, readGoals, type Task, type Work } from '../bulk/tasks.js';
import { type SiteState, startExampleSite } from './site.js';
import { SUITE, type SuiteTask } from './suite.js';

const MAX_SHOWN_STATE = 150;
const QUICK_ROWS = 5;

/** Gives why the task was not done, or nothing if it was. It is asked while the tab is still open. */
type Judge = (outcome: RunOutcome, tab: Tab) => Promise<string | undefined>;

/** One task of a benchmark. */
export interface Trial {
  name: string;
  category: string;
  goal: string;
  idealSteps?: number;
  /** Whether the quick benchmark includes it. */
  quick: boolean;
  /** A row of the user's. */
  task?: Task;
  /** `model`: there is nothing to go by but the model's own word. */
  judgedBy: 'site' | 'expect' | 'model';
  /** Readies what the task needs. */
  begin(): Promise<{ work: Work; judge: Judge; end?(): Promise<void> }>;
}

function judgeSite(task: SuiteTask, start: SiteState, end: SiteState, answer: string): string | undefined {
  const wanted = { ...start, ...task.changes?.(start) };
  const key = (Object.keys(wanted) as (keyof SiteState)[]).find((each) => !isDeepStrictEqual(wanted[each], end[each]));
  if (key) {
    if (isDeepStrictEqual(start[key], end[key])) return `The site's ${key} did not change.`;
    const show = (state: SiteState): string => clip(JSON.stringify(state[key]), MAX_SHOWN_STATE);
    return `The site has ${key} ${show(end)}, not ${show(wanted)}.`;
  }
  const fact = task.answer?.(start);
  return fact && !answer.includes(fact) ? `The answer does not hold ${fact}.` : undefined;
}

/** Each runs on a copy of the site of its own, so that no task sees what another did. */
export function builtInTrials(): Trial[] {
  return SUITE.map((task) => ({
    name: task.name,
    category: task.category,
    goal: task.goal,
    idealSteps: task.idealSteps,
    quick: task.quick ?? false,
    judgedBy: 'site',
    async begin() {
      const site = await startExampleSite();
      const start = structuredClone(site.state);
      return {
        work: { goal: task.goal, startUrl: new URL(task.path, site.url).href },
        judge: async ({ answer }) => judgeSite(task, start, site.state, answer),
        end: site.stop,
      };
    },
  }));
}

const loosely = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** `expect` is text on the last page or, with `url:` or `answer:` before it, in that. */
function judgeByText(expect: string, { path, line }: Task['source']): Judge {
  const [, place = 'page', text = ''] = /^(?:(page|url|answer):)?(.*)$/is.exec(expect) ?? [];
  if (!text.trim()) refuseLine(path, line, `expect has no text after "${place}:", so anything would pass. Add some.`);
  const where = place.toLowerCase();
  return async ({ answer, url }, tab) => {
    const seen =
      where === 'page' ? (await tab.perform({ action: 'content' })).data.text : where === 'url' ? url : answer;
    return loosely(seen).includes(loosely(text)) ? undefined : `The final ${where} does not hold "${text.trim()}".`;
  };
}

/** A user's own tasks. */
export async function readTrials(path: string, cwd: string, warn: (text: string) => void): Promise<Trial[]> {
  const tasks = await readGoals(path, cwd, warn, { moreColumns: ['ideal_steps', 'category', 'expect'] });
  return tasks.map((task): Trial => {
    const { cells } = task.source;
    const expect = cells.get('expect')?.trim();
    const judge: Judge = expect ? judgeByText(expect, task.source) : async () => undefined;
    return {
      name: task.id ?? `row ${task.row}`,
      category: cells.get('category') || 'other',
      goal: task.goal,
      idealSteps: countIn(task.source, 'ideal_steps'),
      quick: task.row <= QUICK_ROWS,
      task,
      judgedBy: expect ? 'expect' : 'model',
      begin: async () => ({ work: task, judge }),
    };
  });
}
