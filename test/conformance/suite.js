import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSite } from '../support/site.js';
import { clicking } from './cases/clicking.js';
import { controls } from './cases/controls.js';
import { dialogsAndTabs } from './cases/dialogs-and-tabs.js';
import { dropdowns } from './cases/dropdowns.js';
import { editors } from './cases/editors.js';
import { exactReading } from './cases/exact-reading.js';
import { files } from './cases/files.js';
import { identity } from './cases/identity.js';
import { inspecting } from './cases/inspecting.js';
import { lifecycle } from './cases/lifecycle.js';
import { logins } from './cases/logins.js';
import { pointing } from './cases/pointing.js';
import { prompts } from './cases/prompts.js';
import { reading } from './cases/reading.js';
import { refs } from './cases/refs.js';
import { results } from './cases/results.js';
import { settling } from './cases/settling.js';
import { snapshots } from './cases/snapshots.js';
import { staging } from './cases/staging.js';
import { typing } from './cases/typing.js';
import { values } from './cases/values.js';
import { widgets } from './cases/widgets.js';
import { userOf } from './user.js';

const AREAS = {
  snapshots,
  reading,
  refs,
  identity,
  clicking,
  pointing,
  typing,
  values,
  editors,
  widgets,
  dropdowns,
  controls,
  settling,
  results,
  prompts,
  logins,
  'dialogs and tabs': dialogsAndTabs,
  files,
  inspecting,
  'exact reading': exactReading,
  staging,
  lifecycle,
};

/**
 * The tests that every engine passes, written against `Tab` alone.
 * `open` gives `{ tab, close }`. `expectedFailures` maps a test's title to the browser limit behind it; such a test
 * must still fail, so that the list cannot go out of date. With `oneIn`, `npm test` runs that share of each area, and
 * `npm run test:all` all of it.
 */
export function conformance(engine, { open, expectedFailures = {}, oneIn = 1 }) {
  const titles = Object.values(AREAS).flatMap(Object.keys);
  const unknown = Object.keys(expectedFailures).filter((title) => !titles.includes(title));
  if (unknown.length > 0) throw new Error(`No such conformance test: ${unknown.join(', ')}`);

  describe(`conformance: ${engine}`, function () {
    this.timeout(60_000);
    let site;
    let folder;
    let opened;

    before(async () => {
      site = await startSite();
      folder = realpathSync(mkdtempSync(join(tmpdir(), 'praisonai-conformance-')));
    });
    after(async () => {
      await opened?.close();
      site.stop();
      rmSync(folder, { recursive: true, force: true });
    });

    async function play(steps) {
      opened ??= await open();
      site.takeReports();
      const user = userOf(opened.tab, site, folder);
      try {
        await steps(user);
      } catch (error) {
        // What a failure leaves behind, such as an open dialog, must not fail the next test.
        const broken = opened;
        opened = undefined;
        await broken.close();
        throw error;
      } finally {
        for (const response of user.hanging) response.destroy();
      }
    }

    for (const [area, cases] of Object.entries(AREAS)) {
      describe(area, () => {
        for (const [index, [name, steps]] of Object.entries(cases).entries()) {
          const limit = expectedFailures[name];
          const title = index % oneIn === 0 ? name : `${name} @slow`;
          if (!limit) it(title, () => play(steps));
          else {
            it(`${title} (fails, as expected: ${limit})`, async () => {
              const failed = await play(steps).then(
                () => false,
                () => true,
              );
              if (!failed) throw new Error('This passes now. Take it off the list of expected failures.');
            });
          }
        }
      });
    }
  });
}
