import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import CDP from 'chrome-remote-interface';
import { debugPortVersion } from '../../dist/browser/chrome/socket.js';
import { openBrowser } from '../../dist/daemon/open.js';
import { createCli, freePort } from '../support/cli.js';
import { eventually } from '../support/processes.js';
import { startSite } from '../support/site.js';

describe('browsers', () => {
  let owner;
  let cli;
  let site;
  let port;
  let pid;
  before(async () => {
    [owner, cli, site, port] = [createCli(), createCli(), await startSite(), String(await freePort())];
    ({ pid } = (await owner.ok('chrome', 'start', '--port', port, '--json')).json);
    await owner.ok('navigate', site.route('/theirs', 'Their page'));
  });
  after(async () => {
    await Promise.all([cli.dispose(), owner.dispose()]);
    site.stop();
  });
  const request = (more) => ({ engine: 'cdp', home: cli.home, headless: true, options: {}, env: cli.env, ...more });

  it('are started once on a debug port', async () => {
    const again = (await owner.ok('chrome', 'start', '--port', port, '--json')).json;
    assert.deepEqual([again.started, again.pid], [false, pid]);
    assert.match((await cli.ok('chrome', 'status', '--port', port)).stdout, /Running: .*started elsewhere/);
    assert.match(
      (await owner.browser('chrome', 'start', '--port', String(await freePort()))).stderr,
      /already running on port/,
    );
  });

  it('are attached to by port or address, and never stopped by a guest', async () => {
    assert.match((await cli.ok('content', '--port', port)).stdout, /Their page/);
    assert.match((await cli.ok('content', '--cdp-url', `http://localhost:${port}`)).stdout, /Their page/);
    assert.match((await cli.ok('close', '--all')).stdout, /^Let go of .*\nLet go of /);
    assert.match((await owner.ok('content')).stdout, /Their page/);
  });

  it('give what a page logged before it was attached to', async () => {
    await owner.ok('js', 'console.warn("said early")');
    const { stdout } = await cli.ok('console', '--port', port);
    await cli.ok('close', '--all');
    assert.equal(stdout.match(/said early/g)?.length, 1);
  });

  it("know a page by Chrome's whole id for it, but not by any longer text", async () => {
    const { id } = (await CDP.List({ port: Number(port) })).find(({ url }) => url.endsWith('/theirs'));
    assert.match((await owner.ok('content', id)).stdout, /Their page/);
    assert.match((await owner.browser('content', `${id}0`)).stderr, /Page not found/);
  });

  it('load a tab again that crashed before it was attached to', async () => {
    const other = createCli();
    try {
      const otherPort = await freePort();
      await other.ok('chrome', 'start', '--port', String(otherPort));
      const page = await CDP({ port: otherPort, local: true });
      await page.Page.enable();
      await Promise.all([
        page.Page.loadEventFired(),
        page.Page.navigate({ url: site.route('/fragile', 'Back again') }),
      ]);
      await page.Inspector.enable();
      await Promise.all([page.Inspector.targetCrashed(), void page.Page.crash().catch(() => {})]);
      await page.close();
      assert.match((await other.ok('wait', '--text', 'Back again')).stdout, /^Found/);
    } finally {
      await other.dispose();
    }
  });

  it('delete the temporary folders of a killed process, and no others', async () => {
    const scratch = join(cli.folder, 'tmp');
    const dead = spawnSync(process.execPath, ['-e', '0']).pid;
    const [orphan, ...kept] = [`${dead}-${hostname()}`, `${process.pid}-${hostname()}`, `${dead}-elsewhere`].map(
      (owner) => join(scratch, `praisonai-profile-${owner}-abc123`),
    );
    for (const folder of [orphan, ...kept]) mkdirSync(folder, { recursive: true });
    const other = createCli({ TMPDIR: scratch });
    try {
      await other.ok('snapshot');
      await eventually(() => !existsSync(orphan));
      assert.deepEqual(kept.filter(existsSync), kept);
    } finally {
      await other.dispose();
    }
  });

  it('are not sought on a port that something else holds', async () => {
    const { code, stderr } = await cli.browser('back', '--port', new URL(site.origin).port);
    assert.deepEqual([code, /not a browser's debug port/.test(stderr)], [2, true]);
  });

  it('name the live holder of a profile', async () => {
    const profileDir = join(owner.home, 'browser/profiles/chrome/default');
    await assert.rejects(
      openBrowser(request({ profileDir })),
      new RegExp(`in use by another browser \\(process ${pid}\\)`),
    );
  });

  it("start despite a dead holder's lock from another machine, and use the proxy", async () => {
    const profileDir = join(cli.home, 'browser/profiles/chrome/proxied');
    mkdirSync(profileDir, { recursive: true });
    symlinkSync('another-host-1', join(profileDir, 'SingletonLock'));
    site.route('/through', ({ request }) => `Asked for ${request.url}`);
    const { stdout } = await cli.ok(
      'navigate',
      'http://site.invalid/through',
      '--profile',
      'proxied',
      '--proxy',
      site.origin,
    );
    assert.match(stdout, /Asked for http:\/\/site.invalid\/through/);
    await cli.ok('close', '--profile', 'proxied');
  });

  it('load an extension while running, and report one that cannot be loaded', async () => {
    const folder = join(cli.folder, 'extension');
    mkdirSync(folder);
    const content_scripts = [{ matches: ['http://127.0.0.1/*'], js: ['mark.js'], run_at: 'document_end' }];
    writeFileSync(
      join(folder, 'manifest.json'),
      JSON.stringify({ manifest_version: 3, name: 'Mark', version: '1', content_scripts }),
    );
    writeFileSync(join(folder, 'mark.js'), 'document.body.append(" marked")');
    await cli.ok('js', '1');
    const notices = [];
    const browser = await openBrowser(request({ extensions: [cli.folder, folder] }), {
      notify: (text) => notices.push(text),
    });
    await browser.release();
    assert.deepEqual([browser.started, notices.length], [false, 1]);
    assert.match(notices[0], /did not load the extension/);
    await eventually(async () =>
      (await cli.ok('navigate', site.route('/mine', 'Mine'))).stdout.includes('Mine marked'),
    );
  });

  it('are stopped by their owner', async () => {
    assert.match((await owner.ok('chrome', 'stop')).stdout, /^Closed /);
    assert.equal(await debugPortVersion(Number(port)), undefined);
  });
});
