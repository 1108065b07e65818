import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mcpServer } from '../support/mcp.js';
import { installed } from '../support/paths.js';
import { execute } from '../support/workspace.js';
import { refFinder } from './refs.js';

const targetOf = refFinder(/\[ref=(\w+)\]/);

export function playwrightCli(workspace) {
  const place = workspace.peer();
  const run = (...args) => execute(process.execPath, [installed('.bin/playwright-cli'), ...args], place);
  const picture = join(place.cwd, 'screenshot.png');
  const launchOptions = { executablePath: workspace.chrome, headless: true, chromiumSandbox: false };
  mkdirSync(join(place.cwd, '.playwright'));
  writeFileSync(
    join(place.cwd, '.playwright', 'cli.config.json'),
    JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions } }),
  );
  return {
    name: 'Playwright CLI',
    start: () => run('open'),
    navigate: (url) => run('goto', url),
    snapshot: () => run('snapshot'),
    targetOf,
    type: (target, text) => run('fill', target, text),
    select: (target, option) => run('select', target, option),
    check: (target) => run('check', target),
    click: (target) => run('click', target),
    evaluate: (code) => run('eval', `() => ${code}`),
    screenshot: () => run('screenshot', `--filename=${picture}`).then(() => readFile(picture)),
    stop: () => run('close'),
  };
}

export function playwrightMcp(workspace) {
  const flags = ['--headless', '--isolated', '--no-sandbox', '--executable-path', workspace.chrome];
  const { call, image, lifecycle } = mcpServer([installed('.bin/playwright-mcp'), ...flags], workspace.peer());
  const click = (target) => call('browser_click', { target });
  return {
    name: 'Playwright MCP',
    ...lifecycle,
    navigate: (url) => call('browser_navigate', { url }),
    snapshot: () => call('browser_snapshot'),
    targetOf,
    type: (target, text) => call('browser_type', { target, text }),
    select: (target, option) => call('browser_select_option', { target, values: [option] }),
    check: click,
    click,
    evaluate: (code) => call('browser_evaluate', { function: `() => ${code}` }),
    screenshot: () => image('browser_take_screenshot', { type: 'png' }),
  };
}
