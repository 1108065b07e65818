import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { writeNewFile } from '../../dist/browser/chrome/downloads.js';
import { findChrome } from '../../dist/browser/chrome/find.js';

describe("Chrome's files", () => {
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'praisonai-test-'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  function install(path, mode = 0o755) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), '', { mode });
    return join(folder, path);
  }

  it("are found on Linux: Chrome before Chromium before Playwright's newest download", () => {
    const env = { PATH: `${folder}/bin:${folder}/opt`, HOME: folder };
    install('bin/google-chrome', 0o644);
    assert.equal(findChrome(env, 'linux'), undefined);
    install('.cache/ms-playwright/chromium-999/chrome-linux/chrome');
    for (const path of [
      '.cache/ms-playwright/chromium-1200/chrome-linux64/chrome',
      'bin/chromium',
      'opt/google-chrome',
    ]) {
      const installed = install(path);
      assert.equal(findChrome(env, 'linux'), installed);
    }
    assert.equal(findChrome({ ...env, CHROME_PATH: 'chromium' }, 'linux'), join(folder, 'bin/chromium'));
    assert.equal(findChrome({ ...env, CHROME_PATH: join(folder, 'absent') }, 'linux'), undefined);
  });

  it('are found where macOS and Windows keep them', () => {
    install('Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
    assert.match(findChrome({ HOME: folder }, 'darwin'), /MacOS\/Google Chrome$/);
    const edge = install('x86/Microsoft/Edge/Application/msedge.exe');
    assert.equal(findChrome({ 'ProgramFiles(x86)': join(folder, 'x86'), HOME: folder }, 'win32'), edge);
    const besideProgramFiles = install('Programs (x86)/Microsoft/Edge/Application/msedge.exe');
    assert.equal(findChrome({ PROGRAMFILES: join(folder, 'Programs'), HOME: folder }, 'win32'), besideProgramFiles);
  });

  it('are downloaded under a harmless base name', async () => {
    const names = {
      '../../up.txt': 'up.txt',
      'C:\\Windows\\win.ini': 'win.ini',
      '.bashrc': 'bashrc',
      '..': 'download',
      'nul.txt': '_nul.txt',
      'a\u202egpj.exe': 'a_gpj.exe',
      [`${'字'.repeat(200)}.pdf`]: `${'字'.repeat(50)}.pdf`,
    };
    for (const [suggested, name] of Object.entries(names)) {
      assert.equal(await writeNewFile(folder, suggested, ''), join(folder, name));
    }
  });

  it('never overwrite each other', async () => {
    const paths = await Promise.all(['0', '1', '2'].map((content) => writeNewFile(folder, 'a.txt', content)));
    assert.deepEqual(
      paths.map((path) => readFileSync(path, 'utf8')),
      ['0', '1', '2'],
    );
    assert.deepEqual(readdirSync(folder).sort(), paths.map((path) => basename(path)).sort());
    assert.deepEqual(readdirSync(folder).sort(), ['a (1).txt', 'a (2).txt', 'a.txt']);
  });
});
