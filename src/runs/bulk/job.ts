import { parseLiteralGoal } from '../../agent/literal/parse.js';
import { refuseInput } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { sensitiveIn } from '../../guard/sensitive.js';
import { resolveUrl } from '../../guard/urls.js';
import { option } from '../../options.js';
import { z } from '../../zod.js';
import { loadFlow, parseFlow } from '../flows/flow.js';
import { replayOptions } from '../flows/replay.js';
import { readVariables } from '../flows/variables.js';
import { readData } from './data.js';
import { atLineOf, readGoals, type Task, type Work } from './tasks.js';

const JOB_FORMAT = 1;
const KIND_NAMES = {
  PASSWORD: 'a password',
  CARD_NUMBER: 'a card number',
  SECURITY_CODE: 'a security code',
  ONE_TIME_CODE: 'a one-time code',
  API_KEY: 'an API key',
  URL_TOKEN: "an address's token",
};

/** A flow travels as its text, so that a job can say nothing that the closed grammar of steps cannot. */
const jobSchema = z.object({
  format: z.literal(JOB_FORMAT),
  row: z.int(),
  id: z.string().optional(),
  url: z.string().optional(),
  maxSteps: z.int().positive().optional(),
  what: z.union([
    z.object({ goal: z.string() }),
    z.object({ flow: z.string(), name: z.string(), variables: z.record(z.string(), z.string()) }),
  ]),
});

/** One run as plain data, to be done on another machine. */
export type Job = z.infer<typeof jobSchema>;

/** What a job asks for. It came over the network, so it cannot start on one of the worker's own files. */
export function workOf(data: unknown, secrets: Record<string, string> | undefined): Work {
  const parsed = jobSchema.safeParse(data);
  if (!parsed.success) refuseInput('This job is in a format that the worker does not know. Update the worker.');
  const { what, url, maxSteps } = parsed.data;
  if (url !== undefined && !/^https?:$/.test(resolveUrl(url)?.protocol ?? '')) {
    refuseInput(`A job starts on an http or https URL, which ${JSON.stringify(url)} is not.`);
  }
  if ('goal' in what) return { goal: what.goal, startUrl: url, maxSteps };
  const flow = parseFlow(what.flow, what.name);
  if (!url && flow.steps[0]?.step.action !== 'navigate')
    refuseInput(`${flow.name} names no first page. Add ${option('startUrl')}.`);
  return replayOptions(flow, what.variables, { secrets, startUrl: url });
}

/** Refuses a job in which a password, card, code or key can be seen. */
function checkHasNoPassword({ goal, startUrl, steps }: Work): void {
  const parsed = parseLiteralGoal(goal);
  const all = steps ?? (parsed.literal ? parsed.steps : []);
  const shown = sensitiveIn(goal, all, startUrl).find(({ value }) => placeholdersIn(value).length === 0);
  if (!shown) return;
  refuseInput(
    `This would put ${KIND_NAMES[shown.kind]} in the queue. Write {{NAME}} in its place, and start the workers with ${option('secrets', 'NAME')}.`,
  );
}

/** Exactly one of `goal`, `goals` and `flow`. The last two, and `data`, are files. */
export interface JobSource {
  goal?: string;
  goals?: string;
  flow?: string;
  data?: string;
  /** Of `goals` or `data`. */
  encoding?: string;
  /** `name=value` pairs. */
  variables?: string[];
  /** For rows that have none of their own. */
  url?: string;
  maxSteps?: number;
}

export async function readJobs(source: JobSource, cwd: string, warn: (text: string) => void): Promise<Job[]> {
  const flow = source.flow ? await loadFlow(source.flow, cwd) : undefined;
  const given = readVariables(source.variables);
  // Only the workers have the secrets' values.
  const secrets = Object.fromEntries(flow?.secrets.map((name) => [name, '']) ?? []);
  const jobFor = ({ row = 1, id, goal = '', startUrl, maxSteps, variables = given }: Partial<Task>): Job => {
    const what = flow ? { flow: flow.text, name: flow.name, variables } : { goal };
    const job: Job = {
      format: JOB_FORMAT,
      row,
      id,
      what,
      url: startUrl ?? source.url,
      maxSteps: maxSteps ?? source.maxSteps,
    };
    checkHasNoPassword(workOf(job, secrets));
    return job;
  };
  const { encoding } = source;
  let tasks: Task[] | undefined;
  if (source.goals) tasks = await readGoals(source.goals, cwd, warn, { encoding });
  if (flow && source.data) tasks = await readData(flow, given, source.data, cwd, { secrets, encoding, warn });
  return tasks?.map((task) => atLineOf(task.source, () => jobFor(task))) ?? [jobFor({ goal: source.goal })];
}
