import assert from 'node:assert/strict';
import { join } from 'node:path';
import { build } from 'esbuild';
import * as fc from 'fast-check';
import { matchesDomain } from '../../dist/page/domains.js';
import { ROOT } from '../support/cli.js';

describe("the extension's network rules", () => {
  it('allow exactly the URLs that the page layer allows', async () => {
    const entryPoints = [join(ROOT, 'extension/src/tabs/allow-list.ts')];
    const [{ text }] = (await build({ entryPoints, bundle: true, format: 'esm', write: false })).outputFiles;
    const { urlExpression } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

    const joined = (...parts) => fc.tuple(...parts.map((part) => fc.constantFrom(...part))).map((all) => all.join(''));
    const hosts = [
      'a.test',
      'A.test.',
      'b.a.test',
      'axtest',
      'xa.test',
      'a.test.b.test',
      '127.0.0.1',
      '[::1]',
      'bü.test',
    ];
    const ports = ['', '', ':80', ':443', ':8080'];
    const pattern = fc.oneof(fc.constant('*'), joined(['', '*.'], hosts, ports), joined(['', '*.'], hosts, ports));
    const url = joined(
      ['http', 'https', 'ws', 'wss', 'ftp'],
      ['://'],
      ['', '', 'a.test@', 'a.test:80@'],
      hosts,
      ports,
      ['/', '/@a.test/', '/?x=http://a.test/'],
    );
    fc.assert(
      fc.property(pattern, url, (domain, given) => {
        const { href } = new URL(given);
        assert.equal(new RegExp(urlExpression(domain)).test(href), matchesDomain(href, [domain]));
      }),
      { seed: 8765, numRuns: 20_000 },
    );
  });
});
