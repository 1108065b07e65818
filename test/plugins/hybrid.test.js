import assert from 'node:assert/strict';
import { createCli } from '../support/cli.js';
import { startSite } from '../support/site.js';

describe('the hybrid engine', () => {
  const cli = createCli();
  let site;
  const run = (flags = [], env = {}) => {
    const url = site.route('/', '<p id=agent></p><script>agent.textContent = navigator.userAgent</script>');
    const goal = `expect "${flags.includes('firefox') ? 'Firefox/' : 'Chrome/'}"`;
    return cli.run('praisonai-browser', ['run', goal, '--engine', 'hybrid', '--url', url, ...flags], {
      env: { BROWSER_HEADLESS: '', DISPLAY: '', WAYLAND_DISPLAY: '', ...env },
    });
  };
  const chooses = async (choice, ...args) => {
    const { code, output } = await run(...args);
    assert.equal(code, 0, output);
    assert.match(output, choice);
  };

  before(async () => {
    site = await startSite();
  });
  after(async () => {
    site.stop();
    await cli.dispose();
  });

  it('takes Playwright for a browser that the others cannot drive @slow', () =>
    chooses(/chose playwright: .*cdp: it cannot drive firefox/, ['--browser', 'firefox']));

  it('gives the obstacle of each engine when none is available', async () => {
    const { code, stderr } = await run(['--headless'], { CHROME_PATH: '/no/such/chrome' });
    assert.equal(code, 2);
    assert.match(
      stderr,
      /No engine is available\.\n {2}extension: not with --headless\n {2}cdp: Could not find.*\n {2}playwright: /,
    );
  });

  it('takes cdp when no bridge answers', () => chooses(/chose cdp: .*extension: Cannot reach/));

  describe('with the extension connected', () => {
    before(async () => {
      await cli.ok('close', '--all');
      const url = site.route('/open', '<p>The page that was open');
      await cli.ok('launch', '--engine', 'extension', '--url', url);
    });

    it('takes it, and still goes to --url', () => chooses(/chose extension: it is connected and idle/));

    it('passes it over with --headless', () => chooses(/chose cdp: .*extension: not with --headless/, ['--headless']));

    it('passes it over while it is busy', async () => {
      const working = new Promise((resolve) => site.route('/working', resolve));
      const goal = `go to ${site.origin}/working`;
      const other = cli.start('praisonai-browser', ['run', goal, '--engine', 'extension', '--url', site.origin]);
      await working;
      await chooses(/chose cdp: .*extension: Extension already running a session/).finally(() => other.child.kill());
      await other.result;
    });
  });
});
