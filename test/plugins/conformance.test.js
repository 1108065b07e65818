import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openBrowser } from '../../dist/daemon/open.js';
import { conformance } from '../conformance/suite.js';

const NO_RULES =
  "Playwright's headers follow redirects to other origins, and its logins are set before a context starts";
const NO_RESPONSES = 'Playwright cannot hold a response before the browser acts on it';
const EVERYWHERE = {
  'keeps the page usable after a redirect to another application': NO_RESPONSES,
  'is not broken by a page that replaces built-ins': 'Playwright offers no isolated world',
  'sends a header to its origin alone, through redirects and later visits': NO_RULES,
  'takes a login out of the address, so that the page can fetch': NO_RULES,
  'says that a login is wrong, and keeps the right one from other origins': NO_RULES,
};
const EXPECTED_FAILURES = {
  chromium: { ...EVERYWHERE, 'saves the PDF that a form gets, and sends the form once': NO_RESPONSES },
  firefox: {
    ...EVERYWHERE,
    'sorts a SortableJS list with HTML drag and drop, down and up': 'Firefox never drops what WebDriver drags',
    'drops files and folders on react-dropzone, and not beside it': 'WebDriver BiDi cannot drop files',
    'answers the pickers of the File System Access API': 'Firefox has no such pickers',
    'uploads a folder, to an input that takes one': 'WebDriver BiDi cannot give an input a folder',
    'keeps a partitioned cookie in its partition': 'Playwright does not reach partitioned cookies in Firefox',
    'says that a download failed': 'Firefox reports no end to a download link that gets an HTTP error',
    'keeps the page usable after each way of opening another application':
      'Firefox does not announce a script that sets `location` to an application',
    'drags with HTML drag and drop': 'Firefox never drops what WebDriver drags',
    'resizes the viewport, and keeps one coordinate space on a device': 'Firefox has no mobile emulation',
    'stops a script that does not return': 'WebDriver BiDi cannot stop a script',
    'leaves a page that is frozen': 'WebDriver BiDi cannot stop a script',
  },
};

for (const [name, expectedFailures] of Object.entries(EXPECTED_FAILURES)) {
  describe(`Playwright with ${name}`, () => {
    let home;
    let browser;
    before(async () => {
      home = mkdtempSync(join(tmpdir(), 'praisonai-playwright-'));
      const options = { browser: name };
      browser = await openBrowser({
        engine: 'playwright',
        home,
        temporary: true,
        headless: true,
        options,
        env: process.env,
      });
    });
    after(async () => {
      await browser.close();
      rmSync(home, { recursive: true, force: true });
    });

    conformance(`playwright, ${name}`, {
      expectedFailures,
      oneIn: name === 'firefox' ? 8 : 3,
      async open() {
        const tab = await browser.openTab({ scope: 'own', downloadDir: join(home, 'downloads') });
        return { tab, close: () => tab.close() };
      },
    });
  });
}
