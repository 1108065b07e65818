// Fills in a form and reads the result, in a throwaway browser. Run: node examples/library.js
import { openTab, renderResult } from 'praisonai-browser';
import { startExampleSite } from './site/server.js';

const site = await startExampleSite();
const tab = await openTab({ engine: 'cdp' });
try {
  await tab.navigate(`${site.url}signup`);
  console.log((await tab.snapshot()).data.text);

  await tab.type('[name=name]', 'Ada Lovelace');
  await tab.type('[name=email]', 'ada@example.com');
  await tab.select('[name=plan]', 'Pro');
  await tab.check('text=Accept terms');
  // The result holds the page that the click opened, so there is no need to look again.
  console.log(renderResult(await tab.click('text=Register')));
} finally {
  await tab.close();
  await site.stop();
}
