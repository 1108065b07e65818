import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mcpServer } from '../support/mcp.js';
import { installed } from '../support/paths.js';
import { execute } from '../support/workspace.js';
import { refFinder } from './refs.js';

const PAGE_ID = 1;
const targetOf = refFinder(/uid=(\w+)/);

function flagsFor({ chrome }) {
  return ['--headless', '--isolated', '-e', chrome, '--no-usage-statistics', '--no-performance-crux'];
}

export function devtoolsCli(workspace) {
  const place = workspace.peer();
  const run = (...args) => execute(process.execPath, [installed('.bin/chrome-devtools'), ...args], place);
  const onPage = (name, ...args) => run(name, String(PAGE_ID), ...args);
  const picture = join(place.cwd, 'screenshot.png');
  const fill = (target, text) => onPage('fill', target, text);
  const click = (target) => onPage('click', target);
  return {
    name: 'DevTools CLI',
    start: () => run('start', ...flagsFor(workspace)),
    navigate: (url) => onPage('navigate_page', '--url', url),
    snapshot: () => onPage('take_snapshot'),
    targetOf,
    type: fill,
    select: fill,
    check: click,
    click,
    evaluate: (code) => run('evaluate_script', `() => ${code}`, '--pageId', String(PAGE_ID)),
    screenshot: () => onPage('take_screenshot', '--filePath', picture).then(() => readFile(picture)),
    stop: () => run('stop'),
  };
}

export function devtoolsMcp(workspace) {
  const flags = [...flagsFor(workspace), '--viewport', '1280x720'];
  const server = mcpServer([installed('.bin/chrome-devtools-mcp'), ...flags], workspace.peer());
  const call = (name, fields) => server.call(name, { pageId: PAGE_ID, ...fields });
  const fill = (uid, value) => call('fill', { uid, value });
  const click = (uid) => call('click', { uid });
  return {
    name: 'DevTools MCP',
    ...server.lifecycle,
    navigate: (url) => call('navigate_page', { url }),
    snapshot: () => call('take_snapshot'),
    targetOf,
    type: fill,
    select: fill,
    check: click,
    click,
    evaluate: (code) => call('evaluate_script', { function: `() => ${code}` }),
    screenshot: () => server.image('take_screenshot', { pageId: PAGE_ID }),
  };
}
