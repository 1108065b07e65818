import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { openWidget } from '../libraries.js';

const WIPE = `localStorage.clear(); sessionStorage.clear();
  Promise.resolve(indexedDB.databases()).then((all) => Promise.all(all.map(({ name }) => new Promise((done) => (indexedDB.deleteDatabase(name).onsuccess = done))))).then(() => 0)`;

/** Saves the state, as a file would hold it, and empties the site's storage. */
async function saveAndWipe(t) {
  const { data, effects } = await t.perform('saveState');
  await wipe(t);
  return { state: JSON.parse(JSON.stringify(data)), notices: effects.notices };
}

async function wipe(t) {
  await t.open('');
  await t.js(WIPE);
}

export const logins = {
  async 'carries what idb-keyval stored, of every type'(t) {
    await openWidget(t, 'stored-login.js', 'none');
    await t.js('signIn()');
    const before = await t.js('describe()');
    const { state, notices } = await saveAndWipe(t);
    assert.match(notices.join(), /cannot leave the browser/);
    await t.do('loadState', { state });
    await openWidget(t, 'stored-login.js', 'none');
    assert.equal(await t.js('describe()'), before);
    await wipe(t);
  },
  async 'gives session storage to the first page of its site, and only once'(t) {
    await t.open(`<script>sessionStorage.ticket = '"7" ü'</script>`);
    const { state } = await saveAndWipe(t);
    await t.do('navigate', { url: 'about:blank' });
    await t.do('loadState', { state });
    await t.open('<script>report(sessionStorage.ticket); sessionStorage.clear()</script>');
    await t.do('refresh');
    t.happened('"7" ü', 'undefined');
  },
  async 'keeps a partitioned cookie in its partition'(t) {
    t.site.route('/widget', ({ request, response, url }) => {
      if (url.search) response.setHeader('set-cookie', 'seat=4; Secure; SameSite=None; Partitioned; Path=/');
      return `<p>Sent: ${request.headers.cookie ?? 'none'}`;
    });
    const embed = (query = '') => t.open(`<iframe src="${t.site.otherOrigin}/widget${query}"></iframe>`);
    await embed('?sign-in');
    const { state } = await saveAndWipe(t);
    await t.do('cookies', { all: true, clear: true });
    assert.match(await embed(), /Sent: none/);
    await t.do('loadState', { state });
    assert.match(await embed(), /Sent: seat=4/);
    assert.match(await t.do('navigate', { url: `${t.site.otherOrigin}/widget` }), /Sent: none/);
    await t.do('cookies', { all: true, clear: true });
  },
  async 'loads a login that version 0.1.0 saved'(t) {
    const file = readFileSync(new URL('../../fixtures/login-0.1.0.json', import.meta.url), 'utf8');
    await t.do('loadState', { state: JSON.parse(file.replace(/http:\/\/127\.0\.0\.1:\d+/, t.site.origin)) });
    await t.open('');
    assert.deepEqual(await t.js('[document.cookie.includes("member=ada"), localStorage.theme]'), [true, 'dunkel']);
    await t.do('cookies', { clear: true });
    await wipe(t);
  },
};
