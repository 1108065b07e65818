// Every way in, behind one function that has a scripted model send the same actions through it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BrowserAgent } from 'praisonai-browser';
import { findModel } from '../../dist/agent/model/client.js';
import { createQuickCli, execute } from '../cli/rig.js';
import { healthOf, launchWatched } from '../extension/support.js';
import { freePort, ROOT } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';
import { eventually } from '../support/processes.js';

export const SECRET = 'Tr0ub4dor&3';

/** The actions with each target's name replaced by the latest ref that was shown for it. */
function withRefs(actions, shown) {
  const marks = [...shown.matchAll(/\[(e\d+) [\w-]+ "([^"]*)"/g)];
  return actions.map((action) => {
    const ref = marks.findLast((mark) => mark[2] === action.target)?.[1];
    return ref ? { ...action, target: ref } : action;
  });
}

const flagsFor = ({ allowedDomains = [], secret, sites = [], confirm }) => [
  ...sites.flatMap((site) => ['--site', site]),
  ...(confirm ? ['--confirm'] : []),
  ...allowedDomains.flatMap((domain) => ['--allow-domain', domain]),
  ...(secret ? ['--secret', 'TOKEN'] : []),
];

/**
 * Sets up, for the enclosing suite, the ways in by name. Each takes `{ goal, url, turns, ...permissions }`, where a
 * turn is a list of actions that the model sends together, and gives all the text that the model was shown.
 * `onReady` gets the CLI and the endpoint that they share.
 */
export function useWays(onReady) {
  let model;
  let cli;
  let redis;
  let panel;
  let chrome;
  const shown = () => model.requests.map(shownIn).join('\n');

  before(async () => {
    model = await startModel();
    const redisPort = String(await freePort());
    const env = {
      TOKEN: SECRET,
      PRAISONAI_BROWSER_ENGINE: 'cdp',
      PRAISONAI_REDIS_URL: `redis://127.0.0.1:${redisPort}`,
    };
    cli = createQuickCli({ ...model.env, ...env });
    const settings = ['--bind', '127.0.0.1', '--port', redisPort, '--dir', cli.folder, '--appendonly', 'yes'];
    redis = spawn('redis-server', [...settings, '--appendfsync', 'always']);
    await once(redis.stdout, 'data');
    onReady?.({ cli, model });
  });
  after(async () => {
    await panel?.client.close();
    redis.kill('SIGKILL');
    await cli.dispose();
    model.stop();
  });

  /** The guard's own question, whether the goal covers an action, gets a no and uses up no reply. */
  function script(...replies) {
    let turn = 0;
    model.script((request) => {
      if (/^Goal: .*\nAction: /m.test(shownIn(request))) return 'no';
      const reply = replies[Math.min(turn++, replies.length - 1)];
      return typeof reply === 'function' ? reply(request) : reply;
    });
  }

  /** For the ways that run the loop. */
  const looping = (start) => async (task) => {
    const replyWith = (turn) => (request) =>
      withRefs(turn, shownIn(request)).map(({ action, ...args }) => [action, args]);
    script(...task.turns.map(replyWith), done('Finished'));
    await start(task);
    return shown();
  };

  async function queue(command, ...args) {
    const { default: Command } = await import(`../../plugins/queue/dist/commands/browser/queue/${command}.js`);
    const { code, output } = await execute(Command, args, cli);
    if (code !== 0) throw new Error(output);
  }

  return {
    run: looping((task) => cli.browser('run', task.goal, '--url', task.url, ...flagsFor(task))),

    async act(task) {
      await cli.ok('navigate', task.url);
      const replyWith = (turn) => (request) =>
        JSON.stringify({ outcome: 'ready', steps: withRefs(turn, shownIn(request)) });
      script(...task.turns.map(replyWith));
      for (const _ of task.turns) await cli.browser('act', task.goal, '--no-cache', ...flagsFor(task));
      return shown();
    },

    async MCP(task) {
      const client = new Client({ name: 'test', version: '1' });
      const args = [join(ROOT, 'bin/browser.cjs'), 'mcp', ...flagsFor(task)];
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args, env: cli.env, cwd: cli.folder }),
      );
      let seen = '';
      try {
        for (const turn of [[{ action: 'navigate', url: task.url }], ...task.turns]) {
          const { content } = await client.callTool({ name: 'batch', arguments: { actions: withRefs(turn, seen) } });
          seen += `${content[0].text}\n`;
        }
      } finally {
        await client.close();
      }
      return seen;
    },

    'the library': looping(({ goal, url, allowedDomains, secret, sites, confirm }) => {
      const browser = { home: cli.home, profile: 'default', engine: 'cdp', headless: true };
      const permissions = { allowedDomains, sites, confirm, secrets: secret && { TOKEN: SECRET } };
      const agent = new BrowserAgent({ ...browser, ...permissions, model: findModel(undefined, model.env) });
      return agent.run(goal, { startUrl: url });
    }),

    'the queue': looping(async (task) => {
      await queue('add', task.goal, '--url', task.url);
      await queue('work', '--until-empty', ...flagsFor(task));
    }),

    // Last, since its Chrome takes the profile from the others. It has no settings for permissions.
    'the panel': looping(async ({ goal, url }) => {
      if (!chrome) await cli.ok('close', '--all');
      chrome ??= await launchWatched(cli, '--url', url);
      panel ??= await chrome.openPanel();
      await chrome.openTab(url);
      await panel.start(goal);
      await eventually(() => model.requests.length > 0);
      // The person says no to whatever is asked.
      const deny = `document.getElementById('question').hidden || document.getElementById('no').click()`;
      await eventually(async () => {
        await panel.evaluate(deny);
        return !(await healthOf(cli)).extension_busy;
      });
    }),
  };
}
