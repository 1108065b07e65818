import { clip } from '../../text.js';
import { z } from '../../zod.js';

const MAX_LENGTH = 500;

type Issue = z.core.$ZodIssue;
type Fault = Pick<Issue, 'path' | 'message'>;

const isOtherType = (issue: Issue): boolean => issue.code === 'invalid_type' && issue.path.length === 0;

/** Of a union, zod says only "Invalid input", and every nullable field is one. This names what is wrong inside. */
function faultsIn(issue: Issue): Fault[] {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [issue];
  const [closest] = issue.errors.filter((branch) => !branch.some(isOtherType)).sort((a, b) => a.length - b.length);
  if (closest)
    return closest.flatMap(faultsIn).map(({ path, message }) => ({ path: [...issue.path, ...path], message }));
  const types = issue.errors.flat().flatMap((each) => (each.code === 'invalid_type' ? each.expected : []));
  return [{ path: issue.path, message: `Invalid input: expected ${[...new Set(types)].join(' or ')}` }];
}

/** Which fields break a schema and how, for a person or for the model that must correct them. */
export function describeFaults({ issues }: z.core.$ZodError): string {
  return clip(z.prettifyError({ issues: issues.flatMap(faultsIn) }), MAX_LENGTH);
}
