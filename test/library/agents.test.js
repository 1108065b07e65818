import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { findModel } from '../../dist/agent/model/client.js';
import { browserSubagent, CDPBrowserAgent } from '../../dist/index.js';
import { createCli } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';
import { addSignupForm, startSite } from '../support/site.js';

describe("the library's agents", () => {
  const cli = createCli();
  let site;
  let endpoint;
  let options;
  let startUrl;
  before(async () => {
    [site, endpoint] = await Promise.all([startSite(), startModel(done('Two plans'))]);
    options = {
      home: cli.home,
      headless: true,
      model: findModel('m', endpoint.env),
    };
    startUrl = addSignupForm(site);
  });
  after(async () => {
    endpoint.stop();
    site.stop();
    await cli.dispose();
  });

  it('remembers earlier goals and the last page until it is reset', async () => {
    const agent = new CDPBrowserAgent({ ...options, sessionId: 'mine' });
    const { status, answer, session_id } = await agent.run('Count the plans', { startUrl });
    assert.deepEqual([status, answer, session_id.slice(0, 5)], ['completed', 'Two plans', 'mine-']);
    await agent.run('Name them');
    assert.match(shownIn(endpoint.requests.at(-1)), /Count the plans\nYour answer: Two plans[\s\S]*Join us/);
    agent.reset('next');
    await agent.run('Start over');
    assert.equal(agent.sessionId, 'next');
    assert.doesNotMatch(shownIn(endpoint.requests.at(-1)), /plans|Join us/);
  });

  it('offers a goal as a tool whose input grants nothing', async () => {
    const tool = browserSubagent({ ...options, profile: 'warm', secrets: { TOKEN: 'abcd1234' } });
    assert.match((await tool.execute({ task: 'read the page', url: startUrl })).answer, /Join us/);
    const refused = [
      { task: 'read the page', url: pathToFileURL(options.home).href },
      { task: 'run script "report(1)"', url: startUrl },
      { task: 'fill City with {{TOKEN}}', url: startUrl },
    ];
    for (const input of refused) assert.match((await tool.execute(input)).error, /not allowed|only on a site/);
    assert.match((await tool.execute({ task: '' })).error, /goal is empty/);
  });
});
