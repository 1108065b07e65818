import type { Page } from 'playwright';
import { causeOf, isAbort } from './failures.js';
import type { PageEvents } from './page-events.js';

const UNTIL_COMMIT = { waitUntil: 'commit' } as const;

type Start = (options: typeof UNTIL_COMMIT) => Promise<unknown>;

interface Outcome {
  /** Whether the page went anywhere, or tried to. */
  moved: boolean;
  failure?: string;
}

/**
 * Resolves once a navigation has committed or ended. The events decide that: Playwright throws before an error page
 * is there, and for downloads, and in Firefox its errors do not give the cause.
 */
export async function follow(page: Page, events: PageEvents, start: Start): Promise<Outcome> {
  const address = page.url();
  let started = false;
  const { promise: settled, resolve: settle } = Promise.withResolvers<Outcome>();
  const unsubscribe = events.on((event) => {
    if (event.type === 'closed') settle({ moved: true });
    if (!('frameId' in event) || event.frameId !== events.pageId) return;
    if (event.type === 'navigationStarted') started = true;
    else if (event.type === 'committed') settle({ moved: true, failure: event.failure });
    else if (started) settle({ moved: true });
  });
  const returned = start(UNTIL_COMMIT).then(
    (): Outcome => ({ moved: page.url() !== address }),
    (error): Outcome | Promise<Outcome> => {
      const cause = causeOf(error);
      return started ? settled : { moved: true, failure: isAbort(cause) ? undefined : cause };
    },
  );
  const outcome = await Promise.race([settled, returned]).finally(unsubscribe);
  if (events.closedError) throw events.closedError;
  return outcome;
}
