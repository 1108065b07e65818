import assert from 'node:assert/strict';
import { Parser } from '@oclif/core';
import { parse } from 'shell-quote';
import { loadCommand, loadHost } from '../../dist/host/host.js';
import { estimateTokens } from '../../dist/page/render.js';
import { createCli } from '../support/cli.js';

describe('guide', () => {
  let cli;
  let guide;
  before(async () => {
    cli = createCli();
    guide = (await cli.run('browser', ['guide'])).stdout;
  });
  after(() => cli.dispose());

  it('is a short skill file', () => {
    // A plain YAML value holds no ": " and no " #".
    assert.match(guide, /^---\nname: [a-z-]{1,64}\ndescription: \w[^:#<>\n]{1,1023}\n---\n/);
    assert.ok(estimateTokens(guide) < 1200);
  });

  it('shows only commands, arguments and flags that exist', async () => {
    const host = await loadHost();
    const blocks = [...guide.matchAll(/```sh\n(.*?)\n```/gs)].flatMap(([, block]) => block.split('\n'));
    const lines = blocks
      .filter((line) => line !== 'END')
      .map((line) => line.replace(/^praisonai-browser | <<'END'$/g, ''));
    assert.ok(lines.length > 30);
    for (const line of lines) {
      const words = parse(line).filter((word) => typeof word === 'string');
      const idOf = (length) => ['browser', ...words.slice(0, length)].join(':');
      const length = [2, 1].find((count) => host.findCommand(idOf(count)));
      assert.ok(length, line);
      const { args, flags, baseFlags, strict } = await loadCommand(host, idOf(length));
      const ownArgs = Object.entries(args ?? {}).map(([name, arg]) => [name, { ...arg, ignoreStdin: true }]);
      const grammar = { args: Object.fromEntries(ownArgs), flags: { ...baseFlags, ...flags }, strict };
      await assert.doesNotReject(Parser.parse(words.slice(length), grammar), line);
    }
  });
});
