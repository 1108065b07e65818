import {
  BrowserError,
  parseFlow,
  parseLiteralGoal,
  passwordsIn,
  placeholdersIn,
  replayOptions,
  resolveUrl,
  type Work,
} from 'praisonai-browser/plugin';
import { z } from 'zod';

export const JOB_FORMAT = 1;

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

export type JobData = z.infer<typeof jobSchema>;

function refuse(message: string): never {
  throw new BrowserError('INVALID_INPUT', message);
}

/** What a job asks for. It came over the network, so it cannot start on one of the worker's own files. */
export function workOf(data: unknown, secrets: Record<string, string> | undefined): Work {
  const parsed = jobSchema.safeParse(data);
  if (!parsed.success) refuse('This job is in a format that the worker does not know. Update the worker.');
  const { what, url, maxSteps } = parsed.data;
  if (url !== undefined && !/^https?:$/.test(resolveUrl(url)?.protocol ?? '')) {
    refuse(`A job starts on an http or https URL, which ${JSON.stringify(url)} is not.`);
  }
  if ('goal' in what) return { goal: what.goal, startUrl: url, maxSteps };
  const flow = parseFlow(what.flow, what.name);
  if (!url && flow.steps[0]?.step.action !== 'navigate') refuse(`${flow.name} names no first page. Add --url.`);
  return replayOptions(flow, what.variables, { secrets, startUrl: url });
}

/** Refuses a job in which a password can be seen. */
export function checkHasNoPassword({ goal, startUrl, steps }: Work): void {
  const parsed = parseLiteralGoal(goal);
  const all = steps ?? (parsed.literal ? parsed.steps : []);
  const addresses = [startUrl, ...all.map((step) => (step.action === 'navigate' ? step.url : undefined))];
  const showsOne = passwordsIn(goal, all).some((text) => placeholdersIn(text).length === 0);
  if (!showsOne && !addresses.some((address) => URL.parse(address ?? '')?.password)) return;
  refuse('This would put a password in Redis. Write {{NAME}} in its place, and start the workers with --secret NAME.');
}
