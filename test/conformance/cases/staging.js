import assert from 'node:assert/strict';
import { startSite } from '../../support/site.js';

/** A browser keeps a login and a header for an origin, so each case has its own. */
const onNewSite = (steps) => async (t) => {
  const site = await startSite();
  await steps(t, site).finally(site.stop);
};

const behindLogin =
  (login, html) =>
  ({ request, response }) =>
    request.headers.authorization === `Basic ${Buffer.from(login).toString('base64')}`
      ? html
      : void response.writeHead(401, { 'www-authenticate': 'Basic realm="Stage"' }).end('Who are you?');

export const staging = {
  'sends a header to its origin alone, through redirects and later visits': onNewSite(async (t, site) => {
    const seen = {};
    const noting = (path, answer) =>
      site.route(path, (call) => {
        seen[path] = call.request.headers['x-stage'];
        return answer(call);
      });
    noting('/away', () => '');
    noting('/bounce', ({ response }) => void response.writeHead(302, { location: `${site.otherOrigin}/away` }).end());
    const later = noting('/later', () => '');
    const url = noting('/', () => '<iframe src=/bounce></iframe>');
    await t.do('navigate', { url, header: ['X-Stage: blue, green'] });
    await t.do('navigate', { url: later });
    const sent = 'blue, green';
    assert.deepEqual(seen, { '/': sent, '/bounce': sent, '/away': undefined, '/later': sent });
  }),

  'takes a login out of the address, so that the page can fetch': onNewSite(async (t, site) => {
    const script = `<script>fetch('/stock').then((reply) => document.body.append('Stock: ' + reply.status))</script>`;
    site.route('/stock', behindLogin('ada:p@ss:wörd', ''));
    const url = site.route('/', behindLogin('ada:p@ss:wörd', `<body>${script}`));
    const result = await t.do('navigate', { url: url.replace('//', `//ada:${encodeURIComponent('p@ss:wörd')}@`) });
    assert.match(result, /Stock: 200/);
    assert.doesNotMatch(result, /ada/);
  }),

  'says that a login is wrong, and keeps the right one from other origins': onNewSite(async (t, site) => {
    const url = site.route('/', behindLogin('ada:right', '<p>Inside'));
    await t.refused('NAVIGATION_FAILED', /refused the user name or password/, 'navigate', { url, auth: 'ada:wrong' });
    assert.match(await t.do('navigate', { url, auth: 'ada:right' }), /Inside/);
    assert.match(await t.do('navigate', { url, auth: 'bob:other' }), /login was not used/);
    const elsewhere = await t.do('navigate', { url: `${site.otherOrigin}/` }).catch((error) => error.message);
    assert.match(elsewhere, /401|asks for a login/);
  }),

  async 'refuses a header that could not be sent, without repeating it'(t) {
    for (const line of ['no colon hush', 'X-A: hush\r\nX-B: 1', 'Host: hush', 'Cookie: a=hush']) {
      await t.refused('INVALID_INPUT', /^(?!.*hush).*header/s, 'navigate', { url: t.site.origin, header: [line] });
    }
  },
};
