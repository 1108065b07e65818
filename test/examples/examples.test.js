import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createCli, ROOT } from '../support/cli.js';

const FOLDER = join(ROOT, 'examples');
const OUTCOMES = {
  'library.js': /Thank you, Ada Lovelace\. You are on the Pro plan/,
  'mcp-client.js': /Your message was sent/,
  'replay-flow.js': /The site received:.*grace@example\.com.*Team/s,
};

describe('the examples', () => {
  let cli;
  before(() => {
    cli = createCli();
  });
  after(() => cli.dispose());

  for (const name of readdirSync(FOLDER).filter((file) => file.endsWith('.js'))) {
    it(`runs ${name}`, async () => {
      const options = { env: cli.env, cwd: cli.folder };
      const { stdout } = await promisify(execFile)(process.execPath, [join(FOLDER, name)], options);
      assert.match(stdout, OUTCOMES[name]);
    });
  }
});
