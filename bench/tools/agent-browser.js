import { chmodSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installed } from '../support/paths.js';
import { execute } from '../support/workspace.js';
import { refFinder } from './refs.js';

// The native program itself: its npm launcher would add Node's start-up to every command.
const PROGRAM = installed(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);

export function agentBrowser(workspace) {
  const place = workspace.peer({ AGENT_BROWSER_EXECUTABLE_PATH: workspace.chrome });
  const run = (...args) => execute(PROGRAM, args, place);
  const picture = join(place.cwd, 'screenshot.png');
  return {
    name: 'agent-browser',
    start: () => chmodSync(PROGRAM, 0o755),
    navigate: (url) => run('open', url),
    snapshot: () => run('snapshot'),
    targetOf: refFinder(/ref=(e\d+)/, '@'),
    type: (target, text) => run('fill', target, text),
    select: (target, option) => run('select', target, option),
    check: (target) => run('check', target),
    click: (target) => run('click', target),
    evaluate: (code) => run('eval', code),
    screenshot: () => run('screenshot', picture).then(() => readFile(picture)),
    batch: (commands) => execute(PROGRAM, ['batch', '--bail'], { ...place, input: JSON.stringify(commands) }),
    stop: () => run('close'),
  };
}
