import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCli } from '../support/cli.js';
import { startSite } from '../support/site.js';

describe('chrome install', () => {
  let cli;
  let site;
  let bin;
  /** A machine with no browser, on which Playwright's download is refused. */
  const install = () => {
    const env = { PATH: bin, CHROME_PATH: '', PLAYWRIGHT_BROWSERS_PATH: bin, PLAYWRIGHT_DOWNLOAD_HOST: site.origin };
    return cli.run('praisonai', ['browser', 'chrome', 'install', '--json'], { env: { ...env, NO_PROXY: '127.0.0.1' } });
  };
  before(async function () {
    // Elsewhere the browser is found outside PATH, so it cannot be hidden.
    if (process.platform !== 'linux') this.skip();
    cli = createCli();
    site = await startSite();
    bin = join(cli.folder, 'bin');
    mkdirSync(bin);
  });
  after(async () => {
    await cli?.dispose();
    site?.stop();
  });

  it('uses a browser that is there', async () => {
    assert.equal((await cli.ok('chrome', 'install', '--json')).json.installed, false);
  });

  it('tries the download, and then prints the command to run', async () => {
    const { code, json, stderr } = await install();
    assert.match(stderr, /That download failed: .*404/);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.ok(site.requests.some((url) => url.endsWith('.zip')));
    assert.deepEqual([code, json.code], [2, 'ENVIRONMENT']);
    assert.match(json.error, /sudo (apt-get|dnf) install -y chromium/);
  });

  it('falls back on apt as root on Debian @slow', async function () {
    if (process.getuid() !== 0 || !existsSync('/etc/debian_version')) this.skip();
    const apt = `#!/bin/sh\necho "$*" >> ${bin}/calls\n[ $1 = update ] || /bin/cp $0 ${bin}/chromium\n`;
    writeFileSync(join(bin, 'apt-get'), apt, { mode: 0o755 });
    assert.deepEqual((await install()).json, { success: true, path: join(bin, 'chromium'), installed: true });
    assert.match(readFileSync(join(bin, 'calls'), 'utf8'), /^update.*\ninstall .*--no-upgrade chromium\n$/);
  });
});
