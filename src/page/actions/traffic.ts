// Actions for our own use, about what a tab sends.
import { settlesWithin } from '../../deadline.js';
import { z } from '../../zod.js';
import { unsupported } from '../driver.js';
import { domainRule } from '../request-rules.js';
import { defineAction } from './define.js';

/** A lifted rule blocks nothing more, so a page that is slow to hear of it is not waited for. */
const LIFT_PATIENCE_MS = 1000;
const NO_REPORT = { message: '', effects: {}, url: '' };

export const limitDomains = defineAction({
  description: 'Block requests to other hosts, and leave their frames unread, until the limit of this name is lifted',
  schema: z.strictObject({ name: z.string(), domains: z.array(z.string()).optional().describe('None lifts it') }),
}).handleTabs(async ({ pages, deadline, options }, { name, domains }) => {
  const { context } = pages;
  const done = { ...NO_REPORT, data: undefined };
  if (domains && options.allowedDomains?.every((each) => domains.includes(each))) return done;
  const requests = context.requests ?? unsupported('block the requests of a tab that is open already');
  if (domains) {
    // A page follows the rules only once it is attached.
    const { tab } = options;
    const page = await deadline.run(async () => (tab ? pages.get(await pages.withPrefix(tab)) : pages.current()));
    if (!page.dialog) await deadline.run(async () => context.checkCanLimit?.(page.id));
  }
  const applied = requests.set(`limit ${name}`, domains && { ...domainRule(domains), limit: domains });
  applied.catch(() => {});
  // Changes are told against the last view, which had other frames in it.
  for (const page of pages.open) page.baseline = page.beforeModal = undefined;
  // A page with a dialog confirms nothing until that is answered.
  if (domains && !pages.open.some(({ dialog }) => dialog)) await deadline.run(() => applied);
  else await settlesWithin(applied, LIFT_PATIENCE_MS);
  return done;
});

export const submission = defineAction({
  description: 'Name a request for a change that followed input in this tab, and that its site did not refuse',
  schema: z.strictObject({}),
}).handleTabs(async ({ pages }) => ({ ...NO_REPORT, data: pages.submissions.unrefused }));
